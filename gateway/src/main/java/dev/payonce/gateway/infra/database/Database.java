package dev.payonce.gateway.infra.database;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.payonce.gateway.infra.limit.ConcurrencyLimit;
import dev.payonce.gateway.infra.limit.Deadline;
import dev.payonce.gateway.infra.limit.HeavyWork;
import dev.payonce.gateway.infra.limit.Requester;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.ColonPrefixSqlParser;
import org.jdbi.v3.core.statement.SqlParser;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** The migrated database, behind a pool whose every statement is durable and bounded in time. */
public final class Database implements AutoCloseable {
    /** Below the wait for a provider, which is below the request's budget. */
    public static final Duration STATEMENT_LIMIT = Duration.ofSeconds(1);

    /** How long a batch waits for a lock, before {@link Isolation} finds out whose it is. */
    static final Duration SHARED_LOCK_WAIT = Duration.ofMillis(100);

    private static final int OTHERS = 6;
    private static final int APART = 4;

    /** The name on every release's connections, by which an upgrade knows that the database is in use. */
    static final String APPLICATION = "payonce";

    // A primary that has recovered from a crash shows commits that its standby never got, and a failover would lose
    // them after they had been told to a caller. So a new connection first commits a record that changes nothing, and
    // thereby waits until the standby has all that came before.
    private static final String AWAIT_STANDBY = """
            ; SELECT pg_logical_emit_message(true, 'payonce', '')
            WHERE current_setting('synchronous_standby_names') <> '' AND NOT pg_is_in_recovery()""";

    // Pooled statements all go by key. Their plans are made once and kept, so they must not depend on how small a
    // table happened to be at that moment.
    private static final String SESSION = """
            SET statement_timeout = %d; SET idle_in_transaction_session_timeout = 5000;
            SET plan_cache_mode = force_generic_plan; SET jit = off; SET enable_seqscan = off;
            SET enable_bitmapscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
            SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
            """.formatted(STATEMENT_LIMIT.toMillis());

    // The server notices a caller that has died, and so gives up its locks, even in the middle of a statement.
    // A merchant that the statistics have not seen is guessed to have one row, which must not be looped over.
    private static final String LONG_SESSION = """
            SET statement_timeout = '30min'; SET idle_in_transaction_session_timeout = '30min'; SET jit = off;
            SET client_connection_check_interval = '2s'; SET work_mem = '64MB'; SET default_statistics_target = 10;
            SET enable_material = off;
            SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
            """;

    private static final Duration KEPT_FOR = Duration.ofSeconds(10);

    /** It remembers the statements that it has parsed, for every pool. */
    private static final SqlParser PARSER = new ColonPrefixSqlParser();

    private final ConcurrencyLimit longJobs = new ConcurrencyLimit("long jobs", 4, 2, 32, Duration.ofMinutes(1));
    private final ConcurrencyLimit keptJobs = new ConcurrencyLimit("settlements", 5, Duration.ofMinutes(1));
    private final ConcurrencyLimit statements =
            new ConcurrencyLimit("statements", OTHERS, OTHERS, 16_384, Duration.ofSeconds(5));
    private final ConcurrencyLimit batchesApart = new ConcurrencyLimit("batches", APART, Duration.ofSeconds(2));
    private final StallDetector silence = new StallDetector();
    private final Queue<Batcher<?, ?>> running = new ConcurrentLinkedQueue<>();
    private final PGSimpleDataSource server;
    // Each batcher uses one connection at a time. They have a pool to themselves, so no burst of lists can starve them.
    private final HikariDataSource batchers;
    private final HikariDataSource others;
    private final HikariDataSource kept;
    // A Jdbi remembers the templates that it has read, so none is made for one call.
    private final Jdbi unpooledJdbi;
    private final Jdbi keptJdbi;
    private final Jdbi jdbi;
    private final Jdbi batchersJdbi;
    private final Batcher<Reads.Question<?>, Boolean> reads;
    private final CitusWorkers citusWorkers;
    // Added to every session's settings.
    private final String placement;
    // What every session that can write does last, before it is used.
    private final String checks;

    private Database(PGSimpleDataSource server, String jdbcUrl, String placement) {
        this.server = server;
        this.placement = placement;
        unpooledJdbi = Jdbi.create(server).setSqlParser(PARSER);
        checks = run(unpooledJdbi, KeyFence::session) + AWAIT_STANDBY;
        batchers = pool(jdbcUrl, "batchers", 8 + APART, STATEMENT_LIMIT, SHARED_LOCK_WAIT);
        others = pool(jdbcUrl, "others", OTHERS, Duration.ofSeconds(5), Duration.ofMillis(400));
        HikariConfig keeping = config(server, "kept", 14, Duration.ofSeconds(5), LONG_SESSION + placement + checks);
        keeping.setMinimumIdle(0);
        keeping.setIdleTimeout(KEPT_FOR.toMillis());
        kept = new HikariDataSource(keeping);
        keptJdbi = Jdbi.create(kept).setSqlParser(PARSER);
        jdbi = Jdbi.create(others).setSqlParser(PARSER);
        batchersJdbi = Jdbi.create(batchers).setSqlParser(PARSER);
        citusWorkers = new CitusWorkers(this, !placement.isEmpty());
        reads = batcher("reads", Duration.ZERO, calls -> Reads.answer(this, calls));
    }

    private HikariDataSource pool(String jdbcUrl, String name, int size, Duration wait, Duration lockWait) {
        PGSimpleDataSource source = dataSource(jdbcUrl);
        source.setSocketTimeout(10);
        String session = SESSION + "; SET lock_timeout = " + lockWait.toMillis();
        return new HikariDataSource(config(source, name, size, wait, session + placement + checks));
    }

    private static HikariConfig config(
            PGSimpleDataSource source, String name, int size, Duration wait, String session) {
        var config = new HikariConfig();
        config.setPoolName(name);
        config.setDataSource(source);
        config.setMaximumPoolSize(size);
        config.setMinimumIdle(size / 6);
        config.setConnectionTimeout(wait.toMillis());
        config.setValidationTimeout(500);
        config.setInitializationFailTimeout(-1);
        config.setConnectionInitSql(session);
        return config;
    }

    /** Connects, brings the schema up to date and, on Citus, distributes it. Any number of nodes may do so at once. */
    public static Database open(String jdbcUrl) {
        requireDurable(whileStarting(jdbcUrl));
        Schema.of(jdbcUrl).migrate();
        PGSimpleDataSource server = dataSource(jdbcUrl);
        return new Database(server, jdbcUrl, run(Jdbi.create(server), Database::place));
    }

    private static String place(Handle handle) {
        if (!Citus.isInstalled(handle)) {
            return "";
        }
        Citus.requireDurableWorkers(handle);
        Citus.distribute(handle);
        return ";" + Citus.SESSION;
    }

    static PGSimpleDataSource dataSource(String jdbcUrl) {
        var source = new PGSimpleDataSource();
        try {
            source.setUrl(jdbcUrl);
        } catch (IllegalArgumentException _) {
            // The driver's own message quotes the URL, password and all.
            throw Refusal.invalid("database", "is not a PostgreSQL URL");
        }
        source.setApplicationName(APPLICATION);
        source.setLogServerErrorDetail(false);
        return source;
    }

    /** For a process that has yet to migrate, which another one's upgrade must not take for a running node. */
    static PGSimpleDataSource whileStarting(String jdbcUrl) {
        PGSimpleDataSource source = dataSource(jdbcUrl);
        source.setApplicationName(APPLICATION + " starting");
        return source;
    }

    private static void requireDurable(PGSimpleDataSource server) {
        try (Connection connection = server.getConnection();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("""
                        SELECT current_setting('fsync') = 'on' AND current_setting('server_encoding') = 'UTF8'
                           AND current_setting('server_version_num')::int >= 150000
                        """)) {
            if (!row.next() || !row.getBoolean(1)) {
                throw Refusal.invalid("database", "must be PostgreSQL 15 or newer, in UTF8, with fsync on");
            }
        } catch (SQLException e) {
            throw new DatabaseFailure(e);
        }
    }

    /**
     * Runs short statements that are off the payment path, with tenants taking turns. During a request they run on a thread of their own, so that
     * the request can stop waiting at its {@link Deadline}.
     */
    public <T extends @Nullable Object> T with(HandleCallback<T, RuntimeException> work) {
        Object tenant = Requester.current().tenant();
        Supplier<T> inTurn = () -> statements.take(tenant, () -> run(jdbi, work), Database::noConnection);
        if (Deadline.current().isEmpty()) {
            return inTurn.get();
        }
        silence.asked();
        var result = new CompletableFuture<T>();
        Thread worker = Thread.startVirtualThread(() -> result.completeAsync(inTurn, Runnable::run));
        try {
            return silence.await(result, worker);
        } finally {
            if (StallDetector.wasAnswered(result)) {
                silence.answered();
            }
        }
    }

    private static DatabaseFailure noConnection() {
        return new DatabaseFailure("no connection came free in time");
    }

    /** One query, which runs {@link #with} a pooled connection. */
    public Select select(String sql, @Nullable Object... values) {
        return new Select(this::withHandle, sql, values);
    }

    private <T> T withHandle(Function<Handle, T> work) {
        return with(work::apply);
    }

    /** Runs one statement {@link #with} a pooled connection, and counts the rows that it changed. */
    public int execute(String sql, @Nullable Object... values) {
        return with(handle -> handle.execute(sql, Select.bindable(values)));
    }

    /** As {@link #with}, for a single background thread that no burst of requests may hold up. */
    public <T> T ahead(HandleCallback<T, RuntimeException> work) {
        return run(batchersJdbi, work);
    }

    private static <T extends @Nullable Object> T run(Jdbi jdbi, HandleCallback<T, RuntimeException> work) {
        try {
            return jdbi.withHandle(work);
        } catch (JdbiException e) {
            throw DatabaseFailure.of(e);
        }
    }

    /** Runs reads of any length over one consistent snapshot, on a connection of their own. */
    public <T> T snapshot(HandleCallback<T, RuntimeException> work) {
        return unpooledJdbi.inTransaction(handle -> {
            handle.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY" + placement);
            return work.withHandle(handle);
        });
    }

    /** A {@link #snapshot} for reads that are quick, and so must not be compiled, whatever the planner fears of them. */
    public <T> T glance(HandleCallback<T, RuntimeException> work) {
        try {
            return snapshot(handle -> {
                handle.execute("SET jit = off; SET max_parallel_workers_per_gather = 0; SET statement_timeout = '30s'");
                return work.withHandle(handle);
            });
        } catch (JdbiException e) {
            throw DatabaseFailure.of(e);
        }
    }

    /**
     * Runs bulk work in one durable transaction, on a connection of its own that takes its temporary tables with it.
     * A node runs only a few at once, with tenants taking turns. A caller that gets no turn is shed.
     */
    public <T, X extends Exception> T longTransaction(HandleCallback<T, X> work) throws X {
        return longSession(handle -> handle.inTransaction(work));
    }

    /** As {@link #longTransaction}, but each statement commits by itself. */
    public <T, X extends Exception> T longSession(HandleCallback<T, X> work) throws X {
        return longJobs.<T, X>take(() -> HeavyWork.<T, X>run(() -> {
            try (Handle handle = unpooledJdbi.open()) {
                handle.execute(LONG_SESSION + placement + checks);
                return work.withHandle(handle);
            } catch (JdbiException e) {
                throw DatabaseFailure.of(e);
            }
        }));
    }

    /**
     * As {@link #longSession}, for work that comes in thousands: a new connection and its plans cost more than settling
     * a small merchant does. The connection is used again, so the work must leave no lock, setting or table behind.
     */
    public <T> T keptSession(HandleCallback<T, RuntimeException> work) {
        return keptJobs.take(() -> run(keptJdbi, work));
    }

    /** As {@link #snapshot}, on the connections of {@link #keptSession}. */
    public <T> T keptSnapshot(HandleCallback<T, RuntimeException> work) {
        return run(
                keptJdbi,
                session -> session.inTransaction(handle -> {
                    handle.execute(
                            "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL statement_timeout = '5min'");
                    return work.withHandle(handle);
                }));
    }

    public CitusWorkers citusWorkers() {
        return citusWorkers;
    }

    /** Starts a batcher, which stops with the database. */
    <I, O> Batcher<I, O> batcher(String name, Duration linger, Consumer<List<Call<I, O>>> server) {
        var batcher = new Batcher<>(name, linger, this, server);
        running.add(batcher);
        return batcher;
    }

    /** Runs a batch that was set apart. Those share a few connections of the batchers' pool. */
    void apart(Object owner, Runnable batch) {
        batchesApart.take(
                owner,
                () -> {
                    batch.run();
                    return true;
                },
                Database::noConnection);
    }

    Batcher<Reads.Question<?>, Boolean> reads() {
        return reads;
    }

    Connection pooled() throws SQLException {
        return batchers.getConnection();
    }

    Connection dedicated() throws SQLException {
        return server.getConnection();
    }

    @Override
    public void close() {
        running.forEach(Batcher::close);
        citusWorkers.close();
        batchers.close();
        others.close();
        kept.close();
    }
}
