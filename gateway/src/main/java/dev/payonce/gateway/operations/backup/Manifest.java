package dev.payonce.gateway.operations.backup;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Tokens;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a backup says of itself.
 *
 * @param postgres the major version of the server that it was taken from
 * @param sha256 of the dump
 * @param masterKey in Base64, or sealed under the passphrase if there is a {@code salt}
 * @param seal a hash of the first four, keyed by the master key
 */
public record Manifest(
        int format,
        Instant takenAt,
        int postgres,
        String sha256,
        String masterKey,
        @Nullable String salt,
        String seal) {
    static final int FORMAT = 1;

    private static final int PASSPHRASE_ROUNDS = 600_000;
    private static final int SALT_CHARS = 26;
    private static final String OWNER = "backup";

    static Manifest of(Instant takenAt, int postgres, String sha256, byte[] masterKey, @Nullable String passphrase) {
        String key = Base64.getEncoder().encodeToString(masterKey);
        String seal = seal(masterKey, takenAt, postgres, sha256);
        if (passphrase == null) {
            return new Manifest(FORMAT, takenAt, postgres, sha256, key, null, seal);
        }
        String salt = Tokens.random(SALT_CHARS);
        return new Manifest(
                FORMAT, takenAt, postgres, sha256, vault(passphrase, salt).seal(key, OWNER), salt, seal);
    }

    /** Empty if the passphrase is wrong or missing, or the key is damaged. */
    Optional<byte[]> openKey(@Nullable String passphrase) {
        if (salt != null && passphrase == null) {
            return Optional.empty();
        }
        try {
            String key = salt == null
                    ? masterKey
                    : vault(requireNonNull(passphrase), salt).unseal(masterKey, OWNER);
            return Optional.of(Base64.getDecoder().decode(key)).filter(this::isSealedBy);
        } catch (IllegalArgumentException | IllegalStateException _) {
            return Optional.empty();
        }
    }

    boolean isSealedBy(byte[] key) {
        return key.length == Vault.KEY_BYTES && Vault.same(seal(key, takenAt, postgres, sha256), seal);
    }

    private static String seal(byte[] key, Instant takenAt, int postgres, String sha256) {
        return Vault.of(key).mac("backup %d %s %d %s".formatted(FORMAT, takenAt, postgres, sha256));
    }

    private static Vault vault(String passphrase, String salt) {
        return Vault.of(Vault.stretch(passphrase, salt, PASSPHRASE_ROUNDS));
    }

    @Override
    public String toString() {
        return "Backup of " + takenAt;
    }
}
