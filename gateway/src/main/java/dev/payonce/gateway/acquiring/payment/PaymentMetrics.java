package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.metrics.Count;
import dev.payonce.gateway.core.metrics.Metrics;
import dev.payonce.gateway.infra.database.Change;
import java.time.Instant;

/** Counts payments and how they end, as each change is committed. */
public record PaymentMetrics(Metrics metrics) implements PaymentExtension {
    @Override
    public void follow(Change change, Payment before, Payment after, Instant now) {
        if (before.version() == 0 || after.attempts().size() > before.attempts().size()) {
            count(change, after, Count.RECORDED);
        }
        if (after.status() != before.status()) {
            switch (after.status()) {
                case PAID -> count(change, after, Count.PAID);
                case FAILED -> count(change, after, wasUnsent(after) ? Count.UNSENT : Count.FAILED);
                case CLOSED -> count(change, after, Count.CLOSED);
                case ACCEPTED -> {}
            }
        }
    }

    private static boolean wasUnsent(Payment failed) {
        return !failed.attempts().isEmpty()
                && Outcome.NotSent.TOO_LATE.equals(
                        failed.attempts().getLast().progress().reason());
    }

    private void count(Change change, Payment payment, Count what) {
        change.afterCommit(() -> metrics.count(payment.id().merchant(), what));
    }
}
