package dev.payonce.sandbox.unionpay;

import dev.payonce.sandbox.books.Funds;
import dev.payonce.sandbox.books.Order;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.books.Reference;
import dev.payonce.sandbox.books.Refund;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.books.Terms;
import dev.payonce.sandbox.keys.Crypto;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.store.Json;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Payments and refunds as UnionPay shows them: each is a transaction of its own. */
final class Transactions {
    static final DateTimeFormatter MONTH_DAY = DateTimeFormatter.ofPattern("MMdd");

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMddHHmmss").withZone(Provider.ZONE);

    private Transactions() {}

    /** The fields of the payment, or of this refund of it. */
    static ObjectNode describe(Standing trade, @Nullable Refund refund) {
        Order order = trade.order();
        Reference reference =
                refund == null ? trade.terms().reference() : refund.request().reference();
        String queryId = refund == null ? order.providerNumber() : order.providerNumber(refund);
        ObjectNode fields = named(reference, queryId, refund == null ? trade.amountFen() : refund.amountFen());
        if (refund == null) {
            fields.put("txnType", "01").put("txnSubType", subType(trade.terms()));
            if (trade.charged()) {
                fields.put("payCardType", cardType(trade.funds()));
            }
        } else {
            fields.put("txnType", refund.request().voids() ? "31" : "04")
                    .put("txnSubType", "00")
                    .put("origQryId", order.providerNumber());
        }
        Json.putIfPresent(
                fields,
                "reqReserved",
                refund == null ? trade.terms().attach() : refund.request().attach());
        return code(trade, refund) == Code.SUCCESS
                ? settled(fields, refund == null ? trade.paidAtMs() : refund.dueAtMs())
                : fields;
    }

    static ObjectNode named(Reference reference, String queryId, long amountFen) {
        return Json.object()
                .put("orderId", reference.number())
                .put("txnTime", reference.scope())
                .put("queryId", queryId)
                .put("txnAmt", Long.toString(amountFen))
                .put("currencyCode", "156");
    }

    /** Adds what a transaction gains when its money moves. */
    static ObjectNode settled(ObjectNode named, long atMs) {
        return named.put("settleAmt", named.path("txnAmt").asString())
                .put("settleCurrencyCode", "156")
                .put("settleDate", settleDate(atMs))
                .put("traceNo", traceNo(named.path("queryId").asString()))
                .put("traceTime", traceTime(atMs));
    }

    static String cardType(Funds funds) {
        return funds.onCredit() ? "02" : "01";
    }

    static String subType(Terms terms) {
        return terms.kind() == Terms.Kind.PAY_CODE ? "06" : "07";
    }

    static String settleDate(long atMs) {
        return MONTH_DAY.format(Provider.UNIONPAY.businessDate(Instant.ofEpochMilli(atMs)));
    }

    static String traceNo(String queryId) {
        return Crypto.digits(queryId, 6);
    }

    static String traceTime(long atMs) {
        return TIME.format(Instant.ofEpochMilli(atMs)).substring(4);
    }

    static Code code(Standing trade, @Nullable Refund refund) {
        if (refund != null) {
            return switch (refund.state()) {
                case SUCCEEDED -> Code.SUCCESS;
                case FAILED -> Code.FAILED;
                case PROCESSING, ABNORMAL -> Code.IN_PROGRESS;
            };
        }
        return switch (trade.state()) {
            case PAID -> Code.SUCCESS;
            case CLOSED, REVERSED -> Code.FAILED;
            case DECLINED -> declined(trade);
            case UNSCANNED, WAITING ->
                trade.decline() != null ? declined(trade) : trade.expired() ? Code.FAILED : Code.IN_PROGRESS;
        };
    }

    /** Changes what the fault is about, if it is about content. */
    static void alter(ObjectNode fields, Fault fault) {
        switch (fault) {
            case UNKNOWN_STATUS ->
                (fields.has("origRespCode") ? Code.UNHEARD_OF.asOriginal(fields) : Code.UNHEARD_OF.into(fields))
                        .put("reviewTicket", Crypto.nonce(8));
            case WRONG_AMOUNT ->
                Stream.of("txnAmt", "settleAmt")
                        .filter(fields::has)
                        .forEach(field -> fields.put(
                                field, Long.toString(fields.path(field).asLong(0) + 1)));
            case WRONG_PAYEE -> fields.put("merId", "999000000000000");
            case WRONG_ATTACH -> fields.put("reqReserved", "another-order");
            default -> {}
        }
    }

    static Optional<Instant> parseTime(String text) {
        try {
            return Optional.of(TIME.parse(text, Instant::from));
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }

    private static Code declined(Standing trade) {
        return trade.decline() == Standing.Decline.RISK ? Code.RISK : Code.SHORT_BALANCE;
    }
}
