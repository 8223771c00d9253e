package dev.payonce.gateway.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.value.Refusal;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.List;

/** Reads keys and certificates as providers hand them out. Errors name the {@code field} and never quote the text. */
public final class Pem {
    private Pem() {}

    /** PEM, or the bare Base64 inside it. */
    public static PrivateKey privateKey(String field, String text) {
        try {
            return KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(decode(text)));
        } catch (GeneralSecurityException | IllegalArgumentException _) {
            throw Refusal.invalid(field, "is not an RSA private key in PKCS#8 (BEGIN PRIVATE KEY)");
        }
    }

    /** PEM, or the bare Base64 inside it. */
    public static PublicKey publicKey(String field, String text) {
        try {
            return KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(decode(text)));
        } catch (GeneralSecurityException | IllegalArgumentException _) {
            throw Refusal.invalid(field, "is not an RSA public key (BEGIN PUBLIC KEY)");
        }
    }

    /** One certificate or more, in the text's order. */
    public static List<X509Certificate> certificates(String field, String text) {
        try {
            var all = CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(text.getBytes(UTF_8)));
            if (all.isEmpty()) {
                throw new CertificateException("none");
            }
            return all.stream().map(X509Certificate.class::cast).toList();
        } catch (CertificateException _) {
            throw Refusal.invalid(field, "is not an X.509 certificate (BEGIN CERTIFICATE)");
        }
    }

    private static byte[] decode(String text) {
        return Base64.getMimeDecoder().decode(text.replaceAll("-----[A-Z ]+-----", ""));
    }
}
