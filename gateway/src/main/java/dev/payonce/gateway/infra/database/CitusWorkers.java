package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which of a Citus cluster's workers do not answer, and whose rows they hold. Plain PostgreSQL has no workers. */
public final class CitusWorkers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CitusWorkers.class);
    private static final Duration CHECK_EVERY = Duration.ofMillis(500);

    private static final String WORKERS = """
            SELECT groupid, nodename, nodeport FROM pg_dist_node WHERE groupid <> 0 AND isactive AND noderole = 'primary'""";

    // Every distributed table is placed as home is. Merchant 0 is the installation.
    private static final String PLACES = """
            SELECT m.id AS merchant_id, p.groupid FROM (SELECT 0::bigint AS id UNION SELECT id FROM merchant) m
            JOIN pg_dist_placement p ON p.shardid = get_shard_id_for_distribution_column('home', m.id)""";

    private record Worker(long groupid, String nodename, long nodeport) {}

    private record Place(MerchantId merchant, long groupid) {}

    /** The merchants are known only while a worker is away. */
    private record State(List<Worker> away, Set<String> cutOff, List<MerchantId> reachable) {
        static final State WELL = new State(List.of(), Set.of(), List.of());
    }

    private final Thread checker = Thread.ofVirtual().name("citus-workers").unstarted(this::keepChecking);
    private final Database database;
    private final boolean exist;
    private volatile State state = State.WELL;
    private volatile boolean closed;

    CitusWorkers(Database database, boolean exist) {
        this.database = database;
        this.exist = exist;
        if (exist) {
            checker.start();
        }
    }

    public boolean areAllUp() {
        return state.away().isEmpty();
    }

    /** Each as its host and port. */
    public List<String> away() {
        return state.away().stream()
                .map(worker -> worker.nodename() + ":" + worker.nodeport())
                .toList();
    }

    /** An SQL condition that keeps a query over all merchants off the workers that are away. */
    public String reachable() {
        State now = state;
        return now.away().isEmpty()
                ? "true"
                : now.reachable().stream()
                        .map(MerchantId::toString)
                        .collect(Collectors.joining(",", "merchant_id = ANY ('{", "}'::bigint[])"));
    }

    /** Fails at once, so that no connection is held while a dead worker is waited for. */
    void requireUp(String merchant) {
        if (state.cutOff().contains(merchant)) {
            throw new DatabaseFailure("the worker that holds merchant " + merchant + " does not answer");
        }
    }

    private void keepChecking() {
        while (!closed) {
            checkNow();
            LockSupport.parkNanos(CHECK_EVERY.toNanos());
        }
    }

    /** For a batch that has just failed, and whose members must not be tried again on old news. */
    void checkNow() {
        try {
            if (exist) {
                check();
            }
        } catch (DatabaseFailure e) {
            LOG.debug("Cannot check the workers: {}", e.getMessage());
        }
    }

    private synchronized void check() {
        List<Worker> away = database.ahead(handle -> Select.on(handle, WORKERS).list(Row.into(Worker.class))).stream()
                .filter(worker -> !answers(worker))
                .toList();
        if (!away.equals(state.away())) {
            LOG.warn("Citus workers that do not answer: {}", away);
        }
        if (away.isEmpty()) {
            state = State.WELL;
            return;
        }
        Set<Long> groups = away.stream().map(Worker::groupid).collect(Collectors.toSet());
        var cutOff = new HashSet<String>();
        var reachable = new ArrayList<MerchantId>();
        for (Place place : database.ahead(handle -> Select.on(handle, PLACES).list(Row.into(Place.class)))) {
            if (groups.contains(place.groupid())) {
                cutOff.add(place.merchant().toString());
            } else {
                reachable.add(place.merchant());
            }
        }
        state = new State(away, cutOff, reachable);
    }

    private boolean answers(Worker worker) {
        try {
            return database.ahead(handle -> Select.on(
                            handle,
                            "SELECT citus_check_connection_to_node(?, ?::int)",
                            worker.nodename(),
                            worker.nodeport())
                    .value(Boolean.class));
        } catch (DatabaseFailure e) {
            if (e.timedOut() || e.workerAway()) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public void close() {
        closed = true;
        if (exist) {
            LockSupport.unpark(checker);
            Threads.join(checker);
        }
    }
}
