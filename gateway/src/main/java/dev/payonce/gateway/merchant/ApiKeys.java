package dev.payonce.gateway.merchant;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.database.Broadcasts;
import dev.payonce.gateway.database.Cache;
import dev.payonce.gateway.database.Database;
import dev.payonce.gateway.database.Row;
import dev.payonce.gateway.database.Vault;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.Names;
import dev.payonce.gateway.value.Refusal;
import dev.payonce.gateway.value.Tokens;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Issues, checks, rotates and revokes API keys. A key reads {@code po_ID_SECRET}, and only its id may be shown. */
public final class ApiKeys {
    private static final Pattern FORM = Pattern.compile("(po_[0-9A-Z]{10})_[0-9A-Z]{32}");

    /** A new key. This is the only time that its secrets are known. */
    public record Issued(String id, String key, @Nullable String signingSecret) {
        @Override
        public String toString() {
            return id;
        }
    }

    private final Cache<ApiKey> cache;
    private final Database database;
    private final Vault vault;
    private final InstantSource clock;

    public ApiKeys(Database database, Broadcasts broadcasts, Vault vault, InstantSource clock) {
        this.database = database;
        this.vault = vault;
        this.clock = clock;
        cache = new Cache<>(
                database,
                broadcasts,
                "keys",
                id -> select("SELECT * FROM api_key WHERE id = ?", id).stream()
                        .findFirst()
                        .orElse(null));
    }

    /** A key for the merchant, or with none, an operator's key. With {@code signed}, its requests must be signed. */
    public Issued create(@Nullable MerchantId merchant, String label, Set<Scope> scopes, boolean signed) {
        if (merchant == null ? !scopes.equals(Set.of(Scope.ADMIN)) : scopes.isEmpty() || scopes.contains(Scope.ADMIN)) {
            throw Refusal.invalid("scope", "must be admin for an operator's key, and anything else for a merchant's");
        }
        return database.with(handle -> insert(handle, merchant, label, scopes, signed));
    }

    /** Issues a key just like the old one, which goes on working for {@code overlap}. */
    public Issued rotate(String id, Duration overlap) {
        ApiKey old = get(id);
        if (!old.usableAt(clock.instant())) {
            throw Refusal.conflict("key_ended", "Key " + id + " is revoked or has expired.");
        }
        return cache.update(id, handle -> {
            handle.execute(
                    "UPDATE api_key SET expires_at = least(expires_at, ?) WHERE id = ?",
                    clock.instant().plus(overlap),
                    id);
            return insert(handle, old.merchant(), old.label(), old.scopes(), old.signingSecret() != null);
        });
    }

    public void revoke(String id) {
        cache.update(get(id).id(), handle -> handle.execute("UPDATE api_key SET revoked = true WHERE id = ?", id));
    }

    public List<ApiKey> list() {
        return select("SELECT * FROM api_key ORDER BY created_at");
    }

    /** The stored key, if this is its secret and it is still in force. */
    public Optional<ApiKey> authenticate(String key) {
        Matcher form = FORM.matcher(key);
        ApiKey stored = form.matches() ? cache.get(form.group(1)) : null;
        return stored != null
                        && MessageDigest.isEqual(
                                stored.hash().getBytes(UTF_8), hash(key).getBytes(UTF_8))
                        && stored.usableAt(clock.instant())
                ? Optional.of(stored)
                : Optional.empty();
    }

    private ApiKey get(String id) {
        ApiKey key = cache.get(id);
        if (key == null) {
            throw Refusal.notFound("key with that id");
        }
        return key;
    }

    private Issued insert(
            Handle handle, @Nullable MerchantId merchant, String label, Set<Scope> scopes, boolean signed) {
        String id = "po_" + Tokens.random(10);
        var issued = new Issued(id, id + "_" + Tokens.random(32), signed ? "pos_" + Tokens.random(52) : null);
        handle.createUpdate("""
                        INSERT INTO api_key (id, merchant_id, label, scopes, hash, signing_secret)
                        VALUES (:id, :merchant, :label, :scopes, :hash, :secret)""")
                .bind("id", id)
                .bind("merchant", merchant == null ? null : (Long) merchant.value())
                .bind("label", label)
                .bind("scopes", scopes.stream().sorted().map(Names::of).collect(Collectors.joining(" ")))
                .bind("hash", hash(issued.key()))
                .bind("secret", issued.signingSecret() == null ? null : vault.seal(issued.signingSecret(), id))
                .execute();
        return issued;
    }

    private List<ApiKey> select(String sql, Object... arguments) {
        return database.with(handle ->
                handle.select(sql, arguments).map(Row.mapper(this::read)).list());
    }

    private ApiKey read(Row row) throws SQLException {
        String id = row.text("id");
        String sealed = row.textOrNull("signing_secret");
        return new ApiKey(
                id,
                row.textOrNull("merchant_id") == null ? null : row.merchant(),
                row.text("label"),
                Arrays.stream(row.text("scopes").split(" ", -1))
                        .map(name -> Names.parse(Scope.class, name))
                        .collect(Collectors.toUnmodifiableSet()),
                row.text("hash"),
                sealed == null ? null : vault.unseal(sealed, id),
                row.timeOrNull("expires_at"),
                row.flag("revoked"));
    }

    private String hash(String key) {
        return vault.fingerprint(key);
    }
}
