package dev.payonce.gateway.infra.job;

import static dev.payonce.gateway.infra.database.DatabaseClock.OFFSET_MS;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.DatabaseClock;
import dev.payonce.gateway.infra.database.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds and claims the jobs that are due, at a cost that grows neither with a key's backlog nor with the jobs that are
 * over. A job whose key is at its limit is set aside, once, as {@code waiting}. Those are read by key, from the front.
 */
final class Poller implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
    private static final Duration IDLE_POLL = Duration.ofMillis(100);
    private static final Duration BUSY_POLL = Duration.ofMillis(5);
    private static final Duration FAILED_POLL = Duration.ofSeconds(1);
    private static final int DUE_PAGE = 256;
    private static final int WAITING_PAGE = PerKeyLimit.PER_KEY;
    private static final int WAITING_PAGES_A_ROUND = 16;

    private record Move(Job job, boolean claim) {}

    // One statement for both moves, so that nodes lock rows in one order. The subtraction keeps it on the primary key.
    // Citus allows no reading of the time inside a CASE.
    private static final Bulk<Move> MOVE = Bulk.of(Move.class)
            .bigint("merchant_id", move -> move.job().merchant())
            .text("subject", move -> move.job().subject())
            .with("claim", "boolean", Move::claim)
            .sql("""
                    UPDATE due_work w SET waiting = NOT claim,
                        due_at = least(business_now() + interval '%s', CASE WHEN claim THEN timestamptz 'infinity' ELSE due_at END)
                    FROM :rows
                    WHERE w.merchant_id = r.merchant_id AND w.subject = r.subject
                        AND w.due_at - business_now() <= interval '0' RETURNING w.merchant_id, w.subject""".formatted(JobQueue.LEASE));

    private static final String DUE = """
            SELECT merchant_id, subject, lane, %s FROM due_work
            WHERE <reachable> AND NOT waiting AND due_at <= business_now() AND due_at > business_now() - ?::interval
            ORDER BY due_at %s LIMIT %d""";
    private static final String OLDEST_DUE = DUE.formatted(OFFSET_MS, "ASC", DUE_PAGE);
    private static final String NEWEST_DUE = DUE.formatted(OFFSET_MS, "DESC", DUE_PAGE);
    private static final String WAITING = """
            SELECT merchant_id, subject, lane, %s FROM due_work WHERE <reachable> AND waiting AND lane > ?
            ORDER BY lane, due_at LIMIT %d""".formatted(OFFSET_MS, WAITING_PAGE);

    private final Thread thread = Thread.ofVirtual().name("job-poller").unstarted(this::poll);
    private final PollWindow window = new PollWindow(System.nanoTime());
    private final Database database;
    private final Commits commits;
    private final DatabaseClock clock;
    private final PerKeyLimit limit;
    private final Consumer<Job> runner;
    private String lastKey = "";
    private Duration clockOffset = Duration.ZERO;
    private boolean flooded;
    private boolean newestFirst;
    private volatile boolean closed;

    /** {@code runner} is given each claimed job, which already counts against its limit. It must not block. */
    Poller(Database database, Commits commits, DatabaseClock clock, PerKeyLimit limit, Consumer<Job> runner) {
        this.database = database;
        this.commits = commits;
        this.clock = clock;
        this.limit = limit;
        this.runner = runner;
    }

    void start() {
        thread.start();
    }

    void wake() {
        LockSupport.unpark(thread);
    }

    private void poll() {
        while (!closed) {
            Duration pause;
            try {
                pause = round() ? BUSY_POLL : IDLE_POLL;
            } catch (RuntimeException e) {
                LOG.warn("Cannot poll the job queue: {}", e.getMessage());
                pause = FAILED_POLL;
            }
            if (!flooded) {
                LockSupport.parkNanos(pause.toNanos());
            }
        }
    }

    /** Whether there was anything to claim or set aside. */
    boolean round() {
        // In a flood every other page is the newest, so that what falls due meanwhile does not wait for its end.
        newestFirst = flooded && !newestFirst;
        flooded = false;
        List<Job> waiting = waiting();
        long startNanos = System.nanoTime();
        Duration offset = clock.offset();
        if (!offset.equals(clockOffset)) {
            clockOffset = offset;
            window.widen(startNanos);
        }
        List<Job> due = read(
                newestFirst ? NEWEST_DUE : OLDEST_DUE, window.at(startNanos).toString());
        long readNanos = System.nanoTime();

        var moves = new IdentityHashMap<Move, CompletableFuture<Boolean>>();
        Stream.concat(
                        waiting.stream()
                                .filter(job -> limit.tryEnter(job.limitKey()))
                                .map(job -> new Move(job, true)),
                        due.stream().map(job -> new Move(job, limit.tryEnter(job.limitKey()))))
                .forEach(move -> moves.put(move, commits.submit(Change.guardedBy(MOVE, move))));
        moves.forEach(this::follow);

        boolean failed = moves.values().stream().anyMatch(CompletableFuture::isCompletedExceptionally);
        flooded = !failed && due.size() == DUE_PAGE;
        window.answered(startNanos, readNanos, !failed && !flooded);
        return !moves.isEmpty();
    }

    private void follow(Move move, CompletableFuture<Boolean> commit) {
        boolean won = commit.exceptionally(_ -> false).join();
        if (move.claim() && won) {
            runner.accept(move.job());
        } else if (move.claim()) {
            limit.leave(move.job().limitKey());
        }
    }

    /** The first waiting jobs of each key. With many such keys, a round goes on where the last one stopped. */
    private List<Job> waiting() {
        var fronts = new ArrayList<Job>();
        for (int pages = 0; pages < WAITING_PAGES_A_ROUND; pages++) {
            List<Job> page = read(WAITING, lastKey);
            if (page.size() < WAITING_PAGE) {
                fronts.addAll(page);
                lastKey = "";
                break;
            }
            // The last key may have been cut short. Unless it has the whole page, the next one starts with it.
            List<Job> whole = page.stream()
                    .takeWhile(job -> !job.limitKey().equals(page.getLast().limitKey()))
                    .toList();
            fronts.addAll(whole.isEmpty() ? page : whole);
            lastKey = fronts.getLast().limitKey();
        }
        return fronts;
    }

    private List<Job> read(String sql, String argument) {
        return database.ahead(handle -> handle.select(sql, argument)
                .define("reachable", database.citusWorkers().reachable())
                .map(Row.mapper(row -> {
                    // A handler must not tell an earlier time than the one at which its job fell due.
                    clock.follow(row.number("offset_ms"));
                    return new Job(row.merchant(), row.text("subject"), row.text("lane"));
                }))
                .list());
    }

    @Override
    public void close() {
        closed = true;
        wake();
    }
}
