package dev.payonce.sandbox.wechat;

import static java.util.Objects.requireNonNull;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Books;
import dev.payonce.sandbox.books.Opening;
import dev.payonce.sandbox.books.Operation;
import dev.payonce.sandbox.books.Payout;
import dev.payonce.sandbox.books.Payouts;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.books.Reference;
import dev.payonce.sandbox.books.Refund;
import dev.payonce.sandbox.books.RefundAnswer;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.books.Terms;
import dev.payonce.sandbox.books.Trade;
import dev.payonce.sandbox.network.Network;
import dev.payonce.sandbox.script.Cue;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wire.Exchange;
import dev.payonce.sandbox.wire.Rejection;
import dev.payonce.sandbox.wire.Reply;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.webserver.http.ServerRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One verified call to WeChat Pay, and the rules of each operation. */
final class WechatCall implements Exchange {
    private static final Duration ORDER_LIFETIME = Duration.ofDays(7);

    record Received(Account account, Operation operation, ServerRequest request, JsonNode body) {}

    interface Action {
        ObjectNode perform(WechatCall call, Cue cue);
    }

    private final Account account;
    private final Operation operation;
    private final ServerRequest request;
    private final JsonNode body;
    private final Action action;
    private final WechatDialect dialect;
    private final Network network;

    WechatCall(Received received, Action action, WechatDialect dialect, Network network) {
        account = received.account();
        operation = received.operation();
        request = received.request();
        body = received.body();
        this.action = action;
        this.dialect = dialect;
        this.network = network;
    }

    @Override
    public Account account() {
        return account;
    }

    @Override
    public Operation operation() {
        return operation;
    }

    @Override
    public @Nullable String payCode() {
        return Json.text(body.path("payer"), "auth_code");
    }

    @Override
    public Optional<Trade> trade() {
        Books books = network.books();
        if (operation == Operation.REFUND_QUERY) {
            return books.byRefund(account, refundReference());
        }
        Optional<String> transactionId = parameter("transaction_id");
        return transactionId.isPresent()
                ? books.find(account, transactionId.get())
                        .filter(trade -> trade.standing().charged())
                : parameter("out_trade_no").flatMap(number -> books.find(account, Reference.of(number)));
    }

    @Override
    public Optional<Payout> payout() {
        Payouts payouts = network.transfers().payouts();
        return parameter("out_bill_no")
                .flatMap(number -> payouts.find(account, Reference.of(number)))
                .or(() -> parameter("transfer_bill_no").flatMap(number -> payouts.find(account, number)));
    }

    @Override
    public ObjectNode perform(Cue cue) {
        return action.perform(this, cue);
    }

    @Override
    public Rejection rejection(Fault fault) {
        return WechatError.of(fault, operation);
    }

    @Override
    public Reply reply(ObjectNode answer, Fault fault) {
        return dialect.reply(account, answer, fault);
    }

    ServerRequest request() {
        return request;
    }

    ObjectNode pay() {
        check(Shapes.PAY_CODE);
        if (body.path("scene_info").path("store_info").isEmpty()) {
            throw WechatError.PARAM_ERROR.because("/body/scene_info/store_info needs id or out_id");
        }
        if (!Provider.WECHAT.issued(requireNonNull(payCode()))) {
            throw WechatError.AUTH_CODE_INVALID.because("付款码无效");
        }
        Standing trade = open(Terms.Kind.PAY_CODE).trade().standing();
        if (trade.state() != Standing.State.PAID) {
            throw unpayable(trade);
        }
        return Resources.transaction(account, trade);
    }

    ObjectNode order(Terms.Kind kind, Shape shape) {
        check(shape);
        Opening opening = open(kind);
        if (opening.result() == Opening.Result.REPEATED && kind == Terms.Kind.QR) {
            opening.trade().replaceCode();
        }
        Standing trade = opening.trade().standing();
        String cashierUrl = Urls.cashier(request, trade);
        return switch (kind) {
            case QR -> Json.object().put("code_url", dialect.qrCode(trade, cashierUrl));
            case MOBILE_WEB -> Json.object().put("h5_url", cashierUrl);
            default -> Json.object().put("prepay_id", "wx" + trade.token());
        };
    }

    ObjectNode query() {
        if (!request.query().contains("mchid") || !request.query().get("mchid").equals(account.payee())) {
            throw WechatError.PARAM_ERROR.because("the query must carry the signer's mchid");
        }
        return Resources.transaction(account, existing().standing());
    }

    ObjectNode close() {
        check(Shapes.CLOSE);
        Trade trade = existing();
        if (trade.order().terms().kind() == Terms.Kind.PAY_CODE) {
            throw WechatError.INVALID_REQUEST.because("a pay-code order is reversed, not closed");
        }
        if (!trade.close()) {
            throw unpayable(trade.standing());
        }
        return Json.object();
    }

    ObjectNode reverse() {
        check(Shapes.REVERSE);
        Trade trade = existing();
        if (trade.order().terms().kind() != Terms.Kind.PAY_CODE) {
            throw WechatError.INVALID_REQUEST.because("only a pay-code order can be reversed");
        }
        if (!network.reverse(trade)) {
            throw WechatError.INVALID_REQUEST.because("the order has a refund");
        }
        return Json.object()
                .put("appid", account.appId())
                .put("mchid", account.payee())
                .put("out_trade_no", trade.order().terms().number());
    }

    ObjectNode refund(Cue cue) {
        check(Shapes.REFUND);
        if (!body.has("transaction_id") && !body.has("out_trade_no")) {
            throw WechatError.PARAM_ERROR.because("transaction_id or out_trade_no is required");
        }
        Trade trade = existing();
        JsonNode amount = body.path("amount");
        if (amount.path("total").asLong() != trade.order().terms().amountFen()) {
            throw WechatError.INVALID_REQUEST.because("/body/amount/total is not the order's total");
        }
        var wanted = new Refund.Request(
                refundReference(), amount.path("refund").asLong(), Json.text(body, "notify_url"), null, false);
        return switch (network.refund(trade, wanted, cue)) {
            case RefundAnswer.Accepted _, RefundAnswer.Repeated _ -> describeRefund(trade);
            case RefundAnswer.Refused.NOT_PAID -> throw rejection(Fault.NOT_FOUND);
            case RefundAnswer.Refused.NUMBER_USED -> throw WechatError.INVALID_REQUEST.because("订单金额或退款金额与之前请求不一致");
            case RefundAnswer.Refused.NOTHING_LEFT -> throw WechatError.INVALID_REQUEST.because("订单已全额退款");
            case RefundAnswer.Refused.TOO_MUCH -> throw WechatError.INVALID_REQUEST.because("申请退款金额超过订单可退金额");
            case RefundAnswer.Refused.TOO_MANY -> throw WechatError.INVALID_REQUEST.because("退款次数超过限制");
        };
    }

    ObjectNode queryRefund() {
        return describeRefund(existing());
    }

    private ObjectNode describeRefund(Trade trade) {
        Standing standing = trade.standing();
        return Resources.refund(standing, standing.refund(refundReference()).orElseThrow(), "status");
    }

    /** A new trade, or the same order again while it is still open. */
    private Opening open(Terms.Kind kind) {
        var terms = new Terms(
                kind,
                Reference.of(body.path("out_trade_no").asString()),
                body.path("amount").path("total").asLong(),
                body.path("description").asString(),
                Json.text(body, "attach"),
                payCode(),
                Json.text(body, "notify_url"));
        Opening opening = network.open(account, terms, expiry().toEpochMilli());
        Standing trade = opening.trade().standing();
        return switch (opening.result()) {
            case NEW -> opening;
            case CODE_SPENT -> throw WechatError.AUTH_CODE_INVALID.because("付款码已被使用");
            case NUMBER_USED -> throw WechatError.OUT_TRADE_NO_USED.because("商户订单号重复");
            case REPEATED -> {
                if (!trade.state().open()) {
                    throw unpayable(trade);
                }
                yield opening;
            }
        };
    }

    private Instant expiry() {
        String given = Json.text(body, "time_expire");
        try {
            return given == null
                    ? network.clock().instant().plus(ORDER_LIFETIME)
                    : OffsetDateTime.parse(given).toInstant();
        } catch (DateTimeParseException _) {
            throw WechatError.PARAM_ERROR.because("/body/time_expire must be an RFC 3339 time");
        }
    }

    private static Rejection unpayable(Standing trade) {
        return switch (trade.state()) {
            case UNSCANNED, WAITING -> WechatError.USERPAYING.because("需要用户输入支付密码");
            case PAID -> WechatError.ORDERPAID.because("订单已支付");
            case CLOSED -> WechatError.ORDER_CLOSED.because("订单已关闭");
            case REVERSED -> WechatError.ORDERREVERSED.because("订单已撤销");
            case DECLINED ->
                trade.decline() == Standing.Decline.RISK
                        ? WechatError.RULE_LIMIT.because("交易存在风险")
                        : WechatError.NOTENOUGH.because("余额不足");
        };
    }

    /** The body, once it is known to have this shape and to name the signer. */
    JsonNode check(Shape shape) {
        shape.check("/body", body);
        if (!body.path("mchid").asString(account.payee()).equals(account.payee())) {
            throw WechatError.PARAM_ERROR.because("/body/mchid is not the signer's");
        }
        if (!body.path("appid").asString(account.appId()).equals(account.appId())) {
            throw WechatError.APPID_MCHID_NOT_MATCH.because("appid和mch_id不匹配");
        }
        return body;
    }

    private Trade existing() {
        parameter("out_trade_no")
                .ifPresent(number -> Shapes.TRADE_NUMBER.check("out_trade_no", Json.MAPPER.stringNode(number)));
        return trade().orElseThrow(() -> rejection(Fault.NOT_FOUND));
    }

    private Reference refundReference() {
        return Reference.of(parameter("out_refund_no").orElseThrow());
    }

    /** From the path, or else from the body. */
    private Optional<String> parameter(String name) {
        var path = request.path().pathParameters();
        return Optional.ofNullable(path.contains(name) ? path.get(name) : Json.text(body, name));
    }
}
