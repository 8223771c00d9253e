package dev.payonce.gateway.providers.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.connector.Pem;
import dev.payonce.gateway.providers.connector.Rsa;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Checks WeChat Pay's signatures with the key that each message names: the account's public key, or a platform
 * certificate. Certificates are downloaded when an unknown one is named, by one thread at a time, and a download that
 * does not bring it is followed by a pause, so forged messages cannot multiply into calls to the provider.
 */
final class ProviderKeys {
    private static final Duration DOWNLOAD_PAUSE = Duration.ofSeconds(5);
    private static final Duration MAX_SKEW = Duration.ofMinutes(5);
    private static final Pattern SECONDS = Pattern.compile("[0-9]{1,12}");
    private static final Pattern CERTIFICATE_SERIAL = Pattern.compile("[0-9A-Fa-f]{1,64}");
    private static final String SIGNATURE = "wechatpay-signature";

    private record Certificate(String serial, Rsa.Verifier key, Instant expiresAt) {}

    /** One of WeChat Pay's keys, and what a request names it by. */
    record Named(String serial, Rsa.Verifier key) {}

    private final Credentials credentials;
    private final Api api;
    private final InstantSource clock;

    private volatile Map<BigInteger, Certificate> certificates = Map.of();
    private Instant pausedUntil = Instant.MIN;

    ProviderKeys(Credentials credentials, Api api, InstantSource clock) {
        this.credentials = credentials;
        this.api = api;
        this.clock = clock;
    }

    static boolean isSigned(Map<String, String> headers) {
        return headers.containsKey(SIGNATURE);
    }

    /** Why the message cannot be taken as WeChat Pay's, or empty if it can. */
    Optional<String> doubt(Map<String, String> headers, byte[] body) {
        return doubt(headers, body, serial -> {
            Certificate known = certificates.get(serial);
            return known != null ? known : downloadFor(serial);
        });
    }

    private Optional<String> doubt(
            Map<String, String> headers, byte[] body, Function<BigInteger, @Nullable Certificate> bySerial) {
        String signature = headers.get(SIGNATURE);
        if (signature == null) {
            return Optional.of("not signed");
        }
        if (signature.startsWith("WECHATPAY/SIGNTEST/")) {
            return Optional.of("signed wrongly on purpose, as a probe");
        }
        String timestamp = headers.getOrDefault("wechatpay-timestamp", "");
        if (!isFresh(timestamp)) {
            return Optional.of("signed at a time 5 minutes or more from this machine's");
        }
        String serial = headers.getOrDefault("wechatpay-serial", "");
        Rsa.Verifier key = serial.equals(credentials.publicKeyId) ? credentials.publicKey : certified(serial, bySerial);
        if (key == null) {
            return Optional.of("signed with a key that is neither public_key_id nor a current platform certificate");
        }
        byte[] head = (timestamp + "\n" + headers.getOrDefault("wechatpay-nonce", "") + "\n").getBytes(UTF_8);
        byte[] text = ByteBuffer.allocate(head.length + body.length + 1)
                .put(head)
                .put(body)
                .put((byte) '\n')
                .array();
        return key.verifies(text, signature)
                ? Optional.empty()
                : Optional.of("the signature does not match WeChat Pay's public key");
    }

    /** The key to encrypt personal details to: the account's public key, or the certificate that lasts longest. */
    Named forEncryption() throws IOException {
        if (credentials.publicKeyId != null) {
            return new Named(credentials.publicKeyId, requireNonNull(credentials.publicKey));
        }
        return newest().or(() -> download().isEmpty() ? newest() : Optional.empty())
                .orElseThrow(() -> new IOException("no platform certificate to encrypt the name to"));
    }

    private Optional<Named> newest() {
        return certificates.values().stream()
                .filter(certificate -> clock.instant().isBefore(certificate.expiresAt()))
                .max(Comparator.comparing(Certificate::expiresAt))
                .map(certificate -> new Named(certificate.serial(), certificate.key()));
    }

    private boolean isFresh(String timestamp) {
        return SECONDS.matcher(timestamp).matches()
                && Math.abs(clock.instant().getEpochSecond() - Long.parseLong(timestamp)) < MAX_SKEW.toSeconds();
    }

    private Rsa.@Nullable Verifier certified(String serial, Function<BigInteger, @Nullable Certificate> bySerial) {
        Certificate certificate =
                CERTIFICATE_SERIAL.matcher(serial).matches() ? bySerial.apply(new BigInteger(serial, 16)) : null;
        return certificate != null && clock.instant().isBefore(certificate.expiresAt()) ? certificate.key() : null;
    }

    private synchronized @Nullable Certificate downloadFor(BigInteger serial) {
        if (!certificates.containsKey(serial) && !clock.instant().isBefore(pausedUntil)) {
            boolean found = download().isEmpty() && certificates.containsKey(serial);
            pausedUntil = found ? Instant.MIN : clock.instant().plus(DOWNLOAD_PAUSE);
        }
        return certificates.get(serial);
    }

    /**
     * Replaces the certificates with those that WeChat Pay lists now, or says why it could not. It never throws: "the
     * request never left", said of this call, would be taken as said of the charge whose answer is being checked.
     */
    synchronized Optional<String> download() {
        try {
            return accept(api.get("/v3/certificates"));
        } catch (IOException | Refusal e) {
            return Optional.of("The platform certificates could not be downloaded: " + e.getMessage());
        }
    }

    private Optional<String> accept(Reply reply) {
        if (!reply.successful()) {
            return Optional.of("WeChat Pay lists no platform certificates (HTTP " + reply.status()
                    + "). An account that uses the WeChat Pay public key needs public_key_id and public_key");
        }
        var listed = new HashMap<BigInteger, Certificate>();
        for (JsonNode entry : Message.of(reply.body()).at("data")) {
            Optional<String> pem = credentials.decrypt(entry.path("encrypt_certificate"));
            if (pem.isEmpty()) {
                return Optional.of("api_v3_key does not decrypt the platform certificates");
            }
            X509Certificate x509 = Pem.certificates("an entry", pem.get()).getFirst();
            // A certificate for another algorithm, such as SM2, never signs what an RSA client is sent.
            if (x509.getPublicKey().getAlgorithm().equals("RSA")) {
                var key = new Rsa.Verifier(x509.getPublicKey());
                listed.put(
                        x509.getSerialNumber(),
                        new Certificate(
                                entry.path("serial_no").stringValue(""),
                                key,
                                x509.getNotAfter().toInstant()));
            }
        }
        // The list may vouch for itself, because only WeChat Pay and the merchant hold the key that sealed it.
        Optional<String> doubt = doubt(reply.headers(), reply.body(), listed::get);
        if (doubt.isEmpty()) {
            certificates = Map.copyOf(listed);
        }
        return doubt.map(why -> "The list of platform certificates cannot be used: " + why);
    }
}
