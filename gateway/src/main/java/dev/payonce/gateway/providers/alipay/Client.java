package dev.payonce.gateway.providers.alipay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.Form;
import dev.payonce.gateway.providers.connector.Pem;
import dev.payonce.gateway.providers.connector.Rsa;
import java.io.IOException;
import java.net.URI;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Signs what goes to {@code gateway.do}, and verifies what comes from it. */
final class Client {
    static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").withZone(Beijing.ZONE);

    private static final String DOWNLOAD = "alipay.open.app.alipaycert.download";
    private static final Duration PROBE_PAUSE = Duration.ofSeconds(10);

    private final ConnectorConfig account;
    private final String appId;
    private final URI url;
    private final Rsa.Signer signer;
    private final Keyring keyring;
    private final AtomicReference<Instant> nextProbe = new AtomicReference<>(Instant.MIN);

    Client(ConnectorConfig account) {
        this.account = account;
        appId = account.credential("app_id");
        // The charset must be in the query string, where Alipay looks for it before it decodes the body.
        url = account.url().resolve("/gateway.do?charset=utf-8");
        PrivateKey key = Pem.privateKey("private_key", account.credential("private_key"));
        signer = new Rsa.Signer(key);
        keyring = new Keyring(account, key);
    }

    /** The parameters of a request whose business fields are these. */
    static Form about(Form business) {
        return about(business, Map.of());
    }

    /** The same, with fields that are objects or lists. */
    static Form about(Form business, Map<String, ?> nested) {
        var content = new TreeMap<String, Object>(nested);
        content.putAll(business.asMap());
        return new Form().with("biz_content", Json.write(content));
    }

    Answer call(String method, Form parameters) throws IOException {
        Reply reply = post(method, parameters);
        return Envelope.open(method, reply)
                .map(envelope -> new Answer(envelope.fields(), envelope.text(), distrust(envelope)))
                .orElseGet(() -> new Answer(new Form(), "", "unreadable answer with HTTP status " + reply.status()));
    }

    /** Asks about a trade that cannot exist. */
    Answer probe() throws IOException {
        return call("alipay.trade.query", about(new Form().with("out_trade_no", "PAYONCECHECK")));
    }

    /** A whole signed request, for the payer's device to deliver. */
    String signed(String method, Form parameters) {
        return sign(method, parameters).encoded();
    }

    /** The callback's fields, if Alipay signed them. */
    Optional<Form> verifyCallback(byte[] body) throws IOException {
        Form notice = Form.decode(body).map(Form::withoutEmptyFields).orElse(null);
        if (notice == null || !notice.has("sign")) {
            return Optional.empty();
        }
        byte[] text = notice.text(Set.of("sign", "sign_type")).getBytes(UTF_8);
        boolean signed = keyring.anyVerifies(text, notice.get("sign"))
                || (lookForRotation() && keyring.anyVerifies(text, notice.get("sign")));
        return signed ? Optional.of(notice) : Optional.empty();
    }

    /** Only an answer names Alipay's present certificate. Anyone can post a callback, so they cause few calls. */
    private boolean lookForRotation() throws IOException {
        Instant now = account.clock().instant();
        Instant due = nextProbe.get();
        if (!keyring.rotates() || now.isBefore(due) || !nextProbe.compareAndSet(due, now.plus(PROBE_PAUSE))) {
            return false;
        }
        return probe().verified();
    }

    private @Nullable String distrust(Envelope envelope) {
        if (envelope.signature().isEmpty()) {
            return "unsigned answer";
        }
        Optional<Rsa.Verifier> key = keyring.named(envelope.serial(), this::download);
        if (key.isEmpty()) {
            return "answer signed with an unknown certificate";
        }
        return envelope.signedBy(key.get()) ? null : "bad signature";
    }

    private String download(String serial) throws IOException {
        return Envelope.open(DOWNLOAD, post(DOWNLOAD, about(new Form().with("alipay_cert_sn", serial))))
                .map(envelope -> envelope.fields().get("alipay_cert_content"))
                .orElse("");
    }

    private Reply post(String method, Form parameters) throws IOException {
        return account.wire()
                .call("POST", url, Form.HEADERS, signed(method, parameters).getBytes(UTF_8));
    }

    private Form sign(String method, Form parameters) {
        keyring.serials().forEach(parameters::with);
        parameters
                .with("app_id", appId)
                .with("method", method)
                .with("format", "json")
                .with("charset", "utf-8")
                .with("sign_type", "RSA2")
                .with("timestamp", TIME.format(account.clock().instant()))
                .with("version", "1.0");
        return parameters.with("sign", signer.sign(parameters.text(Set.of()).getBytes(UTF_8)));
    }
}
