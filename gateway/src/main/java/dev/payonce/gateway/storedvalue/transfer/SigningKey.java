package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.NativeCrypto;
import dev.payonce.gateway.infra.value.Refusal;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.Security;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;

/** An Ed25519 key pair. A public key travels as X.509 SubjectPublicKeyInfo, in Base64, like a signature. */
public record SigningKey(PrivateKey secret, String publicKey) {
    private static final String ALGORITHM = "Ed25519";
    private static final String JDK = "SunEC";
    private static final Provider ENGINE = NativeCrypto.or(JDK);

    static SigningKey generate() {
        try {
            KeyPair pair = KeyPairGenerator.getInstance(ALGORITHM, ENGINE).generateKeyPair();
            return new SigningKey(pair.getPrivate(), encode(pair.getPublic().getEncoded()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    String seal(Vault vault, PeerId peer) {
        return vault.seal(encode(secret.getEncoded()) + " " + publicKey, owner(peer));
    }

    static SigningKey unseal(Vault vault, PeerId peer, String sealed) {
        String[] halves = vault.unseal(sealed, owner(peer)).split(" ", 2);
        try {
            return new SigningKey(
                    KeyFactory.getInstance(ALGORITHM, ENGINE)
                            .generatePrivate(new PKCS8EncodedKeySpec(decode(halves[0]))),
                    halves[1]);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    String sign(byte[] content) {
        try {
            Signature signer = Signature.getInstance(ALGORITHM, ENGINE);
            signer.initSign(secret);
            signer.update(content);
            return encode(signer.sign());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static boolean verifies(String publicKey, byte[] content, String signature) {
        try {
            Signature verifier = verifier(publicKey, ENGINE);
            verifier.update(content);
            return verifier.verify(decode(signature));
        } catch (GeneralSecurityException | IllegalArgumentException _) {
            return false;
        }
    }

    /** Only the JDK notices at once that a point is not on the curve. */
    static void requirePublicKey(String text) {
        try {
            verifier(text, Security.getProvider(JDK));
        } catch (GeneralSecurityException | IllegalArgumentException _) {
            throw Refusal.invalid("public_key", "must be an Ed25519 public key: X.509 SubjectPublicKeyInfo, in Base64");
        }
    }

    private static Signature verifier(String publicKey, Provider engine) throws GeneralSecurityException {
        Signature verifier = Signature.getInstance(ALGORITHM, engine);
        verifier.initVerify(
                KeyFactory.getInstance(ALGORITHM, engine).generatePublic(new X509EncodedKeySpec(decode(publicKey))));
        return verifier;
    }

    private static String owner(PeerId peer) {
        return "peer " + peer;
    }

    private static String encode(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    private static byte[] decode(String text) {
        return Base64.getDecoder().decode(text);
    }

    @Override
    public String toString() {
        return publicKey;
    }
}
