package dev.payonce.gateway.app.demo;

import dev.payonce.gateway.infra.Infra;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.DatabaseClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;

/**
 * Moves business time ahead: the sandbox's, the database's, and with it every node's and the job queue's. It is the only
 * code that can, and only the demo and the tests make one.
 */
public final class MovableClock {
    /** A job may wait for a provider that does not answer. After this, time moves on without it. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    private static final Duration USUAL_STEP = Duration.ofHours(1);
    private static final Duration SHORTEST_STEP = Duration.ofMinutes(5);
    private static final Duration POLL = Duration.ofMillis(5);

    private static final String ANY_JOB_DUE = """
            SELECT EXISTS (SELECT 1 FROM due_work WHERE waiting)
                OR EXISTS (SELECT 1 FROM due_work WHERE NOT waiting AND due_at <= ?)""";

    private final List<Infra> nodes = new CopyOnWriteArrayList<>();
    private final SandboxClient sandbox;

    public MovableClock(SandboxClient sandbox) {
        this.sandbox = sandbox;
    }

    /**
     * Puts a node of this process on the clock, before it starts. Nodes may have different databases. Whichever of them
     * and the sandbox is furthest ahead sets the time, which also finishes a move that a crash cut short.
     */
    public synchronized void add(Infra node) {
        nodes.add(node);
        moveTo(nodes.stream()
                .map(each -> each.clock.offset())
                .max(Comparator.naturalOrder())
                .orElseThrow());
    }

    public Instant now() {
        return nodes.getFirst().clock.instant();
    }

    /** How far the clock is ahead of the real time. */
    public Duration offset() {
        return nodes.getFirst().clock.offset();
    }

    /**
     * Lets this much time pass, in steps, and runs the jobs that fall due at each. So a day's bills are fetched before it is
     * settled. The steps get shorter towards the end, where a job that had to wait for another gets its next try.
     *
     * @return false if jobs were still due or running when the wait for them ended. The clock has moved all the same.
     */
    public boolean advance(Duration by) {
        Duration longestStep = Collections.max(List.of(USUAL_STEP, by.dividedBy(24)));
        return move(
                by,
                left -> Duration.ofMillis(
                        Math.clamp(left.toMillis() / 2, SHORTEST_STEP.toMillis(), longestStep.toMillis())));
    }

    /** As {@link #advance}, but in one step, as if every node had been down for that long. */
    public boolean jump(Duration by) {
        return move(by, left -> left);
    }

    private synchronized boolean move(Duration by, UnaryOperator<Duration> stepWithLeft) {
        long deadlineNanos = System.nanoTime() + LONGEST_WAIT.toNanos();
        Duration target = offset().plusMillis(by.toMillis());
        // A move ends the leases of running jobs, which would then run twice.
        boolean done = awaitJobs(deadlineNanos);
        while (offset().compareTo(target) < 0) {
            Duration step = stepWithLeft.apply(target.minus(offset()));
            moveTo(Collections.min(List.of(offset().plus(step), target)));
            done = awaitJobs(deadlineNanos);
        }
        return done;
    }

    /** The sandbox goes first, because it takes requests that are signed with an earlier time and a gateway does not. */
    private void moveTo(Duration offset) {
        long offsetMs = sandbox.moveClockTo(offset.toMillis());
        for (Infra node : nodes) {
            if (node.clock.offset().toMillis() < offsetMs) {
                node.database.execute("""
                        CREATE OR REPLACE FUNCTION clock_offset() RETURNS interval LANGUAGE sql STABLE PARALLEL SAFE
                        RETURN interval '%d ms'""".formatted(offsetMs));
                node.clock.follow(offsetMs);
                var change = new Change();
                node.broadcasts.announce(change, DatabaseClock.TOPIC, "moved");
                node.commits.commit(change);
            }
        }
    }

    /** A claimed job does not look due, so the nodes are asked too. They are asked twice, since a job can start another. */
    private boolean awaitJobs(long deadlineNanos) {
        while (!(areIdle() && nodes.stream().noneMatch(MovableClock::hasJobDue) && areIdle())) {
            if (System.nanoTime() - deadlineNanos > 0) {
                return false;
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return true;
    }

    private boolean areIdle() {
        return nodes.stream().allMatch(node -> node.jobs.isIdle());
    }

    /** A handler that wants another job to run next schedules it a millisecond ahead. */
    private static boolean hasJobDue(Infra node) {
        Instant soon = node.clock.instant().plus(POLL);
        return node.database.select(ANY_JOB_DUE, soon).value(Boolean.class);
    }
}
