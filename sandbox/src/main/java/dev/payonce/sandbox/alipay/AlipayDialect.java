package dev.payonce.sandbox.alipay;

import static dev.payonce.sandbox.bills.Printing.GBK;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.payonce.sandbox.bills.Printing;
import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Accounts;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.books.Refund;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.books.Terms;
import dev.payonce.sandbox.keys.Crypto;
import dev.payonce.sandbox.keys.Identity;
import dev.payonce.sandbox.keys.Keyring;
import dev.payonce.sandbox.network.Dialect;
import dev.payonce.sandbox.network.Message;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wire.Problem;
import dev.payonce.sandbox.wire.Rejection;
import dev.payonce.sandbox.wire.Reply;
import dev.payonce.sandbox.wire.Urls;
import java.nio.charset.Charset;
import java.security.cert.X509Certificate;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Alipay's keys: what it hands out, signs and verifies. */
public final class AlipayDialect implements Dialect {
    private final Keyring keys;
    private final Accounts accounts;
    private final InstantSource clock;
    private final Map<Identity, String> serials = new ConcurrentHashMap<>();

    public AlipayDialect(Keyring keys, Accounts accounts, InstantSource clock) {
        this.clock = clock;
        this.keys = keys;
        this.accounts = accounts;
    }

    @Override
    public Map<String, String> credentials(Account account) {
        Identity signer = signer(account.rotations());
        Map<String, String> credentials = new TreeMap<>(Map.of(
                "app_id", account.appId(),
                "seller_id", account.payee(),
                "private_key", keys.merchant().privateKeyPem()));
        switch (account.mode()) {
            case KEY -> credentials.put("alipay_public_key", signer.publicKeyPem());
            case CERTIFICATE -> {
                credentials.put("app_certificate", keys.merchant().certificatePem());
                credentials.put("alipay_certificate", chain(signer));
                credentials.put("alipay_root_certificate", keys.root().certificatePem());
            }
        }
        return credentials;
    }

    @Override
    public String wayBack(Account account, Standing trade, String returnUrl) {
        ObjectNode fields = Trades.named(Json.object(), trade.order())
                .put(
                        "method",
                        trade.terms().kind() == Terms.Kind.DESKTOP_WEB
                                ? "alipay.trade.page.pay.return"
                                : "alipay.trade.wap.pay.return")
                .put("total_amount", Printing.yuan(trade.amountFen()))
                .put("timestamp", Printing.time(clock.millis()));
        return Urls.with(returnUrl, signedForm(account, fields, Fault.NONE));
    }

    /** A refund's notice is the trade's own again, with the refund's number and the running total added. */
    @Override
    public Message callback(Account account, Standing trade, @Nullable Refund refund, Fault fault) {
        Trades.Status status = Trades.status(trade);
        ObjectNode fields = Trades.described(Json.object(), trade)
                .put("notify_type", "trade_status_sync")
                .put("notify_time", Printing.time(clock.millis()))
                .put("trade_status", status.name())
                .put("gmt_create", Printing.time(trade.order().createdAtMs()))
                .put("subject", trade.terms().subject());
        Json.putIfPresent(fields, "passback_params", trade.terms().attach());
        if (trade.charged()) {
            fields.put("gmt_payment", Printing.time(trade.paidAtMs()))
                    .put("fund_bill_list", Trades.funds(trade, "fundChannel").toString());
        }
        if (status == Trades.Status.TRADE_CLOSED) {
            fields.put("gmt_close", Printing.time(trade.hops().list().getLast().atMs()));
        }
        Optional<Refund> latest = Optional.ofNullable(refund)
                .or(() -> trade.refunds().reversed().stream()
                        .filter(each -> each.state() == Refund.State.SUCCEEDED)
                        .findFirst());
        latest.ifPresent(shown -> fields.put("out_biz_no", shown.number())
                .put("gmt_refund", Printing.time(shown.dueAtMs()))
                .put("refund_fee", Printing.yuan(trade.refundedFen())));
        fields.put(
                "notify_id",
                Crypto.digits(
                        trade.token() + status + latest.map(Refund::ordinal).orElse(0), 34));
        return Message.of(
                "application/x-www-form-urlencoded; charset=utf-8",
                Urls.encode(signedForm(account, fields, fault)).getBytes(UTF_8));
    }

    @Override
    public boolean acknowledges(int status, String body) {
        return status == 200 && body.equals("success");
    }

    /**
     * Merges query and form, and verifies the signature over both.
     *
     * @throws Rejection naming the common parameter that is missing or wrong
     */
    AlipayRequest authenticate(String query, String form) {
        Charset charset = charset(query);
        Map<String, String> parameters = decode(query + "&" + form, charset);
        parameters.values().removeIf(String::isEmpty);
        for (String name : List.of("app_id", "method", "sign_type", "sign", "timestamp", "version")) {
            if (!parameters.containsKey(name)) {
                throw AlipayError.missing(name.replace("sign", "signature").replace('_', '-'));
            }
        }
        Account account = accounts.byAppId(Provider.ALIPAY, parameters.getOrDefault("app_id", ""))
                .orElseThrow(() -> AlipayError.invalid("app-id", "no such app_id"));
        if (!"RSA2".equals(parameters.get("sign_type"))) {
            throw AlipayError.invalid("signature-type", "sign_type must be RSA2");
        }
        if (account.mode() == Account.Mode.CERTIFICATE) {
            checkSerial(parameters, "app_cert_sn", keys.merchant());
            checkSerial(parameters, "alipay_root_cert_sn", keys.root());
        }
        String signature = requireNonNull(parameters.remove("sign"));
        if (!keys.merchant().signed(Urls.joined(parameters).getBytes(charset), signature)) {
            throw AlipayError.invalid(
                    "signature",
                    "the signature is wrong for charset " + charset + ", which is read from the query string");
        }
        try {
            return new AlipayRequest(
                    account, parameters, charset, Json.MAPPER.readTree(parameters.getOrDefault("biz_content", "{}")));
        } catch (JacksonException _) {
            throw AlipayError.invalid("parameter", "biz_content is not JSON");
        }
    }

    /** The signature covers the node's exact characters, in which Alipay escapes every slash. */
    Reply reply(AlipayRequest request, String nodeName, ObjectNode answer, Fault fault) {
        Trades.alter(answer, fault);
        Account account = request.account();
        Identity signer = signer(accounts.nextSigner(account));
        String node = answer.toString().replace("/", "\\/");
        String serial =
                account.mode() == Account.Mode.CERTIFICATE ? ",\"alipay_cert_sn\":\"" + serial(signer) + "\"" : "";
        String signature = fault.signature(signer, node.getBytes(request.charset()))
                .map(sign -> serial + ",\"sign\":\"" + sign + "\"")
                .orElse("");
        return envelope(nodeName, node + signature, request.charset());
    }

    /** An error from before the caller was known, which has no signature. */
    static Reply unsigned(Rejection rejection, String query) {
        return envelope(
                "error_response",
                rejection.answer().toString(),
                query.toLowerCase(Locale.ROOT).contains("charset=utf-8") ? UTF_8 : GBK);
    }

    ObjectNode certificate(AlipayRequest request) {
        String wanted = request.required("alipay_cert_sn");
        Identity signer = IntStream.rangeClosed(0, request.account().rotations())
                .mapToObj(this::signer)
                .filter(each -> serial(each).equals(wanted))
                .findFirst()
                .orElseThrow(() -> AlipayError.failed("CERT_NOT_EXIST", "证书不存在"));
        return Trades.success()
                .put(
                        "alipay_cert_content",
                        Base64.getEncoder().encodeToString(chain(signer).getBytes(UTF_8)));
    }

    private static Reply envelope(String nodeName, String members, Charset charset) {
        return new Reply(
                200,
                Message.of(
                        "text/html;charset=" + charset, ("{\"" + nodeName + "\":" + members + "}").getBytes(charset)));
    }

    /** Unlike a request's, this signature leaves out {@code sign_type}. */
    private Map<String, String> signedForm(Account account, ObjectNode fields, Fault fault) {
        fields.put("app_id", account.appId())
                .put("auth_app_id", account.appId())
                .put("seller_id", account.payee())
                .put("charset", "utf-8")
                .put("version", "1.0");
        Trades.alter(fields, fault);
        Map<String, String> form = Urls.fields(fields);
        fault.signature(signer(accounts.nextSigner(account)), Urls.joined(form).getBytes(UTF_8))
                .ifPresent(signature -> form.put("sign", signature));
        form.put("sign_type", "RSA2");
        return form;
    }

    private void checkSerial(Map<String, String> parameters, String name, Identity certified) {
        String given = parameters.get(name);
        if (!serial(certified).equals(given)) {
            String spelt = name.replace('_', '-');
            throw given == null
                    ? AlipayError.missing(spelt)
                    : AlipayError.invalid(spelt, name + " is not that certificate's");
        }
    }

    private static Charset charset(String query) {
        String name = decode(query, ISO_8859_1).getOrDefault("charset", "GBK");
        return switch (name.toUpperCase(Locale.ROOT)) {
            case "UTF-8" -> UTF_8;
            case "GBK" -> GBK;
            default -> throw AlipayError.invalid("charset", "charset must be UTF-8 or GBK");
        };
    }

    private static Map<String, String> decode(String form, Charset charset) {
        try {
            return Urls.decode(form, charset);
        } catch (Problem _) {
            throw AlipayError.invalid("parameter", "the parameters are not URL-encoded");
        }
    }

    private Identity signer(int generation) {
        return keys.leaf("Sandbox Alipay " + generation);
    }

    private String chain(Identity signer) {
        return signer.certificatePem() + keys.intermediate().certificatePem();
    }

    private String serial(Identity identity) {
        return serials.computeIfAbsent(identity, _ -> {
            X509Certificate certificate = identity.certificate();
            return Crypto.digest(
                    "MD5",
                    (certificate.getIssuerX500Principal().getName() + certificate.getSerialNumber()).getBytes(UTF_8));
        });
    }
}
