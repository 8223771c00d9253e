package dev.payonce.sandbox.unionpay;

import dev.payonce.sandbox.books.Order;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.books.Reference;
import dev.payonce.sandbox.books.Refund;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.books.Terms;
import dev.payonce.sandbox.keys.Crypto;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.store.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Payments and refunds as UnionPay shows them: each is a transaction of its own. */
final class Transactions {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMddHHmmss").withZone(Provider.ZONE);

    /** The clearing day turns at 23:00. */
    private static final Duration CLEARING_LEAD = Duration.ofHours(1);

    private Transactions() {}

    /** The fields of the payment, or of this refund of it. */
    static ObjectNode describe(Standing trade, @Nullable Refund refund) {
        Order order = trade.order();
        Reference reference =
                refund == null ? trade.terms().reference() : refund.request().reference();
        String queryId = refund == null ? order.providerNumber() : order.providerNumber(refund);
        String amount = Long.toString(refund == null ? trade.amountFen() : refund.amountFen());
        ObjectNode fields = Json.object()
                .put("orderId", reference.number())
                .put("txnTime", reference.scope())
                .put("queryId", queryId)
                .put("txnAmt", amount)
                .put("currencyCode", "156");
        if (refund == null) {
            fields.put("txnType", "01").put("txnSubType", trade.terms().kind() == Terms.Kind.PAY_CODE ? "06" : "07");
        } else {
            fields.put("txnType", refund.request().voids() ? "31" : "04")
                    .put("txnSubType", "00")
                    .put("origQryId", order.providerNumber());
        }
        Json.putIfPresent(
                fields,
                "reqReserved",
                refund == null ? trade.terms().attach() : refund.request().attach());
        if (code(trade, refund) == Code.SUCCESS) {
            Instant at = Instant.ofEpochMilli(refund == null ? trade.paidAtMs() : refund.dueAtMs());
            fields.put("settleAmt", amount)
                    .put("settleCurrencyCode", "156")
                    .put("settleDate", TIME.format(at.plus(CLEARING_LEAD)).substring(4, 8))
                    .put("traceNo", Crypto.digits(queryId, 6))
                    .put("traceTime", TIME.format(at).substring(4));
        }
        return fields;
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
                trade.decline() != null ? declined(trade) : trade.order().expired() ? Code.FAILED : Code.IN_PROGRESS;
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
