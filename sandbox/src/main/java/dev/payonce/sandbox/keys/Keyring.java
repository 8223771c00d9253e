package dev.payonce.sandbox.keys;

import dev.payonce.sandbox.store.Store;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A certificate authority with a root and an intermediate. Each identity is made on first use and then kept. Accounts
 * share them, so that enrolling one costs no key generation.
 */
public final class Keyring {
    private static final Duration BACKDATED = Duration.ofDays(30);
    private static final Duration LIFETIME = Duration.ofDays(3650);
    private static final int SERIAL_BITS = 159;

    private record Entry(String commonName, String pkcs8, String certificate) {}

    private final Map<String, Identity> identities = new ConcurrentHashMap<>();
    private final Consumer<Entry> journal;

    public Keyring(Store store) throws IOException {
        journal = store.journal("keys", Entry.class, this::remember);
    }

    public Identity root() {
        return identity("PayOnce Sandbox Root CA", true, () -> null);
    }

    public Identity intermediate() {
        return identity("PayOnce Sandbox Intermediate CA", true, this::root);
    }

    /** What every merchant signs with. */
    public Identity merchant() {
        return leaf("PayOnce Sandbox Merchant");
    }

    /** The identity with this common name, certified by the intermediate. */
    public Identity leaf(String commonName) {
        return identity(commonName, false, this::intermediate);
    }

    private Identity identity(String commonName, boolean authority, Supplier<@Nullable Identity> issuer) {
        Identity known = identities.get(commonName);
        if (known != null) {
            return known;
        }
        synchronized (this) {
            known = identities.get(commonName);
            if (known != null) {
                return known;
            }
            Entry entry = issue(commonName, authority, issuer.get());
            journal.accept(entry);
            return remember(entry);
        }
    }

    private Identity remember(Entry entry) {
        try {
            var base64 = Base64.getDecoder();
            var identity = new Identity(base64.decode(entry.pkcs8()), base64.decode(entry.certificate()));
            identities.put(entry.commonName(), identity);
            return identity;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("the stored key of " + entry.commonName() + " is damaged", e);
        }
    }

    private static Entry issue(String commonName, boolean authority, @Nullable Identity issuer) {
        try {
            var generator = KeyPairGenerator.getInstance("RSA", Crypto.RSA);
            generator.initialize(2048);
            KeyPair pair = generator.generateKeyPair();
            var subject = new X500Principal("CN=" + commonName + ",O=PayOnce Sandbox,C=CN");
            Instant now = Instant.now();
            int usage = authority ? KeyUsage.keyCertSign | KeyUsage.cRLSign : KeyUsage.digitalSignature;
            byte[] certificate = new JcaX509v3CertificateBuilder(
                            issuer == null ? subject : issuer.certificate().getSubjectX500Principal(),
                            new BigInteger(SERIAL_BITS, ThreadLocalRandom.current()).setBit(SERIAL_BITS - 1),
                            Date.from(now.minus(BACKDATED)),
                            Date.from(now.plus(LIFETIME)),
                            subject,
                            pair.getPublic())
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(authority))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(usage))
                    .build(new JcaContentSignerBuilder(Crypto.SIGNATURE)
                            .setProvider(Crypto.RSA)
                            .build(issuer == null ? pair.getPrivate() : issuer.privateKey()))
                    .getEncoded();
            var base64 = Base64.getEncoder();
            return new Entry(
                    commonName,
                    base64.encodeToString(pair.getPrivate().getEncoded()),
                    base64.encodeToString(certificate));
        } catch (GeneralSecurityException | OperatorCreationException | IOException e) {
            throw new IllegalStateException("cannot issue a certificate to " + commonName, e);
        }
    }
}
