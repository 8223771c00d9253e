package dev.payonce.gateway.infra.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import org.jdbi.v3.core.Handle;

/**
 * Protects what the database must not hold in the clear, under a master key that is never stored in it. When that key is
 * replaced, sealed values are sealed again, each {@link #mac} changes, and each {@link #fingerprint} stays.
 */
public final class Vault {
    public static final int KEY_BYTES = 32;

    private static final int NONCE_BYTES = 12;
    private static final SecureRandom RANDOM = new SecureRandom();

    private static final int ID_CHARS = 8;

    private record Retired(Instant at, UnaryOperator<byte[]> hashing) {}

    private final SecretKey sealing;
    private final byte[] hashingKey;
    private final UnaryOperator<byte[]> hashing;
    private final UnaryOperator<byte[]> firstHashing;
    private final List<Retired> retired;

    /** {@code retired} has the oldest first. */
    private Vault(byte[] masterKey, List<Retired> retired) {
        sealing = new SecretKeySpec(hmac(masterKey, "sealing".getBytes(UTF_8)), "AES");
        hashingKey = hmac(masterKey, "hashing".getBytes(UTF_8));
        hashing = hmacWith(hashingKey);
        firstHashing = retired.isEmpty() ? hashing : retired.getFirst().hashing();
        this.retired = retired;
    }

    /** A key by itself. A database's fingerprints need {@link #open}. */
    public static Vault of(byte[] masterKey) {
        if (masterKey.length != KEY_BYTES) {
            throw Refusal.invalid("master_key", "must be " + KEY_BYTES + " bytes in Base64");
        }
        return new Vault(masterKey, List.of());
    }

    /** The first key used with a database is its key until a {@link KeyRotation}; any other is refused. */
    public static Vault open(Database database, byte[] masterKey) {
        Vault vault = of(masterKey);
        return database.with(handle -> {
            handle.execute(
                    "INSERT INTO installation (master_key_proof) VALUES (?) ON CONFLICT DO NOTHING", vault.proof());
            vault.retiredAt(handle).ifPresent(at -> {
                throw ProblemCode.conflict("master_key_replaced")
                        .refuse("This master key was replaced at " + at.truncatedTo(ChronoUnit.SECONDS)
                                + ". Give this node the" + " new one, as master.key or as the setting master_key.");
            });
            vault.requireOwns(handle);
            return new Vault(
                    masterKey,
                    Select.on(handle, "SELECT * FROM retired_key ORDER BY id").list(vault::readRetired));
        });
    }

    private Retired readRetired(Row row) throws SQLException {
        String key = unseal(row.text("hashing_key"), row.text("proof"));
        return new Retired(row.time("retired_at"), hmacWith(HexFormat.of().parseHex(key)));
    }

    /** Refuses a database that has another key. This only reads, and the schema may be of any release. */
    public void requireOwns(Handle database) {
        if (!owns(database)) {
            throw Refusal.invalid("master_key", "is not the key that this database's secrets were encrypted with");
        }
    }

    public boolean owns(Handle database) {
        return database.select("SELECT master_key_proof FROM installation")
                .mapTo(String.class)
                .one()
                .equals(proof());
    }

    Optional<Instant> retiredAt(Handle database) {
        return database.select("SELECT retired_at FROM retired_key WHERE proof = ?", proof())
                .mapTo(Instant.class)
                .findOne();
    }

    /** Makes {@code next} the database's key. Of this one, the part that hashes is kept, and the part that seals is not. */
    void retireFor(Handle transaction, Vault next) {
        transaction.execute(
                "INSERT INTO retired_key SELECT count(*) + 1, ?, business_now(), ? FROM retired_key",
                proof(),
                next.seal(HexFormat.of().formatHex(hashingKey), proof()));
        transaction.execute("UPDATE installation SET master_key_proof = ?", next.proof());
    }

    private String proof() {
        return mac("master key");
    }

    /** Names the master key, and tells nothing of it. */
    public String id() {
        return proof().substring(0, ID_CHARS);
    }

    /**
     * Encrypts a secret. It opens only for the same {@code owner}, so it cannot be moved to another row. The place where
     * the result is stored must be a {@link SealedColumn}.
     */
    public String seal(String secret, String owner) {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        byte[] sealed = crypt(Cipher.ENCRYPT_MODE, nonce, owner, secret.getBytes(UTF_8));
        return Base64.getEncoder()
                .encodeToString(ByteBuffer.allocate(NONCE_BYTES + sealed.length)
                        .put(nonce)
                        .put(sealed)
                        .array());
    }

    public String unseal(String sealed, String owner) {
        byte[] bytes = Base64.getDecoder().decode(sealed);
        byte[] nonce = Arrays.copyOf(bytes, NONCE_BYTES);
        return new String(
                crypt(Cipher.DECRYPT_MODE, nonce, owner, Arrays.copyOfRange(bytes, NONCE_BYTES, bytes.length)), UTF_8);
    }

    /**
     * A keyed 128-bit hash to store: it recognises a secret seen before, and cannot be searched without a key. That is
     * the installation's first master key for good, so whoever shows a fingerprint has proved nothing: see {@link #mac}.
     */
    public String fingerprint(String secret) {
        return hash(firstHashing, secret);
    }

    /** A keyed 128-bit hash to hand out in a token. Only the present master key can make it. */
    public String mac(String message) {
        return hash(hashing, message);
    }

    /** If an earlier master key made this {@link #mac}, when that key was replaced. It may have leaked. */
    public Optional<Instant> retiredMac(String message, String mac) {
        return retired.stream()
                .filter(key -> same(hash(key.hashing(), message), mac))
                .map(Retired::at)
                .findFirst();
    }

    private static String hash(UnaryOperator<byte[]> keyed, String text) {
        return HexFormat.of().formatHex(keyed.apply(text.getBytes(UTF_8)), 0, 16);
    }

    /** Compares a secret with a guess at it, in a time that does not tell how much of the guess was right. */
    public static boolean same(String secret, String guess) {
        return MessageDigest.isEqual(secret.getBytes(UTF_8), guess.getBytes(UTF_8));
    }

    public static byte[] hmac(byte[] key, byte[] message) {
        return keyed(key).doFinal(message);
    }

    /** As {@link #hmac}, and cheaper for a key that is used often. Any thread may call it. */
    public static UnaryOperator<byte[]> hmacWith(byte[] key) {
        Mac keyed = keyed(key);
        // Hashes the key's block now, so that no copy has to.
        keyed.update(new byte[0]);
        return message -> {
            try {
                return ((Mac) keyed.clone()).doFinal(message);
            } catch (CloneNotSupportedException e) {
                throw new IllegalStateException(e);
            }
        };
    }

    private static Mac keyed(byte[] key) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private byte[] crypt(int mode, byte[] nonce, String owner, byte[] input) {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(mode, sealing, new GCMParameterSpec(128, nonce));
            cipher.updateAAD(owner.getBytes(UTF_8));
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("The stored secret of " + owner + " is damaged", e);
        }
    }

    /** A key from a password, by PBKDF2, so that each guess at it is slow. */
    public static byte[] stretch(String password, String salt, int rounds) {
        try {
            return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(
                            new PBEKeySpec(password.toCharArray(), salt.getBytes(UTF_8), rounds, KEY_BYTES * Byte.SIZE))
                    .getEncoded();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
