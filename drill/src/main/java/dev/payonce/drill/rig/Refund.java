package dev.payonce.drill.rig;

import java.util.concurrent.ThreadLocalRandom;

/** The body of {@code POST /v1/refunds}. */
public record Refund(String refundNo, String orderNo, long amount, String reason) {
    /** The order's only refund: of all of it or of a part, with equal chance. */
    public static Refund random(Order order) {
        var random = ThreadLocalRandom.current();
        boolean whole = random.nextBoolean();
        return new Refund(
                "R-" + order.orderNo(),
                order.orderNo(),
                whole ? order.amount() : random.nextLong(1, order.amount()),
                whole ? "顾客取消订单" : "One item was sold out");
    }
}
