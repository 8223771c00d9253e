package dev.payonce.sandbox.alipay;

import static dev.payonce.sandbox.bills.Printing.yuan;

import dev.payonce.sandbox.bills.Printing;
import dev.payonce.sandbox.books.Order;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.books.Terms;
import dev.payonce.sandbox.keys.Crypto;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.store.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Trades as Alipay shows them. */
final class Trades {
    enum Status {
        WAIT_BUYER_PAY,
        TRADE_SUCCESS,
        TRADE_CLOSED
    }

    private Trades() {}

    /** Alipay has no trade until a payer comes, unless the merchant created it for a named one. */
    static boolean exists(Standing trade) {
        return trade.scanned() || trade.terms().kind() == Terms.Kind.IN_WALLET;
    }

    /** A fully refunded trade is closed, exactly as one that was never paid. */
    static Status status(Standing trade) {
        return switch (trade.state()) {
            case UNSCANNED, WAITING -> trade.expired() ? Status.TRADE_CLOSED : Status.WAIT_BUYER_PAY;
            case PAID -> trade.refundedFen() == trade.amountFen() ? Status.TRADE_CLOSED : Status.TRADE_SUCCESS;
            case DECLINED, CLOSED, REVERSED -> Status.TRADE_CLOSED;
        };
    }

    static ObjectNode success() {
        return Json.object().put("code", "10000").put("msg", "Success");
    }

    static ObjectNode named(ObjectNode node, Order order) {
        return node.put("trade_no", order.providerNumber())
                .put("out_trade_no", order.terms().number());
    }

    /** Adds the trade's numbers, buyer and amounts. */
    static ObjectNode described(ObjectNode node, Standing trade) {
        return named(node, trade.order())
                .put("buyer_logon_id", "138****0000")
                .put("total_amount", yuan(trade.amountFen()))
                .put(
                        "receipt_amount",
                        yuan(trade.charged() ? trade.amountFen() - trade.funds().waivedFen() : 0))
                .put("buyer_pay_amount", yuan(trade.charged() ? trade.payerFen() : 0));
    }

    /** Where the money came from. Answers spell the channel's field one way and callbacks another. */
    static ArrayNode funds(Standing trade, String channelField) {
        ArrayNode funds = Json.MAPPER.createArrayNode();
        funds.addObject()
                .put("amount", yuan(trade.payerFen()))
                .put(channelField, trade.funds().onCredit() ? "PCREDIT" : "ALIPAYACCOUNT");
        if (trade.couponFen() > 0) {
            funds.addObject()
                    .put("amount", yuan(trade.couponFen()))
                    .put(channelField, trade.funds().merchantsCoupon() ? "MDISCOUNT" : "COUPON");
        }
        return funds;
    }

    /** Changes what the fault is about, if it is about content. */
    static void alter(ObjectNode node, Fault fault) {
        switch (fault) {
            case UNKNOWN_STATUS -> {
                Stream.of("trade_status", "refund_status", "status")
                        .filter(node::has)
                        .findFirst()
                        .ifPresentOrElse(
                                field -> node.put(field, "UNDER_REVIEW"),
                                () -> node.put("code", "10099")
                                        .put("msg", "Under Review")
                                        .remove(List.of("sub_code", "sub_msg")));
                node.put("review_ticket", Crypto.nonce(8));
            }
            case WRONG_AMOUNT ->
                Stream.of(
                                "total_amount",
                                "receipt_amount",
                                "buyer_pay_amount",
                                "refund_amount",
                                "refund_fee",
                                "send_back_fee",
                                "trans_amount")
                        .filter(node::has)
                        .forEach(field -> node.put(
                                field,
                                new BigDecimal(node.path(field).asString())
                                        .add(BigDecimal.valueOf(1, 2))
                                        .toPlainString()));
            case WRONG_PAYEE -> node.put("seller_id", "2089000000000000");
            case WRONG_ATTACH -> node.put("passback_params", "another-order");
            default -> {}
        }
    }

    static Optional<Instant> parseTime(String text) {
        try {
            return Optional.of(Printing.TIME.parse(text, Instant::from));
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }
}
