package dev.payonce.gateway.providers.connector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.payonce.gateway.infra.value.Refusal;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertPathBuilder;
import java.security.cert.CertStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509CertSelector;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.stream.Stream;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;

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

    /** Whether one of the roots vouches for the certificate at that time, through any of the intermediates. */
    public static boolean chains(
            X509Certificate certificate, List<X509Certificate> intermediates, List<X509Certificate> roots, Instant at) {
        var target = new X509CertSelector();
        target.setCertificate(certificate);
        var known = new CollectionCertStoreParameters(
                Stream.concat(Stream.of(certificate), intermediates.stream()).toList());
        try {
            var parameters = new PKIXBuilderParameters(
                    roots.stream().map(root -> new TrustAnchor(root, null)).collect(toSet()), target);
            parameters.addCertStore(CertStore.getInstance("Collection", known));
            parameters.setDate(Date.from(at));
            parameters.setRevocationEnabled(false);
            CertPathBuilder.getInstance("PKIX").build(parameters);
            return true;
        } catch (GeneralSecurityException _) {
            return false;
        }
    }

    /** The subject's common name, or the empty string unless there is exactly one. */
    public static String commonName(X509Certificate certificate) {
        try {
            List<Rdn> names = new LdapName(certificate.getSubjectX500Principal().getName())
                    .getRdns().stream()
                            .filter(part -> part.getType().equals("CN"))
                            .toList();
            return names.size() == 1 && names.getFirst().getValue() instanceof String name ? name : "";
        } catch (InvalidNameException _) {
            return "";
        }
    }

    private static byte[] decode(String text) {
        return Base64.getMimeDecoder().decode(text.replaceAll("-----[A-Z ]+-----", ""));
    }
}
