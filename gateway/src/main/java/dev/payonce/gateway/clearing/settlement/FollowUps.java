package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.acquiring.payout.Payout;
import dev.payonce.gateway.acquiring.payout.PayoutId;
import dev.payonce.gateway.acquiring.payout.Payouts;
import dev.payonce.gateway.acquiring.payout.Settler;
import dev.payonce.gateway.clearing.settlement.Statement.Status;
import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.core.instruction.Route;
import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.channel.Channel;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does what a settlement's status calls for: starts its payout, or tells the merchant. Each new
 * status is committed with a job that leads here, and every step is safe to take twice.
 */
public final class FollowUps implements Settler {
    private static final Logger LOG = LoggerFactory.getLogger(FollowUps.class);
    private static final String JOB = "settlement-step";
    private static final Duration LONGEST_PAYOUT = Duration.ofMinutes(10);
    private static final Duration BUSY_PAUSE = Duration.ofSeconds(1);

    /** The merchant has been paid. */
    private static final EventType<Statement> SETTLED = new EventType<>("settlement.settled");

    /** The net is carried forward. */
    private static final EventType<Statement> CARRIED = new EventType<>("settlement.carried");

    /** The payout failed or bounced, and a later settlement will pay it. */
    private static final EventType<Statement> FAILED = new EventType<>("settlement.failed");

    /** A net in a foreign currency waits for the operator's remittance. */
    private static final EventType<Statement> PAYABLE = new EventType<>("settlement.payable");

    private record Move(
            MerchantId merchant,
            String id,
            Status status,
            @Nullable Instant settledAt) {}

    private static final Bulk.Columns<Move> MOVE = Bulk.of(Move.class)
            .bigint("merchant_id", Move::merchant)
            .text("id", Move::id)
            .text("status", Move::status)
            .time("settled_at", Move::settledAt);
    private static final String OF_ROWS = " FROM :rows WHERE s.merchant_id = r.merchant_id AND s.id = r.id";
    private static final String WON = " RETURNING s.merchant_id, s.id";

    // The table's check lets only one of these two commit, so a net is never both paid and carried forward.
    private static final Bulk<Move> PAYOUT_RECORDED =
            MOVE.sql("UPDATE settlement s SET payout_recorded = true" + OF_ROWS);
    private static final Bulk<Move> PAYOUT_REFUSED =
            MOVE.sql("UPDATE settlement s SET payout_refused = true, status = r.status" + OF_ROWS
                    + " AND s.status = 'paying' AND NOT s.payout_recorded" + WON);

    private static final Bulk<Move> SET_ASIDE =
            MOVE.sql("UPDATE settlement s SET status = r.status" + OF_ROWS + " AND s.status = 'paying'" + WON);
    private static final Bulk<Move> PAYOUT_ENDED =
            MOVE.sql("UPDATE settlement s SET status = r.status, settled_at = r.settled_at" + OF_ROWS);
    private static final Bulk<Move> ANNOUNCED = MOVE.sql("UPDATE settlement s SET announced = r.status" + OF_ROWS
            + " AND s.status = r.status AND s.announced IS DISTINCT FROM r.status" + WON);

    private final Database database;
    private final Statements statements;
    private final Agreements agreements;
    private final Balances balances;
    private final Payouts payouts;
    private final Webhooks webhooks;
    private final Commits commits;
    private final JobQueue jobs;
    private final InstantSource clock;

    public FollowUps(
            Database database,
            Agreements agreements,
            Balances balances,
            Payouts payouts,
            Webhooks webhooks,
            Commits commits,
            JobQueue jobs,
            InstantSource clock) {
        this.database = database;
        this.agreements = agreements;
        this.balances = balances;
        this.payouts = payouts;
        this.webhooks = webhooks;
        this.commits = commits;
        this.jobs = jobs;
        this.clock = clock;
        statements = new Statements(database);
        jobs.handle(JOB, job -> run(job, statements.get(job.merchant(), job.argument(0))));
        payouts.settledBy(this);
    }

    /** Each cause has a job of its own, so that the end of one cannot delete the next. */
    static Job job(MerchantId merchant, String id, String cause) {
        return Job.of(merchant, JOB, JOB, id, cause);
    }

    static Job firstJob(MerchantId merchant, Statement made) {
        return job(merchant, made.id(), "made");
    }

    @Override
    public boolean isMerchantsAlone(MerchantId merchant, Route route) {
        return agreements.holders().isMerchantsAlone(merchant, route);
    }

    @Override
    public Channel payingChannel(MerchantId paid, MerchantId through, Channel primary) {
        return agreements.holders().payingChannel(paid, through, primary);
    }

    @Override
    public void follow(Change change, Payout payout) {
        MerchantId merchant = payout.id().merchant();
        String id = payout.id().payoutNo();
        if (!id.startsWith(Statements.ID_PREFIX)) {
            return;
        }
        if (payout.status() == Payout.Status.SUCCEEDED) {
            move(change, PAYOUT_ENDED, new Move(merchant, id, Status.SETTLED, payout.succeededAt()));
        } else {
            move(change, PAYOUT_ENDED, new Move(merchant, id, Status.FAILED, null));
            alert(change, merchant, id, "Its payout has status " + Names.of(payout.status()) + ".");
        }
    }

    /**
     * Runs the first job of a settlement that was just made, and returns the settlement as it stands afterwards. A
     * failure is left to the job, so that it cannot cut short the payouts that were made with this one.
     */
    Statement start(MerchantId merchant, Statement made) {
        try {
            run(firstJob(merchant, made), made);
            return made.status() == Status.PAYING ? statements.get(merchant, made.id()) : made;
        } catch (RuntimeException e) {
            LOG.error("Settlement {} of merchant {} will be taken up again", made.id(), merchant, e);
            return made;
        }
    }

    private void run(Job job, Statement statement) {
        if (statement.status() != Status.PAYING) {
            if (!finish(job, announcement(job.merchant(), statement))) {
                finish(job, new Change());
            }
            return;
        }
        jobs.postpone(job, LONGEST_PAYOUT);
        if (pay(job.merchant(), statement)) {
            finish(job, new Change());
        } else {
            jobs.postpone(job, BUSY_PAUSE);
        }
    }

    /** False if the change lost its guard, which leaves the job too. */
    private boolean finish(Job job, Change change) {
        jobs.finish(change, job);
        return commits.commit(change);
    }

    /** False if it was shed or lost a race, and must be tried again. */
    private boolean pay(MerchantId merchant, Statement statement) {
        String id = statement.id();
        try {
            if (statement.arrangement() == Arrangement.REMITTED) {
                return setAside(merchant, statement);
            }
            SettlementTerms.Destination to = database.with(handle -> agreements.destination(handle, merchant));
            payouts.payFromBalance(
                    to.payout(new PayoutId(merchant, id), Money.fen(statement.net()), "结算 " + statement.date()),
                    new MerchantId(to.through()),
                    change -> balances.payOut(
                            change.add(PAYOUT_RECORDED, new Move(merchant, id, Status.PAYING, null)),
                            merchant,
                            statement));
        } catch (Refusal refusal) {
            if (refusal.kind() == Refusal.Kind.SHED) {
                return false;
            }
            // Refunds that no bill has shown yet can leave less than the net. A later settlement sets them against it.
            boolean refundedSince = refusal.code().equals(SettlementProblems.EXCEEDS_BALANCE.code());
            var refused = new Move(merchant, id, refundedSince ? Status.CARRIED : Status.FAILED, null);
            Change change = Change.guardedBy(PAYOUT_REFUSED, refused);
            followUp(change, refused);
            alert(change, merchant, id, "Its payout could not be made: " + refusal.getMessage());
            commits.commit(change);
        }
        return true;
    }

    /** The operator may send a payable net at any moment, so from now on it pays for no refund. */
    private boolean setAside(MerchantId merchant, Statement statement) {
        var payable = new Move(merchant, statement.id(), Status.PAYABLE, null);
        Change change = Change.guardedBy(SET_ASIDE, payable);
        balances.payOut(change, merchant, statement);
        followUp(change, payable);
        return commits.commit(change);
    }

    private Change announcement(MerchantId merchant, Statement statement) {
        Change change = Change.guardedBy(ANNOUNCED, new Move(merchant, statement.id(), statement.status(), null));
        EventType<Statement> type = switch (statement.status()) {
            case SETTLED -> SETTLED;
            case CARRIED -> CARRIED;
            case FAILED -> FAILED;
            case PAYABLE -> PAYABLE;
            case PAYING -> throw new IllegalArgumentException("A settlement that is being paid has no event");
        };
        webhooks.emit(change, type.of(merchant, "settlement#" + statement.id(), clock.instant(), statement));
        return change;
    }

    private void move(Change change, Bulk<Move> statement, Move move) {
        followUp(change.add(statement, move), move);
    }

    private void followUp(Change change, Move move) {
        jobs.schedule(change, job(move.merchant(), move.id(), Names.of(move.status())), Duration.ZERO);
    }

    private void alert(Change change, MerchantId merchant, String id, String cause) {
        String detail = cause + " The next settlement will pay it.";
        Alerts.raise(change, new Alert(merchant, Alert.Kind.SETTLEMENT_FAILED, id, detail, clock.instant()));
    }
}
