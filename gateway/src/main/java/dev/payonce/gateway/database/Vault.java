package dev.payonce.gateway.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.value.PayCode;
import dev.payonce.gateway.value.Refusal;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.UnaryOperator;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import org.jdbi.v3.core.Handle;

/** Protects what the database must not hold in the clear, under a master key that is never stored in it. */
public final class Vault {
    public static final int KEY_BYTES = 32;

    private static final int NONCE_BYTES = 12;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final SecretKey sealing;
    private final UnaryOperator<byte[]> hashing;

    private Vault(byte[] masterKey) {
        sealing = new SecretKeySpec(hmac(masterKey, "sealing".getBytes(UTF_8)), "AES");
        hashing = hmacWith(hmac(masterKey, "hashing".getBytes(UTF_8)));
    }

    public static Vault of(byte[] masterKey) {
        if (masterKey.length != KEY_BYTES) {
            throw Refusal.invalid("master_key", "must be " + KEY_BYTES + " bytes in Base64");
        }
        return new Vault(masterKey);
    }

    /** The first key used with a database is its key for good; any other is refused. */
    public static Vault open(Database database, byte[] masterKey) {
        Vault vault = of(masterKey);
        return database.with(handle -> {
            handle.execute(
                    "INSERT INTO installation (master_key_proof) VALUES (?) ON CONFLICT DO NOTHING", vault.proof());
            return vault.requireOwns(handle);
        });
    }

    /** Refuses a database that was set up with another key. This only reads. */
    public Vault requireOwns(Handle database) {
        String stored = database.select("SELECT master_key_proof FROM installation")
                .mapTo(String.class)
                .one();
        if (!stored.equals(proof())) {
            throw Refusal.invalid("master_key", "is not the key that this database's secrets were encrypted with");
        }
        return this;
    }

    private String proof() {
        return fingerprint("master key");
    }

    /** Encrypts a secret. It opens only for the same {@code owner}, so it cannot be moved to another row. */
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

    /** A keyed 128-bit hash: it recognises a secret seen before, and cannot be searched without the master key. */
    public String fingerprint(String secret) {
        return HexFormat.of().formatHex(hashing.apply(secret.getBytes(UTF_8)), 0, 16);
    }

    /** Wallet codes of one second sort together, so recording them touches few index pages, however many are stored. */
    public String fingerprint(PayCode code) {
        String second = code.secondOfIssue();
        return second + fingerprint(code.identity()).substring(second.length());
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
