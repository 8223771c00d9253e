package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import java.security.Key;
import java.security.KeyPair;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Each merchant's certifying key. It is made when it is first wanted. No payment needs it, so it is read each time, and
 * a rotation holds at once on every node.
 */
public final class CertifyingKeys {
    /** The key to replace has never been this merchant's. */
    static final ProblemCode KEY_UNKNOWN = ProblemCode.unprocessable("issuer_key_unknown");

    private static final String RULE = "offline_key";

    /** One reading of a merchant's key. */
    record Signer(CertifyingKey shown, String privateKey) {
        String sign(String message) {
            return P256.sign(Base64.getDecoder().decode(privateKey), message);
        }

        boolean signed(Certificate certificate) {
            String key = P256.keyDigits(Base64.getDecoder().decode(shown.issuerKey()))
                    .orElseThrow();
            return P256.verifies(key, certificate.terms(), certificate.signature());
        }

        @Override
        public String toString() {
            return shown.toString();
        }
    }

    private final Database database;
    private final Vault vault;
    private final Changes changes;
    private final InstantSource clock;

    public CertifyingKeys(Dependencies deps) {
        database = deps.database();
        vault = deps.vault();
        changes = deps.changes();
        clock = deps.clock();
    }

    public CertifyingKey get(MerchantId merchant) {
        return of(merchant).shown();
    }

    Signer of(MerchantId merchant) {
        return database.with(handle -> of(handle, merchant));
    }

    /** Replaces the key whose public half is {@code replaces}. If that has been done, this is a repeat. */
    public Created<CertifyingKey> rotate(Author author, MerchantId merchant, String replaces) {
        KeyPair next = P256.generate();
        return changes.apply(author, Rule.of(merchant, RULE), edit -> {
            Handle handle = edit.handle();
            int rotated = handle.execute(
                    """
                    UPDATE offline_issuer SET retired_keys = retired_keys || public_key, public_key = ?, private_key = ?,
                        rotated_at = ? WHERE merchant_id = ? AND public_key = ?""", encode(next.getPublic()), seal(merchant, next), clock.instant(), merchant.value(), replaces);
            if (rotated == 1) {
                edit.record(replaces, encode(next.getPublic()));
            } else if (!isRetired(handle, merchant, replaces)) {
                throw KEY_UNKNOWN.refuse(
                        "replaces",
                        "replaces is neither this merchant's issuer_key nor an earlier one. Nothing was changed.");
            }
            return new Created<>(of(handle, merchant).shown(), rotated == 0);
        });
    }

    private static boolean isRetired(Handle handle, MerchantId merchant, String key) {
        return handle.select(
                        "SELECT EXISTS (SELECT FROM offline_issuer WHERE merchant_id = ? AND ? = ANY (retired_keys))",
                        merchant.value(),
                        key)
                .mapTo(Boolean.class)
                .one();
    }

    private Signer of(Handle handle, MerchantId merchant) {
        return find(handle, merchant).orElseGet(() -> {
            KeyPair first = P256.generate();
            handle.execute(
                    "INSERT INTO offline_issuer VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                    merchant.value(),
                    encode(first.getPublic()),
                    seal(merchant, first));
            return find(handle, merchant).orElseThrow();
        });
    }

    private Optional<Signer> find(Handle handle, MerchantId merchant) {
        return handle.select(
                        "SELECT public_key, private_key, rotated_at FROM offline_issuer WHERE merchant_id = ?",
                        merchant.value())
                .map(Row.mapper(row -> new Signer(
                        new CertifyingKey(row.text("public_key"), row.timeOrNull("rotated_at")),
                        vault.unseal(row.text("private_key"), owner(merchant)))))
                .findOne();
    }

    private String seal(MerchantId merchant, KeyPair pair) {
        return vault.seal(encode(pair.getPrivate()), owner(merchant));
    }

    private static String encode(Key key) {
        return Base64.getEncoder().encodeToString(key.getEncoded());
    }

    private static String owner(MerchantId merchant) {
        return "offline issuer " + merchant;
    }
}
