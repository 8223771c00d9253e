package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.providers.channel.PeerBanks;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Gives every account a job for each business day, once its bills are due. Days are planned from where planning last
 * stopped, so downtime needs no recovery of its own, and each is retried apart from the others.
 */
public final class BillSchedule {
    private static final String LIMIT_KEY = "bills";
    private static final String FETCH = "bill";
    private static final Job PLAN = Job.of(MerchantId.INSTALLATION, "bill-plan", "bill-plan", "all");

    private static final Duration PLAN_PAUSE = Duration.ofMinutes(5);
    private static final Duration FIRST_PAUSE = Duration.ofMinutes(5);
    private static final Duration LONGEST_PAUSE = Duration.ofHours(6);
    private static final Duration LONGEST_IMPORT = Duration.ofMinutes(15);
    private static final int TRIES_BEFORE_ALERT = 5;
    private static final int TRIES = 120;
    /** As far back as WeChat Pay serves bills. */
    private static final int CATCH_UP_DAYS = 90;

    private static final int ACCOUNTS_PER_COMMIT = 50;

    /** {@code moveOn} notes that the account's days are planned. */
    private record Unplanned(ProviderAccount account, LocalDate from, Consumer<Change> moveOn) {}

    private record Planned(MerchantId merchant, long channel, LocalDate until) {}

    private static final Bulk<Planned> MOVE_ON = Bulk.of(Planned.class)
            .bigint("merchant_id", Planned::merchant)
            .bigint("id", Planned::channel)
            .with("until", "date", Planned::until)
            .sql(
                    "UPDATE channel c SET next_bill_date = r.until FROM :rows WHERE c.merchant_id = r.merchant_id AND c.id = r.id");

    private final Semaphore fetches = new Semaphore(2, true);
    private final Reconciliation reconciliation;
    private final PeerBanks peerBanks;
    private final Database database;
    private final Commits commits;
    private final JobQueue jobs;
    private final InstantSource clock;

    public BillSchedule(
            Reconciliation reconciliation,
            PeerBanks peerBanks,
            Database database,
            Commits commits,
            JobQueue jobs,
            InstantSource clock) {
        this.reconciliation = reconciliation;
        this.peerBanks = peerBanks;
        this.database = database;
        this.commits = commits;
        this.jobs = jobs;
        this.clock = clock;
        jobs.handle("bill-plan", _ -> {
            plan(clock.instant());
            jobs.postpone(PLAN, PLAN_PAUSE);
        });
        jobs.handle(FETCH, this::fetchInTurn);
    }

    /** Plans at once, and from then on every few minutes on whichever node is free. */
    public void start() {
        jobs.postpone(PLAN, Duration.ZERO);
    }

    private void plan(Instant now) {
        LocalDate until = ProviderAccount.lastBilledDay(now).plusDays(1);
        database
                .snapshot(handle -> Stream.concat(channels(handle, until), peers(handle, until))
                        .toList())
                .stream()
                .gather(Gatherers.windowFixed(ACCOUNTS_PER_COMMIT))
                .forEach(accounts -> plan(accounts, until));
    }

    private static Stream<Unplanned> channels(Handle handle, LocalDate until) {
        return handle
                .select("""
                        SELECT id, merchant_id, provider, payee, next_bill_date FROM channel
                        WHERE next_bill_date < ? ORDER BY merchant_id, provider, payee""", until)
                .map(Row.mapper(row -> {
                    var planned = new Planned(row.merchant(), row.number("id"), until);
                    return new Unplanned(
                            new ProviderAccount(
                                    row.merchant(), Provider.named(row.text("provider")), row.text("payee")),
                            row.date("next_bill_date"),
                            change -> change.add(MOVE_ON, planned));
                }))
                .list()
                .stream();
    }

    private Stream<Unplanned> peers(Handle handle, LocalDate until) {
        return peerBanks.unplanned(handle, until).stream()
                .map(peer -> new Unplanned(
                        new ProviderAccount(peer.merchant(), peerBanks.provider(), peer.peerNo()),
                        peer.from(),
                        change -> peerBanks.planned(change, peer, until)));
    }

    private void plan(List<Unplanned> accounts, LocalDate until) {
        LocalDate oldest = until.minusDays(CATCH_UP_DAYS);
        var change = new Change();
        accounts.forEach(each -> each.moveOn().accept(change));
        accounts.stream()
                .flatMap(each -> Collections.max(List.of(each.from(), oldest))
                        .datesUntil(until)
                        .map(date -> job(each.account(), date, 1)))
                .distinct()
                .forEach(job -> jobs.schedule(change, job, Duration.ofMillis(1)));
        commits.commit(change);
    }

    /** A job that gets no turn within half its lease is left to fall due again. Peers' statements have turns of their own. */
    private void fetchInTurn(Job job) {
        if (Provider.named(job.argument(0)).isPeerBank()) {
            fetch(job);
            return;
        }
        try {
            if (fetches.tryAcquire(JobQueue.LEASE.toMillis() / 2, TimeUnit.MILLISECONDS)) {
                try {
                    fetch(job);
                } finally {
                    fetches.release();
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void fetch(Job job) {
        var account = new ProviderAccount(job.merchant(), Provider.named(job.argument(0)), job.argument(1));
        LocalDate date = LocalDate.parse(job.argument(2));
        int tries = Integer.parseInt(job.argument(3));
        jobs.postpone(job, LONGEST_IMPORT);
        Optional<Reconciliation.Outstanding> outstanding = reconciliation.fetchAndReconcile(account, date, _ -> {});
        var change = new Change();
        jobs.finish(change, job);
        if (outstanding.isPresent() && tries < TRIES) {
            Duration pause = FIRST_PAUSE.multipliedBy(1L << Math.min(tries - 1, 10));
            jobs.schedule(change, job(account, date, tries + 1), Collections.min(List.of(pause, LONGEST_PAUSE)));
        }
        if (outstanding.isPresent() && tries == TRIES_BEFORE_ALERT) {
            String subject = account.provider().name() + "/" + account.payee() + "/" + date;
            Alerts.raise(
                    change,
                    new Alert(
                            job.merchant(),
                            Alert.Kind.BILL_MISSING,
                            subject,
                            outstanding.get().reason(),
                            clock.instant()));
        }
        commits.commit(change);
    }

    private static Job job(ProviderAccount account, LocalDate date, int tries) {
        // A merchant chooses its peers, so slow ones must hold up only its own.
        String limitKey = account.provider().isPeerBank() ? LIMIT_KEY + "/" + account.merchant() : LIMIT_KEY;
        return Job.of(account.merchant(), limitKey, FETCH, account.provider().name(), account.payee(), date, tries);
    }
}
