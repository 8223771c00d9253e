package dev.payonce.sandbox.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.IllegalBlockSizeException;

/** A private key with its certificate. */
public final class Identity {
    private final PrivateKey privateKey;
    private final PublicKey publicKey;
    private final X509Certificate certificate;
    private final String certificatePem;

    Identity(byte[] pkcs8, byte[] certificateDer) throws GeneralSecurityException {
        certificate = (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(certificateDer));
        certificatePem = pem("CERTIFICATE", certificateDer);
        // In the signing provider's own form, or it would convert them on every use.
        var keys = KeyFactory.getInstance("RSA", Crypto.RSA);
        privateKey = keys.generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
        publicKey = keys.generatePublic(
                new X509EncodedKeySpec(certificate.getPublicKey().getEncoded()));
    }

    /** The SHA256withRSA signature, in Base64. */
    public String sign(byte[] message) {
        try {
            var signature = Signature.getInstance(Crypto.SIGNATURE, Crypto.RSA);
            signature.initSign(privateKey);
            signature.update(message);
            return Base64.getEncoder().encodeToString(signature.sign());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** False for any signature but this key's over this message, a malformed one included. */
    public boolean signed(byte[] message, String base64Signature) {
        try {
            var signature = Signature.getInstance(Crypto.SIGNATURE, Crypto.RSA);
            signature.initVerify(publicKey);
            signature.update(message);
            return signature.verify(Base64.getDecoder().decode(base64Signature));
        } catch (SignatureException | IllegalArgumentException _) {
            return false;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The text that was encrypted to this key with RSA-OAEP (SHA-1), or nothing if it was not. */
    public Optional<String> decrypt(String base64Ciphertext) {
        try {
            var cipher = Cipher.getInstance("RSA/ECB/OAEPWithSHA-1AndMGF1Padding");
            cipher.init(Cipher.DECRYPT_MODE, privateKey);
            return Optional.of(new String(cipher.doFinal(Base64.getDecoder().decode(base64Ciphertext)), UTF_8));
        } catch (BadPaddingException | IllegalBlockSizeException | IllegalArgumentException _) {
            return Optional.empty();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public X509Certificate certificate() {
        return certificate;
    }

    public String certificatePem() {
        return certificatePem;
    }

    public String privateKeyPem() {
        return pem("PRIVATE KEY", privateKey.getEncoded());
    }

    public String publicKeyPem() {
        return pem("PUBLIC KEY", publicKey.getEncoded());
    }

    /** The key and its certificate as a PKCS#12 file, in Base64. */
    public String pkcs12(String password) {
        try {
            var store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setKeyEntry("merchant", privateKey, password.toCharArray(), new Certificate[] {certificate});
            var file = new ByteArrayOutputStream();
            store.store(file, password.toCharArray());
            return Base64.getEncoder().encodeToString(file.toByteArray());
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    PrivateKey privateKey() {
        return privateKey;
    }

    private static String pem(String label, byte[] der) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }
}
