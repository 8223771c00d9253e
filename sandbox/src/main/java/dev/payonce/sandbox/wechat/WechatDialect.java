package dev.payonce.sandbox.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Accounts;
import dev.payonce.sandbox.books.Payout;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.books.Refund;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.keys.Crypto;
import dev.payonce.sandbox.keys.Identity;
import dev.payonce.sandbox.keys.Keyring;
import dev.payonce.sandbox.network.Dialect;
import dev.payonce.sandbox.network.Message;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.store.SandboxClock;
import dev.payonce.sandbox.wire.Reply;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.http.HeaderNames;
import io.helidon.webserver.http.ServerRequest;
import java.security.GeneralSecurityException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** WeChat Pay's keys: what it hands out, signs, encrypts and verifies. */
public final class WechatDialect implements Dialect {
    private static final Pattern AUTHORIZATION_FIELD = Pattern.compile("(\\w+)=\"([^\"]*)\"");
    private static final String SCHEME = "WECHATPAY2-SHA256-RSA2048";
    private static final Duration MAX_CLOCK_ERROR = Duration.ofMinutes(5);

    private record Event(String about, String name, String resourceType, String summary) {}

    private final Keyring keys;
    private final Accounts accounts;
    private final SandboxClock clock;

    public WechatDialect(Keyring keys, Accounts accounts, SandboxClock clock) {
        this.clock = clock;
        this.keys = keys;
        this.accounts = accounts;
    }

    @Override
    public Map<String, String> credentials(Account account) {
        Map<String, String> credentials = new TreeMap<>(Map.of(
                "mch_id", account.payee(),
                "app_id", account.appId(),
                "app_secret", appSecret(account),
                "serial_no", serial(keys.merchant()),
                "private_key", keys.merchant().privateKeyPem(),
                "api_v3_key", account.secret()));
        signer(account, account.rotations());
        if (account.mode() == Account.Mode.KEY) {
            credentials.put("public_key_id", publicKeyId(account));
            credentials.put("public_key", signer(account, 0).publicKeyPem());
        }
        return credentials;
    }

    @Override
    public String qrCode(Standing trade, String cashierUrl) {
        return "weixin://wxpay/bizpayurl?pr=" + trade.token();
    }

    @Override
    public boolean announces(Refund.State outcome) {
        return true;
    }

    @Override
    public Message callback(Account account, Standing trade, @Nullable Refund refund, Fault fault) {
        ObjectNode resource = refund == null
                ? Resources.transaction(account, trade)
                : Resources.refund(trade, refund, "refund_status").put("mchid", account.payee());
        Resources.alter(resource, fault);
        String type = refund == null ? "transaction" : "refund";
        String state =
                resource.path(refund == null ? "trade_state" : "refund_status").asString();
        String event = type.toUpperCase(Locale.ROOT) + "." + (state.equals("REFUND") ? "SUCCESS" : state);
        String about =
                refund == null ? trade.order().providerNumber() : trade.order().providerNumber(refund);
        return envelope(account, new Event(about, event, type, refund == null ? "支付通知" : "退款通知"), resource, fault);
    }

    @Override
    public Optional<Function<Fault, Message>> callback(Account account, Payout payout) {
        var event = new Event(payout.providerNumber(), "MCHTRANSFER.BILL.FINISHED", "mch_payment", "商家转账单据终态通知");
        return Optional.of(fault -> {
            ObjectNode resource = WechatPayouts.described(payout);
            Resources.alter(resource, fault);
            return envelope(account, event, resource, fault);
        });
    }

    @Override
    public boolean acknowledges(int status, String body) {
        return status == 200 || status == 204;
    }

    /**
     * The account that signed this request.
     *
     * @throws Rejection if none did, or not within five minutes of now
     */
    Account authenticate(ServerRequest request, String body) {
        String header = request.headers().value(HeaderNames.AUTHORIZATION).orElse("");
        Map<String, String> fields = new HashMap<>();
        AUTHORIZATION_FIELD.matcher(header).results().forEach(field -> fields.put(field.group(1), field.group(2)));
        if (!header.startsWith(SCHEME + " ")
                || !fields.keySet().equals(Set.of("mchid", "nonce_str", "timestamp", "serial_no", "signature"))) {
            throw WechatError.SIGN_ERROR.because("Authorization is missing or malformed");
        }
        Account account = accounts.byPayee(Provider.WECHAT, fields.getOrDefault("mchid", ""))
                .orElseThrow(() -> WechatError.SIGN_ERROR.because("no such mchid"));
        if (!serial(keys.merchant()).equalsIgnoreCase(fields.get("serial_no"))) {
            throw WechatError.SIGN_ERROR.because("serial_no is not the merchant certificate's");
        }
        String timestamp = fields.getOrDefault("timestamp", "");
        if (!current(timestamp)) {
            throw WechatError.SIGN_ERROR.because("timestamp is more than 5 minutes from now");
        }
        String query = Urls.query(request);
        String target = request.prologue().uriPath().rawPath() + (query.isEmpty() ? "" : "?" + query);
        String method = request.prologue().method().text();
        if (!merchantSigned(
                fields.getOrDefault("signature", ""),
                method,
                target,
                timestamp,
                fields.getOrDefault("nonce_str", ""),
                body)) {
            throw WechatError.SIGN_ERROR.because("the signature is wrong");
        }
        return account;
    }

    boolean merchantSigned(String signature, String... lines) {
        return keys.merchant().signed(lines(lines), signature);
    }

    /** In key mode answers keep to the public key, even once callbacks have moved to a certificate. */
    Reply reply(Account account, ObjectNode answer, Fault fault) {
        Resources.alter(answer, fault);
        int generation = account.mode() == Account.Mode.KEY ? 0 : accounts.nextSigner(account);
        return new Reply(
                WechatError.status(answer),
                sign(account, generation, answer.isEmpty() ? "" : answer.toString(), fault));
    }

    ObjectNode certificates(Account account) {
        int first = account.mode() == Account.Mode.KEY ? 1 : 0;
        if (first > account.rotations()) {
            throw WechatError.RESOURCE_NOT_EXISTS.because("no platform certificate: this merchant uses the public key");
        }
        ObjectNode answer = Json.object();
        ArrayNode data = answer.putArray("data");
        for (int generation = first; generation <= account.rotations(); generation++) {
            Identity signer = signer(account, generation);
            data.addObject()
                    .put("serial_no", serial(signer))
                    .put(
                            "effective_time",
                            Resources.time(signer.certificate()
                                    .getNotBefore()
                                    .toInstant()
                                    .toEpochMilli()))
                    .put(
                            "expire_time",
                            Resources.time(signer.certificate()
                                    .getNotAfter()
                                    .toInstant()
                                    .toEpochMilli()))
                    .set("encrypt_certificate", encrypt(account, "certificate", signer.certificatePem()));
        }
        return answer;
    }

    /** A sensitive field in clear. Throws a {@link Rejection} unless it was encrypted to the key so named. */
    String decrypt(Account account, String keyName, String ciphertext) {
        return IntStream.rangeClosed(0, account.rotations())
                .filter(generation -> keyName(account, generation).equalsIgnoreCase(keyName))
                .mapToObj(generation -> signer(account, generation))
                .findFirst()
                .flatMap(key -> key.decrypt(ciphertext))
                .orElseThrow(() -> WechatError.PARAM_ERROR.because(
                        "a sensitive field is not encrypted to the key named in Wechatpay-Serial"));
    }

    static String appSecret(Account account) {
        return Crypto.digest("MD5", account.secret().getBytes(UTF_8));
    }

    private Message envelope(Account account, Event event, ObjectNode resource, Fault fault) {
        ObjectNode envelope = Json.object()
                .put(
                        "id",
                        UUID.nameUUIDFromBytes((event.about() + event.name()).getBytes(UTF_8))
                                .toString())
                .put("create_time", Resources.time(clock.millis()))
                .put("resource_type", "encrypt-resource")
                .put("event_type", event.name())
                .put("summary", event.summary());
        envelope.set(
                "resource",
                encrypt(account, event.resourceType(), resource.toString()).put("original_type", event.resourceType()));
        return sign(account, accounts.nextSigner(account), envelope.toString(), fault);
    }

    private String keyName(Account account, int generation) {
        return bare(account, generation) ? publicKeyId(account) : serial(signer(account, generation));
    }

    private Message sign(Account account, int generation, String body, Fault fault) {
        Identity signer = signer(account, generation);
        String timestamp = Long.toString(clock.instant().getEpochSecond());
        String nonce = Crypto.nonce(32);
        Map<String, String> headers = new HashMap<>();
        headers.put("Content-Type", "application/json; charset=utf-8");
        headers.put("Request-ID", Crypto.nonce(24));
        fault.signature(signer, lines(timestamp, nonce, body)).ifPresent(signature -> {
            headers.put("Wechatpay-Timestamp", timestamp);
            headers.put("Wechatpay-Nonce", nonce);
            headers.put("Wechatpay-Serial", keyName(account, generation));
            headers.put("Wechatpay-Signature-Type", SCHEME);
            headers.put("Wechatpay-Signature", fault == Fault.PROBE ? "WECHATPAY/SIGNTEST/" + signature : signature);
        });
        return new Message(headers, body.getBytes(UTF_8));
    }

    private Identity signer(Account account, int generation) {
        return keys.leaf(
                bare(account, generation)
                        ? "Sandbox WeChat Pay public key"
                        : "Sandbox WeChat Pay platform " + generation);
    }

    private static boolean bare(Account account, int generation) {
        return account.mode() == Account.Mode.KEY && generation == 0;
    }

    private static String publicKeyId(Account account) {
        return "PUB_KEY_ID_01" + account.payee() + "0000000000000000000001";
    }

    private static String serial(Identity identity) {
        return HexFormat.of()
                .withUpperCase()
                .formatHex(identity.certificate().getSerialNumber().toByteArray());
    }

    private static byte[] lines(String... lines) {
        return (String.join("\n", lines) + "\n").getBytes(UTF_8);
    }

    private boolean current(String epochSeconds) {
        try {
            return clock.isCurrent(Instant.ofEpochSecond(Long.parseLong(epochSeconds)), MAX_CLOCK_ERROR);
        } catch (NumberFormatException | DateTimeException _) {
            return false;
        }
    }

    private static ObjectNode encrypt(Account account, String associatedData, String plaintext) {
        String nonce = Crypto.nonce(12);
        try {
            var cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(
                    Cipher.ENCRYPT_MODE,
                    new SecretKeySpec(account.secret().getBytes(UTF_8), "AES"),
                    new GCMParameterSpec(128, nonce.getBytes(UTF_8)));
            cipher.updateAAD(associatedData.getBytes(UTF_8));
            return Json.object()
                    .put("algorithm", "AEAD_AES_256_GCM")
                    .put("ciphertext", Base64.getEncoder().encodeToString(cipher.doFinal(plaintext.getBytes(UTF_8))))
                    .put("associated_data", associatedData)
                    .put("nonce", nonce);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
