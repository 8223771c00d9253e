package dev.payonce.gateway.infra.database;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the members of a batch from sharing a failure. A batch that fails is divided, by merchant and then by row, and
 * whatever is at fault gets a thread and transactions of its own. Its later calls go there too, until it has been well for
 * a while. So a row that stays locked delays the others once, by {@link Database#SHARED_LOCK_WAIT}.
 */
final class Isolation<I, O> implements AutoCloseable {
    private static final Duration KEPT_APART = Duration.ofSeconds(2);

    /** How long a row that is by itself waits for its lock, over several tries. */
    private static final Duration OWN_LOCK_WAIT = Duration.ofMillis(600);

    /** A merchant's calls, or with {@code row} only those of one row. */
    private record Group(String merchant, @Nullable Object row) {
        static Group ofMerchant(Call<?, ?> call) {
            return new Group(call.merchant(), null);
        }

        static Group ofRow(Call<?, ?> call) {
            return new Group(call.merchant(), call.row());
        }
    }

    /** Changed under this object's lock, so that no call is left with a thread that has ended. */
    private final Map<Group, Apart> apart = new ConcurrentHashMap<>();

    private final Database database;
    private final Consumer<List<Call<I, O>>> server;
    private volatile boolean closed;

    Isolation(Database database, Consumer<List<Call<I, O>>> server) {
        this.database = database;
        this.server = server;
    }

    /** Completes each call, or passes it to a thread that will. */
    void serve(List<Call<I, O>> batch) {
        if (canShare()) {
            attempt(null, withoutThoseApart(batch, true));
        } else {
            serveApart(batch);
        }
    }

    /** A statement for several merchants runs on every Citus worker. */
    boolean canShare() {
        return database.citusWorkers().areAllUp();
    }

    /** It does not wait. */
    void serveApart(List<Call<I, O>> calls) {
        setApart(withoutThoseApart(calls, true), Group::ofMerchant);
    }

    private List<Call<I, O>> withoutThoseApart(List<Call<I, O>> batch, boolean merchantsToo) {
        if (apart.isEmpty()) {
            return batch;
        }
        var rest = new ArrayList<Call<I, O>>();
        synchronized (this) {
            for (Call<I, O> call : batch) {
                Apart own = apart.get(Group.ofRow(call));
                own = own == null && merchantsToo ? apart.get(Group.ofMerchant(call)) : own;
                if (own == null) {
                    rest.add(call);
                } else {
                    own.add(call);
                }
            }
        }
        return rest;
    }

    private synchronized void setApart(List<Call<I, O>> calls, Function<Call<I, O>, Group> group) {
        calls.forEach(
                call -> apart.computeIfAbsent(group.apply(call), Apart::new).add(call));
    }

    private synchronized void keepApart(Group group) {
        apart.computeIfAbsent(group, Apart::new).untilNanos = System.nanoTime() + KEPT_APART.toNanos();
    }

    /** {@code merchant} is null for the batch that all merchants share. */
    private void attempt(@Nullable Group merchant, List<Call<I, O>> calls) {
        DatabaseFailure failure = send(merchant, calls);
        if (failure == null) {
            return;
        }
        if (merchant != null || isOneGroup(calls, Group::ofMerchant)) {
            keepApart(Group.ofMerchant(calls.getFirst()));
        }
        boolean allSeemedUp = database.citusWorkers().areAllUp();
        if (allSeemedUp && (failure.workerAway() || failure.timedOut())) {
            database.citusWorkers().checkNow();
        }
        if (merchant != null && failure.workerAway() && !allSeemedUp) {
            Call.failAll(calls, failure);
        } else if (!failure.refused()) {
            // Each try could take as long again, so all go side by side.
            setApart(calls, merchant == null ? Group::ofMerchant : Group::ofRow);
        } else {
            findRefused(merchant, calls, failure);
        }
    }

    /** Calls that meet at one row are the likeliest to have lost a race. Otherwise the search goes by halves. */
    private void findRefused(@Nullable Group merchant, List<Call<I, O>> calls, DatabaseFailure failure) {
        Map<Boolean, List<Call<I, O>>> meeting = groups(calls, Group::ofRow).stream()
                .collect(Collectors.partitioningBy(
                        row -> row.size() > 1, Collectors.flatMapping(List::stream, Collectors.toList())));
        List<Call<I, O>> single = requireNonNull(meeting.get(false));
        if (calls.size() == 1) {
            Call.failAll(calls, failure);
        } else if (single.size() < calls.size()) {
            setApart(requireNonNull(meeting.get(true)), Group::ofRow);
            attempt(merchant, single);
        } else if (merchant == null && isOneGroup(calls, Group::ofMerchant)) {
            setApart(calls, Group::ofMerchant);
        } else {
            halves(groups(calls, merchant == null ? Group::ofMerchant : Group::ofRow))
                    .forEach(half -> attempt(
                            merchant, half.stream().flatMap(List::stream).toList()));
        }
    }

    /** Once one of a row's calls has lost to a constraint, the later ones lose untried, since their readings are as old. */
    private void attemptRow(Group row, List<Call<I, O>> calls) {
        long giveUpNanos = System.nanoTime() + OWN_LOCK_WAIT.toNanos();
        var parts = new ArrayDeque<>(List.of(calls));
        while (!parts.isEmpty()) {
            List<Call<I, O>> part = parts.removeFirst();
            DatabaseFailure failure = send(row, part);
            if (failure == null) {
                continue;
            }
            keepApart(row);
            if (failure.locked() && System.nanoTime() - giveUpNanos < 0) {
                parts.addFirst(part);
            } else if (failure.refused() && part.size() > 1) {
                halves(part).reversed().forEach(parts::addFirst);
            } else if (failure.refused() && !failure.lostGuard()) {
                Call.failAll(part, failure);
            } else {
                Call.failAll(calls, failure);
                return;
            }
        }
    }

    /** Returns a failure that was rolled back and may be the fault of some of the calls. Otherwise all are completed. */
    private @Nullable DatabaseFailure send(@Nullable Group group, List<Call<I, O>> calls) {
        try {
            if (group != null) {
                database.citusWorkers().requireUp(group.merchant());
                database.apart(List.of(group.merchant(), group.row() == null), () -> sendWanted(calls));
            } else if (!calls.isEmpty()) {
                server.accept(calls);
            }
        } catch (RuntimeException e) {
            if (e instanceof DatabaseFailure failure && failure.rolledBack() && !failure.outage()) {
                return failure;
            }
            Call.failAll(calls, e);
        }
        return null;
    }

    /** A caller may have given up while the calls waited for a connection. */
    private void sendWanted(List<Call<I, O>> calls) {
        List<Call<I, O>> wanted =
                calls.stream().filter(call -> !call.output().isDone()).toList();
        if (!wanted.isEmpty()) {
            server.accept(wanted);
        }
    }

    private boolean isOneGroup(List<Call<I, O>> calls, Function<Call<I, O>, Group> group) {
        return groups(calls, group).size() == 1;
    }

    private List<List<Call<I, O>>> groups(List<Call<I, O>> calls, Function<Call<I, O>, Group> group) {
        return List.copyOf(calls.stream()
                .collect(Collectors.groupingBy(group, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    private static <T> List<List<T>> halves(List<T> items) {
        return List.of(items.subList(0, items.size() / 2), items.subList(items.size() / 2, items.size()));
    }

    /** Serves one group's calls in batches of their own, and ends when it has none and need not be kept apart. */
    private final class Apart {
        private final CallQueue<I, O> waiting = new CallQueue<>();
        private final Group group;
        private final Thread thread;
        private volatile long untilNanos = System.nanoTime();

        Apart(Group group) {
            this.group = group;
            thread = Thread.ofVirtual().name("apart").start(this::run);
        }

        void add(Call<I, O> call) {
            waiting.add(call);
            LockSupport.unpark(thread);
        }

        private void run() {
            for (var batch = next(); batch != null; batch = next()) {
                if (batch.isEmpty()) {
                    LockSupport.parkNanos(untilNanos - System.nanoTime());
                } else if (group.row() == null) {
                    attempt(group, withoutThoseApart(batch, false));
                } else {
                    attemptRow(group, batch);
                }
            }
        }

        private @Nullable List<Call<I, O>> next() {
            synchronized (Isolation.this) {
                if (waiting.size() == 0 && (closed || System.nanoTime() - untilNanos >= 0)) {
                    apart.remove(group);
                    return null;
                }
                return waiting.take();
            }
        }
    }

    /** Serves those who are already waiting. */
    @Override
    public void close() {
        closed = true;
        for (Apart each : List.copyOf(apart.values())) {
            LockSupport.unpark(each.thread);
            Threads.join(each.thread);
        }
    }
}
