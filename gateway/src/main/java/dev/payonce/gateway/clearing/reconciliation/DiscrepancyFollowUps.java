package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jdbi.v3.core.Handle;

/**
 * Follows a bill's discrepancies while their instructions are still being asked about, heals those that the answers
 * explain, and then alerts a person to the rest. Whatever takes longer is healed with a later bill.
 */
public final class DiscrepancyFollowUps {
    private static final String JOB = "review";
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final int ROUNDS_BEFORE_ALERT = 7;
    private static final int ROUNDS = 17;

    /** Of the unresolved discrepancies, {@code open} need a person and {@code moving} are still being asked about. */
    record Left(long unresolved, long open, long moving) {}

    private final Database database;
    private final Commits commits;
    private final JobQueue jobs;
    private final InstantSource clock;

    public DiscrepancyFollowUps(Database database, Commits commits, JobQueue jobs, InstantSource clock) {
        this.database = database;
        this.commits = commits;
        this.jobs = jobs;
        this.clock = clock;
        jobs.handle(JOB, this::review);
    }

    /** The job is committed before the import is, so no crash can lose it. It waits for the import's lock. */
    void follow(Handle handle, MerchantId merchant, long bill) {
        if (left(handle, merchant, bill).unresolved() > 0) {
            var change = new Change();
            schedule(change, merchant, bill, 0);
            commits.commit(change);
        }
    }

    private void review(Job job) {
        long bill = Long.parseLong(job.argument(0));
        int round = Integer.parseInt(job.argument(1));
        Left left = database.longTransaction(handle -> heal(handle, job.merchant(), bill, clock.instant()));
        var change = new Change();
        jobs.finish(change, job);
        if (left.moving() > 0 && round < ROUNDS) {
            schedule(change, job.merchant(), bill, round + 1);
        }
        if (left.open() > 0 && (left.moving() == 0 || round >= ROUNDS_BEFORE_ALERT)) {
            String detail = "Discrepancies that need a person: " + left.open();
            Alerts.raise(
                    change,
                    new Alert(job.merchant(), Alert.Kind.BILL_DIFFERS, "bill/" + bill, detail, clock.instant()));
        }
        commits.commit(change);
    }

    /** What is moving is read before healing, so that an answer which comes meanwhile is seen by this round or the next. */
    static Left heal(Handle handle, MerchantId merchant, long bill, Instant now) {
        Suspense.lockForSets(handle, merchant);
        long moving = left(handle, merchant, bill).moving();
        Suspense.heal(handle, merchant, now);
        Left after = left(handle, merchant, bill);
        return new Left(
                after.unresolved(), after.open(), Math.min(after.unresolved(), Math.max(moving, after.moving())));
    }

    private void schedule(Change change, MerchantId merchant, long bill, int round) {
        jobs.schedule(change, Job.of(merchant, JOB, JOB, bill, round), FIRST_PAUSE.multipliedBy(1L << round));
    }

    /** A bill answers for its own discrepancies, and for those in transit that the day before left to it. */
    private static Left left(Handle handle, MerchantId merchant, long bill) {
        return handle.createQuery("""
                        SELECT count(*) AS unresolved, count(*) FILTER (WHERE status = 'open') AS open, count(*) FILTER (WHERE kind = 'state' AND EXISTS (
                            SELECT FROM instruction i
                            WHERE i.merchant_id = d.merchant_id AND i.no = d.number AND i.next_step IS NOT NULL OFFSET 0)) AS moving
                        FROM discrepancy_status d
                        WHERE merchant_id = :merchant AND outcome IS NULL AND (bill_id = :bill OR in_transit AND bill_id IN (
                            SELECT earlier.id FROM bill own JOIN bill earlier USING (merchant_id, provider, payee, kind)
                            WHERE own.merchant_id = :merchant AND own.id = :bill AND earlier.date = own.date - 1))""")
                .bind("merchant", merchant.value())
                .bind("bill", bill)
                .map(Row.mapper(Row.into(Left.class)))
                .one();
    }
}
