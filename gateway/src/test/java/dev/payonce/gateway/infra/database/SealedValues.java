package dev.payonce.gateway.infra.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jdbi.v3.core.Jdbi;

/**
 * Searches a whole database for what a master key opens, knowing nothing of where or for whom values were sealed.
 * GCM encrypts in counter mode, so the owner is needed only to check the tag: text that comes out shows the key is right.
 */
public final class SealedValues {
    /** A nonce, a tag, and at least 16 bytes: fewer could be text by chance. */
    private static final Pattern CANDIDATE = Pattern.compile("(?:[A-Za-z0-9+/]{4}){14,}+(?:[A-Za-z0-9+/]{2,3}=+)?");

    private static final Pattern TEXT = Pattern.compile("[^\\x00-\\x09\\x0b-\\x1f\\x7f\\ufffd]{16,}");

    private static final String COLUMNS = """
            SELECT c.relname, a.attname FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
            WHERE c.relnamespace = current_schema()::regnamespace AND c.relkind = 'r' AND a.attnum > 0 AND NOT a.attisdropped""";

    private SealedValues() {}

    /** As TABLE.COLUMN. */
    public static List<String> listed() {
        return SealedColumn.ALL.stream()
                .map(each -> each.table() + "." + each.column())
                .toList();
    }

    /** The secrets, sorted, by TABLE.COLUMN. */
    public static Map<String, List<String>> openedBy(String jdbcUrl, byte[] masterKey) {
        var key = new SecretKeySpec(Vault.hmac(masterKey, "sealing".getBytes(UTF_8)), "AES");
        var found = new TreeMap<String, List<String>>();
        Jdbi.create(jdbcUrl).useHandle(handle -> {
            for (Map<String, Object> column : handle.select(COLUMNS).mapToMap().list()) {
                String name = column.get("relname") + "." + column.get("attname");
                handle
                        .select("SELECT \"%s\"::text FROM %s WHERE length(\"%1$s\"::text) > 56"
                                .formatted(column.get("attname"), column.get("relname")))
                        .mapTo(String.class)
                        .list()
                        .stream()
                        .flatMap(text -> CANDIDATE.matcher(text).results().map(MatchResult::group))
                        .flatMap(candidate -> open(key, candidate).stream())
                        .sorted()
                        .forEach(secret -> found.computeIfAbsent(name, _ -> new ArrayList<>())
                                .add(secret));
            }
        });
        return found;
    }

    private static Optional<String> open(SecretKeySpec key, String candidate) {
        try {
            byte[] sealed = Base64.getDecoder().decode(candidate);
            Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
            cipher.init(
                    Cipher.DECRYPT_MODE,
                    key,
                    new IvParameterSpec(
                            ByteBuffer.allocate(16).put(sealed, 0, 12).putInt(2).array()));
            return Optional.of(new String(cipher.doFinal(sealed, 12, sealed.length - 28), UTF_8))
                    .filter(TEXT.asMatchPredicate());
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
