package dev.payonce.sandbox.unionpay;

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
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One verified call to UnionPay, and the rules of each operation. An answer of 00 means accepted, no more. */
final class UnionpayCall implements Exchange {
    private static final Duration MAX_CLOCK_ERROR = Duration.ofHours(1);
    private static final Duration DEFAULT_LIFETIME = Duration.ofHours(2);
    private static final int MAX_TERMINAL_LENGTH = 8;

    private final ServerRequest http;
    private final UnionpayRequest request;
    private final UnionpayDialect dialect;
    private final Network network;
    private final UnionpayBills bills;
    private final Operation operation;

    /** Throws a {@link Rejection} if the request is of no known type. */
    UnionpayCall(
            ServerRequest http,
            UnionpayRequest request,
            UnionpayDialect dialect,
            Network network,
            UnionpayBills bills) {
        this.http = http;
        this.request = request;
        this.dialect = dialect;
        this.network = network;
        this.bills = bills;
        operation = switch (field("txnType") + "/" + field("txnSubType")) {
            case "01/06" -> Operation.PAY;
            case "01/07" -> Operation.ORDER;
            case "00/00", "00/02" -> kindOfQuery();
            case "12/00" -> Operation.PAYOUT;
            case "76/01" -> Operation.BILL;
            case "99/01" -> Operation.REVERSE;
            case "04/00", "31/00" -> Operation.REFUND;
            default -> throw Code.BAD_FORMAT.about("txnType");
        };
    }

    @Override
    public Account account() {
        return request.account();
    }

    @Override
    public Operation operation() {
        return operation;
    }

    @Override
    public @Nullable String payCode() {
        return operation == Operation.PAY ? request.fields().get("qrNo") : null;
    }

    @Override
    public Optional<Trade> trade() {
        return switch (operation) {
            case QUERY, REFUND_QUERY -> queried();
            case REFUND ->
                request.fields().containsKey("origQryId")
                        ? network.books().find(account(), field("origQryId"))
                        : network.books().find(account(), new Reference(field("origOrderId"), field("origTxnTime")));
            default -> network.books().find(account(), ownReference());
        };
    }

    @Override
    public Optional<Payout> payout() {
        Payouts payouts = network.transfers().payouts();
        return byQueryId() ? payouts.find(account(), field("queryId")) : payouts.find(account(), ownReference());
    }

    @Override
    public ObjectNode perform(Cue cue) {
        if (!isQuery() && operation != Operation.BILL) {
            request.required("channelType", type -> type.equals("07") || type.equals("08"));
        }
        return switch (operation) {
            case PAY -> pay();
            case ORDER -> Code.SUCCESS.into(Json.object()).put("qrCode", Urls.cashier(http, open(Terms.Kind.QR)));
            case REVERSE -> reverse();
            case REFUND -> refund(cue);
            case BILL -> bills.file(request, cue.fault());
            case PAYOUT -> UnionpayPayouts.send(request, network.transfers(), cue);
            case PAYOUT_QUERY -> queryPayout(cue);
            default -> query();
        };
    }

    @Override
    public Rejection rejection(Fault fault) {
        boolean aboutOriginal = operation == Operation.REVERSE || operation == Operation.REFUND;
        Code code = switch (fault) {
            case NOT_FOUND ->
                aboutOriginal ? Code.NO_ORIGINAL : operation == Operation.BILL ? Code.NO_FILE : Code.NOT_FOUND;
            case NOT_READY, NO_BILL -> Code.NO_FILE;
            case THROTTLED -> isQuery() ? Code.ASKED_TOO_OFTEN : Code.BUSY;
            case REFUSED -> aboutOriginal ? Code.MISMATCH : Code.MERCHANT_STATE;
            case AUTH_ERROR -> Code.BAD_SIGNATURE;
            case SHORT_BALANCE -> Code.SHORT_BALANCE;
            default -> Code.UNCLEAR;
        };
        return code.rejection();
    }

    @Override
    public Reply reply(ObjectNode answer, Fault fault) {
        return dialect.reply(account(), request.echo(answer), request.charset(), fault);
    }

    private ObjectNode pay() {
        request.required("termId", id -> id.length() <= MAX_TERMINAL_LENGTH);
        request.required("qrNo", Provider.UNIONPAY::issued);
        Standing trade = open(Terms.Kind.PAY_CODE);
        if (trade.state() == Standing.State.DECLINED) {
            throw Transactions.code(trade, null).rejection();
        }
        return Code.SUCCESS.into(Json.object()).put("queryId", trade.order().providerNumber());
    }

    private Standing open(Terms.Kind kind) {
        Instant now = network.clock().instant();
        request.required("currencyCode", "156"::equals);
        if (!network.clock().isCurrent(request.time("txnTime"), MAX_CLOCK_ERROR)) {
            throw Code.BAD_FORMAT.about("txnTime");
        }
        Instant expiry =
                request.fields().containsKey("payTimeout") ? request.time("payTimeout") : now.plus(DEFAULT_LIFETIME);
        var terms = new Terms(
                kind,
                request.reference(),
                request.amountFen(),
                field("orderDesc"),
                request.reserved(),
                payCode(),
                request.backUrl());
        Opening opening = network.open(account(), terms, expiry.toEpochMilli());
        return switch (opening.result()) {
            case NEW -> opening.trade().standing();
            case REPEATED, NUMBER_USED -> throw Code.DUPLICATE.rejection();
            case CODE_SPENT -> throw Code.DECLINED.about("qrNo");
        };
    }

    /** A QR code that nobody has scanned is not yet a transaction. */
    private ObjectNode query() {
        if (!byQueryId()) {
            request.reference();
        }
        Standing trade =
                queried().map(Trade::standing).filter(Standing::scanned).orElseThrow(Code.NOT_FOUND::rejection);
        Refund refund = queriedRefund(trade).orElse(null);
        return Transactions.code(trade, refund).asOriginal(Code.SUCCESS.into(Transactions.describe(trade, refund)));
    }

    private ObjectNode queryPayout(Cue cue) {
        Payout payout = network.transfers().queried(payout().orElseThrow(Code.NOT_FOUND::rejection), cue);
        return UnionpayPayouts.code(payout).asOriginal(Code.SUCCESS.into(UnionpayPayouts.describe(payout)));
    }

    private ObjectNode reverse() {
        request.reference();
        if (!network.reverse(trade().orElseThrow(Code.NO_ORIGINAL::rejection))) {
            throw Code.ALREADY_RETURNED.rejection();
        }
        return Code.SUCCESS.into(Json.object());
    }

    private ObjectNode refund(Cue cue) {
        var wanted = new Refund.Request(
                request.reference(),
                request.amountFen(),
                request.backUrl(),
                request.reserved(),
                field("txnType").equals("31"));
        Trade trade = trade().orElseThrow(Code.NO_ORIGINAL::rejection);
        if (wanted.voids() && wanted.amountFen() != trade.order().terms().amountFen()) {
            throw Code.MISMATCH.about("txnAmt");
        }
        return switch (network.refund(trade, wanted, cue)) {
            case RefundAnswer.Accepted(Refund refund) ->
                Code.SUCCESS.into(Json.object()).put("queryId", trade.order().providerNumber(refund));
            case RefundAnswer.Repeated _ -> throw Code.DUPLICATE.rejection();
            case RefundAnswer.Refused.NUMBER_USED -> throw Code.DUPLICATE.rejection();
            case RefundAnswer.Refused.NOT_PAID -> throw Code.NO_ORIGINAL.rejection();
            case RefundAnswer.Refused.NOTHING_LEFT -> throw Code.ALREADY_RETURNED.rejection();
            case RefundAnswer.Refused.TOO_MUCH, RefundAnswer.Refused.TOO_MANY -> throw Code.MISMATCH.about("txnAmt");
        };
    }

    /** One query serves payments, refunds and payouts, so what it names decides which it is. */
    private Operation kindOfQuery() {
        Trade trade = queried().orElse(null);
        if (trade != null) {
            return queriedRefund(trade.standing()).isPresent() ? Operation.REFUND_QUERY : Operation.QUERY;
        }
        return payout().isPresent() || field("bizType").equals(UnionpayPayouts.BUSINESS)
                ? Operation.PAYOUT_QUERY
                : Operation.QUERY;
    }

    private boolean isQuery() {
        return field("txnType").equals("00");
    }

    private Optional<Trade> queried() {
        Books books = network.books();
        return byQueryId()
                ? books.find(account(), field("queryId"))
                : books.find(account(), ownReference()).or(() -> books.byRefund(account(), ownReference()));
    }

    private Optional<Refund> queriedRefund(Standing trade) {
        return byQueryId()
                ? trade.refunds().stream()
                        .filter(refund -> trade.order().providerNumber(refund).equals(field("queryId")))
                        .findFirst()
                : trade.refund(ownReference());
    }

    private boolean byQueryId() {
        return field("txnSubType").equals("02");
    }

    private Reference ownReference() {
        return new Reference(field("orderId"), field("txnTime"));
    }

    private String field(String name) {
        return request.fields().getOrDefault(name, "");
    }
}
