package dev.payonce.gateway.storedvalue.offline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.infra.value.NativeCrypto;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * ECDSA on P-256 with SHA-256, which every browser has. A public key and a signature are both 64 bytes, written as one
 * decimal number.
 */
final class P256 {
    static final int DIGITS = PayCode.SIGNATURE_DIGITS;

    private static final int BYTES = 64;
    private static final int DER_SEQUENCE = 0x30;
    private static final int DER_INTEGER = 0x02;
    /** What a SubjectPublicKeyInfo on this curve has before the point's two coordinates. */
    private static final byte[] KEY_HEAD =
            HexFormat.of().parseHex("3059301306072a8648ce3d020106082a8648ce3d03010703420004");

    private static final Provider ENGINE = NativeCrypto.or("SunEC");

    private static final int MOST_KEYS = 10_000;

    /** The keys last used, since a device signs many codes and reading its key is a good part of checking one. */
    private static final Map<String, PublicKey> KEYS = new ConcurrentHashMap<>();

    private P256() {}

    static KeyPair generate() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The digits of a SubjectPublicKeyInfo, or empty if it is not of a point on this curve. */
    static Optional<String> keyDigits(byte[] info) {
        if (Arrays.mismatch(info, KEY_HEAD) != KEY_HEAD.length || info.length != KEY_HEAD.length + BYTES) {
            return Optional.empty();
        }
        try {
            KeyFactory.getInstance("EC", ENGINE).generatePublic(new X509EncodedKeySpec(info));
            return Optional.of(digits(Arrays.copyOfRange(info, KEY_HEAD.length, info.length)));
        } catch (InvalidKeySpecException _) {
            return Optional.empty();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static String sign(byte[] pkcs8, String message) {
        try {
            PrivateKey key = KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
            Signature signer = Signature.getInstance("SHA256withECDSAinP1363Format");
            signer.initSign(key);
            signer.update(message.getBytes(UTF_8));
            return digits(signer.sign());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** False for a wrong signature, and for a number that is no signature at all. */
    static boolean verifies(String key, String message, String signature) {
        var number = new BigInteger(signature);
        if (number.bitLength() > BYTES * Byte.SIZE) {
            return false;
        }
        try {

            Signature verifier = Signature.getInstance("SHA256withECDSA", ENGINE);
            verifier.initVerify(point(key));
            verifier.update(message.getBytes(UTF_8));
            return verifier.verify(der(number));
        } catch (SignatureException _) {
            return false;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Browsers write a signature's two halves side by side, and the native provider reads only DER. */
    private static byte[] der(BigInteger signature) {
        var halves = new ByteArrayOutputStream();
        for (BigInteger half : signature.divideAndRemainder(BigInteger.ONE.shiftLeft(BYTES * Byte.SIZE / 2))) {
            halves.writeBytes(tagged(DER_INTEGER, half.toByteArray()));
        }
        return tagged(DER_SEQUENCE, halves.toByteArray());
    }

    private static byte[] tagged(int tag, byte[] content) {
        return ByteBuffer.allocate(2 + content.length)
                .put((byte) tag)
                .put((byte) content.length)
                .put(content)
                .array();
    }

    private static PublicKey point(String key) throws GeneralSecurityException {
        PublicKey point = KEYS.get(key);
        if (point == null) {
            point = KeyFactory.getInstance("EC", ENGINE)
                    .generatePublic(new X509EncodedKeySpec(bytes(KEY_HEAD, new BigInteger(key))));
            if (KEYS.size() >= MOST_KEYS) {
                KEYS.clear();
            }
            KEYS.put(key, point);
        }
        return point;
    }

    static String padded(Object number, int width) {
        String digits = number.toString();
        return "0".repeat(width - digits.length()) + digits;
    }

    private static String digits(byte[] bytes) {
        return padded(new BigInteger(1, bytes), DIGITS);
    }

    private static byte[] bytes(byte[] head, BigInteger number) {
        byte[] signed = number.toByteArray();
        int length = Math.min(signed.length, BYTES);
        byte[] bytes = Arrays.copyOf(head, head.length + BYTES);
        System.arraycopy(signed, signed.length - length, bytes, bytes.length - length, length);
        return bytes;
    }
}
