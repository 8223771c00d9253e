package dev.payonce.drill.rig;

/** What a webhook tells the shop. */
public record Notice(String type, String orderNo, long amount) {
    public static Notice paid(Order order) {
        return new Notice("payment.paid", order.orderNo(), order.amount());
    }

    public static Notice succeeded(Refund refund) {
        return new Notice("refund.succeeded", refund.orderNo(), refund.amount());
    }

    @Override
    public String toString() {
        return type + " of " + amount + " fen for " + orderNo;
    }
}
