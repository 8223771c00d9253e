package dev.payonce.gateway.providers.alipay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.Form;
import dev.payonce.gateway.providers.connector.Pem;
import dev.payonce.gateway.providers.connector.Rsa;
import java.io.IOException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The keys that Alipay signs with for one application: one public key, or certificates that change over time. */
final class Keyring {
    private static final int MAX_KEYS = 8;
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(5);
    private static final String RSA_ALGORITHMS = "1.2.840.113549.1.1.";
    private static final Pattern SERIAL = Pattern.compile("[0-9a-f]{32}");
    private static final Pattern PEM_BLOCK =
            Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

    /** Fetches the Base64 of a certificate and its chain. Nothing that it returns is trusted. */
    @FunctionalInterface
    interface Download {
        String certificate(String serial) throws IOException;
    }

    private record Key(String serial, Rsa.Verifier verifier) {
        Key(X509Certificate certificate) {
            this(serialOf(certificate), new Rsa.Verifier(certificate.getPublicKey()));
        }
    }

    private final InstantSource clock;
    private final List<X509Certificate> configured;
    private final List<X509Certificate> roots;
    private final Map<String, String> serials;
    private final ReentrantLock downloading = new ReentrantLock();
    private Instant nextDownload = Instant.MIN;
    private volatile List<Key> newestFirst;

    Keyring(ConnectorConfig account, PrivateKey ours) {
        clock = account.clock();
        if (Stream.of("app_certificate", "alipay_certificate", "alipay_root_certificate")
                .noneMatch(account.credentials()::containsKey)) {
            PublicKey key = Pem.publicKey("alipay_public_key", account.credential("alipay_public_key"));
            requireAlipays("alipay_public_key", key, ours);
            configured = List.of();
            roots = List.of();
            serials = Map.of();
            newestFirst = List.of(new Key("", new Rsa.Verifier(key)));
            return;
        }
        if (account.credentials().containsKey("alipay_public_key")) {
            throw Refusal.invalid(
                    "alipay_public_key", "cannot be combined with certificates: an application uses one mode");
        }
        X509Certificate app = Pem.certificates("app_certificate", account.credential("app_certificate"))
                .getFirst();
        if (!pair(ours, app.getPublicKey())) {
            throw Refusal.invalid("app_certificate", "was not issued for private_key");
        }
        configured = Pem.certificates("alipay_certificate", account.credential("alipay_certificate"));
        requireAlipays("alipay_certificate", configured.getFirst().getPublicKey(), ours);
        roots = rsaCertificates(account.credential("alipay_root_certificate"));
        if (roots.isEmpty()) {
            throw Refusal.invalid("alipay_root_certificate", "holds no RSA certificate (BEGIN CERTIFICATE)");
        }
        serials = Map.of(
                "app_cert_sn", serialOf(app),
                "alipay_root_cert_sn", roots.stream().map(Keyring::serialOf).collect(joining("_")));
        newestFirst = List.of(new Key(configured.getFirst()));
    }

    /** The parameters by which a request names our certificates. There are none in key mode. */
    Map<String, String> serials() {
        return serials;
    }

    boolean rotates() {
        return !roots.isEmpty();
    }

    /** For a callback, which does not say which key signed it. */
    boolean anyVerifies(byte[] message, String signature) {
        return newestFirst.stream().anyMatch(key -> key.verifier().verifies(message, signature));
    }

    /** The key that an answer names. One download runs at a time, and those who waited for it share its result. */
    Optional<Rsa.Verifier> named(String serial, Download download) {
        Optional<Rsa.Verifier> known = known(rotates() ? serial : "");
        if (known.isPresent() || !SERIAL.matcher(serial).matches()) {
            return known;
        }
        downloading.lock();
        try {
            if (known(serial).isEmpty() && !clock.instant().isBefore(nextDownload) && !learn(serial, download)) {
                nextDownload = clock.instant().plus(PAUSE_AFTER_FAILURE);
            }
            return known(serial);
        } finally {
            downloading.unlock();
        }
    }

    private Optional<Rsa.Verifier> known(String serial) {
        return newestFirst.stream()
                .filter(key -> key.serial().equals(serial))
                .findFirst()
                .map(Key::verifier);
    }

    private boolean learn(String serial, Download download) {
        List<X509Certificate> chain;
        try {
            chain = rsaCertificates(new String(Base64.getMimeDecoder().decode(download.certificate(serial)), UTF_8));
        } catch (IOException | IllegalArgumentException _) {
            // Were this thrown on, a download that never left would pass for a payment that never left.
            return false;
        }
        if (chain.isEmpty() || !serialOf(chain.getFirst()).equals(serial) || !isAlipays(chain)) {
            return false;
        }
        newestFirst = Stream.concat(Stream.of(new Key(chain.getFirst())), newestFirst.stream())
                .limit(MAX_KEYS)
                .toList();
        return true;
    }

    /** The same root certifies every merchant's application, so the chain alone proves too little. */
    private boolean isAlipays(List<X509Certificate> chain) {
        X509Certificate certificate = chain.getFirst();
        List<X509Certificate> intermediates =
                Stream.concat(chain.stream(), configured.stream()).toList();
        return certificate.getPublicKey() instanceof RSAKey
                && owner(certificate).equals(owner(configured.getFirst()))
                && Pem.chains(certificate, intermediates, roots, clock.instant());
    }

    /** Alipay's certificates are named for its company and a number, and an application's by numbers alone. */
    private static String owner(X509Certificate certificate) {
        return Pem.commonName(certificate).replaceAll("[0-9]", "");
    }

    private static void requireAlipays(String field, PublicKey key, PrivateKey ours) {
        if (!(key instanceof RSAKey) || pair(ours, key)) {
            throw Refusal.invalid(field, "must hold Alipay's RSA key, not the application's own");
        }
    }

    private static boolean pair(PrivateKey ours, PublicKey key) {
        return key instanceof RSAKey rsa && rsa.getModulus().equals(((RSAKey) ours).getModulus());
    }

    /** Alipay's root bundle also holds an SM2 certificate, which the JDK cannot read and RSA2 does not use. */
    private static List<X509Certificate> rsaCertificates(String bundle) {
        return PEM_BLOCK
                .matcher(bundle)
                .results()
                .flatMap(block -> readable(block.group()))
                .filter(certificate -> certificate.getSigAlgOID().startsWith(RSA_ALGORITHMS))
                .toList();
    }

    private static Stream<X509Certificate> readable(String pem) {
        try {
            return Pem.certificates("certificate", pem).stream();
        } catch (Refusal _) {
            return Stream.empty();
        }
    }

    private static String serialOf(X509Certificate certificate) {
        String name = certificate.getIssuerX500Principal().getName() + certificate.getSerialNumber();
        return Form.hexDigest("MD5", name);
    }
}
