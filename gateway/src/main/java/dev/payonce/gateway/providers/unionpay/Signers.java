package dev.payonce.gateway.providers.unionpay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.Form;
import dev.payonce.gateway.providers.connector.Pem;
import dev.payonce.gateway.providers.connector.Rsa;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a message is UnionPay's. Each carries its signer's certificate, so anyone can send one that matches
 * its own signature: the certificate must also be in date, lead to the configured root, and belong to UnionPay.
 */
final class Signers {
    static final String VERSION = "5.1.0";
    static final String SIGN_METHOD = "01";

    private static final String OWNER = "中国银联股份有限公司";
    private static final String TEST_OWNER = "00040000:SIGN";
    private static final int MAX_KNOWN = 16;

    private record Signer(Rsa.Verifier verifier, Instant from, Instant until) {}

    private final InstantSource clock;
    private final Set<String> owners;
    private final List<X509Certificate> roots;
    private final List<X509Certificate> intermediates;
    /** Only certificates that passed are kept, so forgeries cannot crowd them out. */
    private final Map<String, Signer> known = new ConcurrentHashMap<>();

    Signers(ConnectorConfig account) {
        clock = account.clock();
        owners = switch (account.credentials().getOrDefault("environment", "production")) {
            case "production" -> Set.of(OWNER);
            case "test" -> Set.of(OWNER, TEST_OWNER);
            default -> throw Refusal.invalid("environment", "must be production or test");
        };
        roots = Pem.certificates("root_certificate", account.credential("root_certificate"));
        intermediates = Pem.certificates("intermediate_certificate", account.credential("intermediate_certificate"));
    }

    X509Certificate lastIntermediate() {
        return Collections.max(intermediates, Comparator.comparing(X509Certificate::getNotAfter));
    }

    /** The bytes that are signed: the message's SHA-256 in lower-case hex, which the signature then hashes again. */
    static byte[] digest(Form message) {
        return Form.hexDigest("SHA-256", message.text(Set.of("signature"))).getBytes(UTF_8);
    }

    /** Why the message cannot be believed, or null if UnionPay signed it. */
    @Nullable
    String distrust(Form message, byte[] digest) {
        if (!message.has("signature")) {
            return "unsigned answer";
        }
        if (!message.get("version").equals(VERSION)
                || !message.get("signMethod").equals(SIGN_METHOD)) {
            return "another version or signMethod";
        }
        Instant now = clock.instant();
        String pem = message.get("signPubKeyCert");
        Signer signer = known.get(pem);
        if (signer == null) {
            signer = admit(pem, now);
        }
        if (signer == null || now.isBefore(signer.from()) || now.isAfter(signer.until())) {
            return "a certificate that is out of date, not under the root, or not UnionPay's";
        }
        return signer.verifier().verifies(digest, message.get("signature")) ? null : "bad signature";
    }

    private @Nullable Signer admit(String pem, Instant now) {
        X509Certificate certificate;
        try {
            certificate = Pem.certificates("signPubKeyCert", pem).getFirst();
        } catch (Refusal _) {
            return null;
        }
        // The same authority certifies merchants and banks, so the chain alone proves too little.
        String[] name = Pem.commonName(certificate).split("@", -1);
        if (name.length < 3
                || !owners.contains(name[2])
                || !(certificate.getPublicKey() instanceof RSAKey)
                || !Pem.chains(certificate, intermediates, roots, now)) {
            return null;
        }
        var signer = new Signer(
                new Rsa.Verifier(certificate.getPublicKey()),
                certificate.getNotBefore().toInstant(),
                certificate.getNotAfter().toInstant());
        if (known.size() >= MAX_KNOWN) {
            known.clear();
        }
        known.put(pem, signer);
        return signer;
    }
}
