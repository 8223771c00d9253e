package dev.payonce.gateway.infra.job;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.DatabaseClock;
import dev.payonce.gateway.infra.database.DatabaseFailure;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.limit.Requester;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs each job when it is due, at least once, on whichever node claims it. A claim only moves the job's due time one
 * lease ahead on the database's clock, so the job of a node that died simply falls due again. A handler ends by
 * committing {@link #schedule} or {@link #finish} with its result.
 */
public final class JobQueue implements AutoCloseable {
    /** Longer than any one call to the outside may take. */
    public static final Duration LEASE = Duration.ofSeconds(15);

    private static final Logger LOG = LoggerFactory.getLogger(JobQueue.class);

    /** A burst waits in memory for this long, which leaves a call the rest of its lease. Then it waits in the table. */
    private static final Duration LONGEST_QUEUED = Duration.ofSeconds(1);

    private record Due(Job job, Duration delay) {}

    private static final Bulk.Columns<Due> KEY = Bulk.of(Due.class)
            .bigint("merchant_id", due -> due.job().merchant())
            .text("subject", due -> due.job().subject());
    private static final Bulk.Columns<Due> TIMED = KEY.with("delay", "interval", Due::delay)
            .text("lane", due -> due.job().limitKey());
    private static final Bulk<Due> INSERT = TIMED.sql("""
            INSERT INTO due_work (merchant_id, subject, lane, due_at)
            SELECT merchant_id, subject, lane, business_now() + delay FROM :rows RETURNING merchant_id""");
    // A job that ran twice can be scheduled twice in one batch, and is then due at the earlier time.
    private static final Bulk<Due> SCHEDULE = TIMED.sql("""
            INSERT INTO due_work (merchant_id, subject, lane, due_at)
            SELECT DISTINCT ON (merchant_id, subject) merchant_id, subject, lane, business_now() + delay FROM :rows
            ORDER BY merchant_id, subject, delay
            ON CONFLICT (merchant_id, subject) DO UPDATE SET lane = excluded.lane, due_at = excluded.due_at, waiting = false""");
    private static final Bulk<Due> FINISH =
            KEY.sql("DELETE FROM due_work w USING :rows WHERE w.merchant_id = r.merchant_id AND w.subject = r.subject");
    private static final Bulk<Due> SET_ASIDE = KEY.sql("""
            UPDATE due_work w SET due_at = business_now(), waiting = true FROM :rows
            WHERE w.merchant_id = r.merchant_id AND w.subject = r.subject""");

    private final Map<String, Consumer<Job>> handlers = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final PerKeyLimit limit = new PerKeyLimit();
    private final Poller poller;
    private final Commits commits;
    private volatile boolean closed;

    public JobQueue(Database database, Commits commits, DatabaseClock clock) {
        this.commits = commits;
        poller = new Poller(
                database,
                commits,
                clock,
                limit,
                job -> runWithinLimit(job, () -> handler(job).accept(job)));
        clock.onMove(poller::wake);
    }

    public void handle(String kind, Consumer<Job> handler) {
        handlers.put(kind, handler);
    }

    /** Starts claiming jobs, once every kind has its handler. */
    public void start() {
        poller.start();
    }

    /** Whether this node has no job that it has claimed and not yet ended. A job may end with a delayed commit. */
    public boolean isIdle() {
        return limit.isIdle() && commits.isCaughtUp();
    }

    /** Adds the job to the change, replacing its earlier due time if it had one. */
    public void schedule(Change change, Job job, Duration delay) {
        if (delay.isPositive()) {
            change.add(SCHEDULE, new Due(job, delay));
        } else {
            scheduleNow(change, job, () -> handler(job).accept(job));
        }
    }

    /** Stores the job already claimed by this node, which runs {@code firstTry} straight after the commit. */
    public void scheduleNow(Change change, Job job, Runnable firstTry) {
        change.add(SCHEDULE, new Due(job, LEASE)).afterCommit(() -> {
            if (!closed && limit.tryQueue(new PerKeyLimit.Queued(job, firstTry, System.nanoTime()))) {
                admit(job.limitKey());
            } else {
                setAside(job);
            }
        });
    }

    private void admit(String limitKey) {
        for (var next = limit.admit(limitKey); next.isPresent(); next = limit.admit(limitKey)) {
            PerKeyLimit.Queued queued = next.get();
            Duration waited = Duration.ofNanos(System.nanoTime() - queued.sinceNanos());
            if (!closed && waited.compareTo(LONGEST_QUEUED) < 0) {
                runWithinLimit(queued.job(), queued.task());
                continue;
            }
            limit.leave(limitKey);
            // Once its lease is nearly over, the job may be another node's.
            if (waited.plus(LONGEST_QUEUED).compareTo(LEASE) < 0) {
                setAside(queued.job());
            }
        }
    }

    private void setAside(Job job) {
        var _ = commits.submit(new Change().add(SET_ASIDE, new Due(job, Duration.ZERO)));
    }

    /** Moves the job's due time at once. A handler that may outlast its lease starts with this. */
    public void postpone(Job job, Duration delay) {
        commits.commit(new Change().add(SCHEDULE, new Due(job, delay)));
    }

    /** Stores a new job in the caller's own transaction, already claimed: the caller runs it after the commit. */
    public static void scheduleClaimed(Handle handle, Job job) {
        schedule(handle, job, LEASE);
    }

    /** Stores a new job in the caller's own transaction. */
    public static void schedule(Handle handle, Job job, Duration delay) {
        handle.execute(
                "INSERT INTO due_work (merchant_id, subject, lane, due_at) VALUES (?, ?, ?, clock_timestamp() + clock_offset() + clock_correction() + ?::interval)",
                job.merchant().value(),
                job.subject(),
                job.limitKey(),
                delay.toString());
    }

    /** Stores new jobs in the caller's own transaction. The first is due at once, and the rest one by one. */
    public static void scheduleInTurn(Handle handle, List<Job> jobs, Duration apart) {
        List<Due> turns = IntStream.range(0, jobs.size())
                .mapToObj(turn -> new Due(jobs.get(turn), apart.multipliedBy(turn)))
                .toList();
        INSERT.query(handle, turns, Row::merchant);
    }

    public void finish(Change change, Job job) {
        change.add(FINISH, new Due(job, Duration.ZERO));
    }

    /** Ends a job that has nothing else to commit. */
    public void finish(Job job) {
        commits.commit(new Change().add(FINISH, new Due(job, Duration.ZERO)));
    }

    /** Runs a task that a shutdown waits for. Whatever it does must also be covered by a job. */
    public void background(String name, Runnable task) {
        try {
            threads.execute(() -> {
                try {
                    task.run();
                } catch (DatabaseFailure | Refusal e) {
                    LOG.warn("{} will be taken up again: {}", name, e.getMessage());
                } catch (RuntimeException e) {
                    LOG.error("{} failed, and will be taken up again", name, e);
                }
            });
        } catch (RejectedExecutionException _) {
            LOG.info("{} is left for the next start, or for another node", name);
        }
    }

    private Consumer<Job> handler(Job job) {
        return requireNonNull(handlers.get(job.kind()), job.kind());
    }

    private void runWithinLimit(Job job, Runnable task) {
        background(job.subject(), () -> {
            Requester.background(job.merchant()).makeCurrent();
            try {
                task.run();
            } finally {
                if (limit.leave(job.limitKey())) {
                    poller.wake();
                }
                admit(job.limitKey());
            }
        });
    }

    /** Claims no more, and gives the calls that are out a few seconds to come back. The rest fall due again. */
    @Override
    public void close() {
        closed = true;
        poller.close();
        threads.shutdown();
        try {
            if (!threads.awaitTermination(3, TimeUnit.SECONDS)) {
                threads.shutdownNow();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
