package dev.payonce.gateway.providers.connector;

import dev.payonce.gateway.infra.value.NativeCrypto;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.util.Base64;
import javax.crypto.Cipher;

/**
 * SHA256withRSA in Base64, which all the providers use. One signature is most of what a payment costs.
 * Keep the signers and verifiers: making one converts the key.
 */
public final class Rsa {
    private static final String ALGORITHM = "SHA256withRSA";
    private static final java.security.Provider ENGINE = NativeCrypto.or("SunRsaSign");

    private Rsa() {}

    public static final class Signer {
        private final PrivateKey key;

        public Signer(PrivateKey key) {
            this.key = (PrivateKey) convert(key);
        }

        public String sign(byte[] message) {
            try {
                Signature signature = Signature.getInstance(ALGORITHM, ENGINE);
                signature.initSign(key);
                signature.update(message);
                return Base64.getEncoder().encodeToString(signature.sign());
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    public static final class Verifier {
        private final PublicKey key;

        public Verifier(PublicKey key) {
            this.key = (PublicKey) convert(key);
        }

        /** Encrypts to the key's owner with OAEP over SHA-1, which is how WeChat Pay takes personal details. */
        public String encrypt(byte[] message) {
            try {
                Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPWithSHA-1AndMGF1Padding");
                cipher.init(Cipher.ENCRYPT_MODE, key);
                return Base64.getEncoder().encodeToString(cipher.doFinal(message));
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }

        /** False for a wrong signature, and for text that is no signature at all. */
        public boolean verifies(byte[] message, String base64Signature) {
            try {
                Signature signature = Signature.getInstance(ALGORITHM, ENGINE);
                signature.initVerify(key);
                signature.update(message);
                return signature.verify(Base64.getDecoder().decode(base64Signature));
            } catch (SignatureException | IllegalArgumentException _) {
                return false;
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private static Key convert(Key key) {
        try {
            return KeyFactory.getInstance("RSA", ENGINE).translateKey(key);
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("Not an RSA key", e);
        }
    }
}
