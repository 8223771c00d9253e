package dev.payonce.sandbox.books;

import org.jspecify.annotations.Nullable;

/**
 * Money on its way from an account to a recipient, at one instant.
 *
 * @param paidAtMs 0 until the money has reached the recipient
 */
public record Payout(
        String payee,
        String providerNumber,
        Request request,
        long createdAtMs,
        long updatedAtMs,
        long paidAtMs,
        Course course) {
    /** What the merchant asked for. A number may be used again only on equal terms. */
    public record Request(
            Reference reference,
            long amountFen,
            String recipient,
            @Nullable String recipientName,
            @Nullable String notifyUrl) {}

    public enum State {
        WAITING,
        PROCESSING,
        SUCCEEDED,
        FAILED,
        CANCELLED,
        BOUNCED;

        public boolean open() {
            return this == WAITING || this == PROCESSING;
        }
    }

    public enum Failure {
        BALANCE,
        RECIPIENT,
        UNCONFIRMED,
        OTHER
    }

    /**
     * Where a payout stands, and where it goes by itself.
     *
     * @param next the state it has from {@code dueAtMs} on
     * @param failure the reason, should it fail
     */
    public record Course(State state, State next, long dueAtMs, Failure failure) {
        public static Course at(State state) {
            return new Course(state, state, 0, Failure.OTHER);
        }

        public static Course failed(Failure failure) {
            return new Course(State.FAILED, State.FAILED, 0, failure);
        }

        public Course arrived() {
            return new Course(next, next, 0, failure);
        }
    }

    public State state() {
        return course.state();
    }

    public String number() {
        return request.reference().number();
    }

    public long amountFen() {
        return request.amountFen();
    }

    /** An open payout can go any way but back. Once it has succeeded it can only bounce, and any other end is final. */
    boolean canBecome(State next) {
        return state() == State.SUCCEEDED
                ? next == State.SUCCEEDED || next == State.BOUNCED
                : state().open() && next != State.BOUNCED;
    }

    Payout on(Course newCourse, long nowMs) {
        boolean paidNow = paidAtMs == 0 && newCourse.state() == State.SUCCEEDED;
        return new Payout(payee, providerNumber, request, createdAtMs, nowMs, paidNow ? nowMs : paidAtMs, newCourse);
    }
}
