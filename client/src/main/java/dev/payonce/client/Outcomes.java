package dev.payonce.client;

/** What each status proves. A status that the API gains does not compile until it has its place here. */
final class Outcomes {
    private Outcomes() {}

    static Outcome<Payment> of(Payment payment) {
        return switch (payment.status()) {
            case PAID -> new Succeeded<>(payment);
            case FAILED, CLOSED -> new Failed<>(payment);
            case ACCEPTED, UNRECOGNISED -> new Pending<>(payment);
        };
    }

    static Outcome<Refund> of(Refund refund) {
        return switch (refund.status()) {
            case SUCCEEDED -> new Succeeded<>(refund);
            case FAILED -> new Failed<>(refund);
            case ACCEPTED, UNRECOGNISED -> new Pending<>(refund);
        };
    }

    static Outcome<Payout> of(Payout payout) {
        return switch (payout.status()) {
            case SUCCEEDED -> new Succeeded<>(payout);
            case FAILED, RETURNED -> new Failed<>(payout);
            case ACCEPTED, UNRECOGNISED -> new Pending<>(payout);
        };
    }

    static Outcome<Transfer> of(Transfer transfer) {
        return switch (transfer.status()) {
            case SUCCEEDED -> new Succeeded<>(transfer);
            case FAILED -> new Failed<>(transfer);
            case ACCEPTED, UNRECOGNISED -> new Pending<>(transfer);
        };
    }
}
