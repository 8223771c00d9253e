package dev.payonce.sandbox.books;

import org.jspecify.annotations.Nullable;

/**
 * Money on its way back to the payer.
 *
 * @param ordinal its place among the trade's refunds, from 1
 * @param outcome the state it has from {@code dueAtMs} on
 */
public record Refund(Request request, int ordinal, State state, long acceptedAtMs, State outcome, long dueAtMs) {
    /**
     * What the merchant asked for.
     *
     * @param voids whether it was UnionPay's same-day void
     */
    public record Request(
            Reference reference,
            long amountFen,
            @Nullable String notifyUrl,
            @Nullable String attach,
            boolean voids) {}

    public enum State {
        PROCESSING,
        SUCCEEDED,
        FAILED,
        ABNORMAL
    }

    public String number() {
        return request.reference().number();
    }

    public long amountFen() {
        return request.amountFen();
    }

    public Refund in(State newState) {
        return new Refund(request, ordinal, newState, acceptedAtMs, outcome, dueAtMs);
    }
}
