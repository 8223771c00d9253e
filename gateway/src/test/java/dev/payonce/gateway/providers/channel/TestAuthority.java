package dev.payonce.gateway.providers.channel;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.concurrent.atomic.AtomicLong;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A key with its certificate, which can issue others. Each is valid from a day before {@link #NOW}. */
public record TestAuthority(KeyPair keys, X509Certificate certificate) {
    public static final Instant NOW = Instant.parse("2026-08-01T04:00:00Z");
    public static final Instant END = NOW.plus(Duration.ofDays(30));
    private static final AtomicLong SERIALS = new AtomicLong(1_000_000);

    public static TestAuthority root(String name) {
        KeyPair keys = newKeys();
        return certify(name, keys, new X500Principal("CN=" + name), keys.getPrivate(), true);
    }

    public TestAuthority intermediate(String name) {
        return certify(name, newKeys(), certificate.getSubjectX500Principal(), keys.getPrivate(), true);
    }

    public TestAuthority leaf(String name) {
        return certify(name, newKeys(), certificate.getSubjectX500Principal(), keys.getPrivate(), false);
    }

    public String pem() {
        try {
            return pem(certificate.getEncoded());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static String pem(byte[] der) {
        return "-----BEGIN CERTIFICATE-----\r\n" + Base64.getMimeEncoder().encodeToString(der)
                + "\r\n-----END CERTIFICATE-----";
    }

    public String privateKey() {
        return Base64.getEncoder().encodeToString(keys.getPrivate().getEncoded());
    }

    public String publicKey() {
        return Base64.getEncoder().encodeToString(keys.getPublic().getEncoded());
    }

    public String pkcs12(String password) {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setKeyEntry("key", keys.getPrivate(), password.toCharArray(), new Certificate[] {certificate});
            var bytes = new ByteArrayOutputStream();
            store.store(bytes, password.toCharArray());
            return Base64.getEncoder().encodeToString(bytes.toByteArray());
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static TestAuthority certify(
            String name, KeyPair keys, X500Principal issuer, PrivateKey issuerKey, boolean authority) {
        try {
            var holder = new JcaX509v3CertificateBuilder(
                            issuer,
                            BigInteger.valueOf(SERIALS.incrementAndGet()),
                            Date.from(NOW.minus(Duration.ofDays(1))),
                            Date.from(END),
                            new X500Principal("CN=" + name),
                            keys.getPublic())
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(authority))
                    .build(new JcaContentSignerBuilder("SHA256withRSA").build(issuerKey));
            return new TestAuthority(keys, new JcaX509CertificateConverter().getCertificate(holder));
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static KeyPair newKeys() {
        try {
            var generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(1024);
            return generator.generateKeyPair();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
