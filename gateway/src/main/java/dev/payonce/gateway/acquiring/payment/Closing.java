package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.core.instruction.Evidence;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionOwner.Pending;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.database.Watchers.Watch;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.job.JobQueue;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** Ends payments that are no longer wanted. An open attempt is stopped at the provider first, and may win the race. */
public final class Closing {
    private static final String EXPIRY = "expiry";

    private final PaymentTable table;
    private final PaymentBook book;
    private final PaymentWatchers watches;
    private final Lifecycle<Payment> lifecycle;
    private final JobQueue jobs;
    private final Commits commits;
    private final InstantSource clock;

    public Closing(
            PaymentTable table,
            PaymentBook book,
            PaymentWatchers watches,
            Lifecycle<Payment> lifecycle,
            JobQueue jobs,
            Commits commits,
            InstantSource clock) {
        this.table = table;
        this.book = book;
        this.watches = watches;
        this.lifecycle = lifecycle;
        this.jobs = jobs;
        this.commits = commits;
        this.clock = clock;
        jobs.handle(EXPIRY, this::expire);
    }

    /** Closes the order. It is still {@code accepted} if the provider has not confirmed within the budget. */
    public Payment close(PaymentId id, TimeBudget budget) {
        try (Watch<Payment> watch = watches.open(id)) {
            Payment payment =
                    watch.until(requestClose(id), latest -> latest.status() != Status.ACCEPTED, budget.left());
            if (payment.status() == Status.PAID) {
                throw Admission.ALREADY_PAID.refuse("This order is paid. Refund it instead.");
            }
            return payment;
        }
    }

    /** Stops the open attempt and leaves the order open, so that the payer can turn to another way once it is over. */
    public Payment withdraw(Payment known, TimeBudget budget) {
        try (Watch<Payment> watch = watches.open(known.id())) {
            Payment payment = known.openAttempt()
                    .map(attempt -> stop(known, attempt, Evidence.Source.PAYER))
                    .orElse(known);
            return watch.until(payment, latest -> latest.openAttempt().isEmpty(), budget.left());
        }
    }

    private Payment requestClose(PaymentId id) {
        return OptimisticRetry.untilWon(() -> {
            Payment payment = table.get(id);
            Instruction attempt = payment.openAttempt().orElse(null);
            if (attempt != null && (attempt.state() == State.OPEN || !payment.closing())) {
                stop(payment, attempt, Evidence.Source.MERCHANT);
                return Optional.empty();
            }
            if (payment.closing() || payment.status() == Status.PAID || payment.status() == Status.CLOSED) {
                return Optional.of(payment);
            }
            Pending<Payment> pending = book.save(payment, payment.close(), List.of(), clock.instant());
            return commits.commit(pending.change(), pending.state());
        });
    }

    private Payment stop(Payment payment, Instruction attempt, Evidence.Source by) {
        return lifecycle.receive(payment, attempt.no(), Evidence.withdrawal(by, clock.instant()));
    }

    /** An attempt expires by itself. A checkout needs this, since it may have none. */
    void scheduleExpiry(Change change, Payment payment) {
        PaymentId id = payment.id();
        jobs.schedule(
                change,
                Job.of(id.merchant(), EXPIRY, EXPIRY, id.orderNo()),
                Duration.between(payment.times().acceptedAt(), payment.times().expiresAt()));
    }

    private void expire(Job job) {
        OptimisticRetry.untilWon(() -> {
            Payment payment = book.load(job.merchant(), job.argument(0));
            Change change = payment.status() == Status.ACCEPTED
                    ? book.save(payment, payment.close(), List.of(), clock.instant())
                            .change()
                    : new Change();
            jobs.finish(change, job);
            return Optional.of(change).filter(commits::commit);
        });
    }
}
