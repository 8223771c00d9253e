package dev.payonce.sandbox.books;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A trade at one instant.
 *
 * @param decline why the payer's last try failed, if it did
 * @param paidAtMs 0 until money has been taken
 * @param confirmsAtMs when the payer will have typed the PIN, or 0
 * @param edition how often the order's QR code has been replaced
 * @param expired whether the order's time had run out at that instant
 */
public record Standing(
        Order order,
        State state,
        @Nullable Decline decline,
        Funds funds,
        long paidAtMs,
        long confirmsAtMs,
        int edition,
        List<Refund> refunds,
        Hops hops,
        @JsonIgnore boolean expired) {
    public enum State {
        UNSCANNED,
        WAITING,
        PAID,
        DECLINED,
        CLOSED,
        REVERSED;

        public boolean open() {
            return this == UNSCANNED || this == WAITING;
        }
    }

    public enum Decline {
        BALANCE,
        RISK
    }

    public Terms terms() {
        return order.terms();
    }

    public long amountFen() {
        return terms().amountFen();
    }

    public long payerFen() {
        return amountFen() - couponFen();
    }

    public long couponFen() {
        return funds.couponFen();
    }

    public boolean charged() {
        return paidAtMs != 0;
    }

    /** Whether a payer has ever come to it. */
    public boolean scanned() {
        return hops.passed(Hops.Step.RECEIVED);
    }

    public long refundedFen() {
        return refunds.stream()
                .filter(refund -> refund.state() == Refund.State.SUCCEEDED)
                .mapToLong(Refund::amountFen)
                .sum();
    }

    public long returnedFen() {
        return state == State.REVERSED && charged() ? amountFen() : refundedFen();
    }

    public Optional<Refund> refund(Reference reference) {
        return refunds.stream()
                .filter(refund -> refund.request().reference().equals(reference))
                .findFirst();
    }

    /** What names the order inside a QR code, prepay id or cashier's address. */
    public String token() {
        return order.providerNumber() + "e" + edition;
    }

    /** The trade as a callback that contradicts the books would have it. */
    public Standing claiming(State claimed, long nowMs) {
        long claimedPaidAtMs = claimed != State.PAID ? 0 : charged() ? paidAtMs : nowMs;
        return new Standing(order, claimed, null, funds, claimedPaidAtMs, 0, edition, List.of(), hops, expired);
    }
}
