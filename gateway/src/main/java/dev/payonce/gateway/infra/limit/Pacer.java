package dev.payonce.gateway.infra.limit;

import java.time.Duration;

/**
 * Slows a flood of cheap requests, so that they cannot fill the scheduler's queue ahead of payments. Refusing them would
 * not help: a flood comes straight back, and a refusal costs as much as an answer.
 *
 * <p>Up to a rate, requests pass at once. The rest pass a few at a time, tenant by tenant, and each first sleeps. Waking
 * puts a thread behind all that is ready to run, so the busier the node is, the fewer pass.
 */
public final class Pacer {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int BURST = 100;
    private static final int WAITING_EACH = 4096;
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration SLEEP = Duration.ofMillis(1);

    private final Throttle<Pacer> atOnce;
    private final ConcurrencyLimit inTurn = new ConcurrencyLimit("requests", 2 * CORES, CORES, WAITING_EACH, PATIENCE);

    public Pacer(int perSecondAndCore) {
        atOnce = new Throttle<>(new Rate(BURST, Duration.ofSeconds(1).dividedBy((long) perSecondAndCore * CORES)));
    }

    /** Returns when it is the request's turn, or false if none came. */
    public boolean pass(Object tenant) {
        if (atOnce.tryTake(this)) {
            return true;
        }
        if (!inTurn.enter(tenant)) {
            return false;
        }
        try {
            Thread.sleep(SLEEP);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            inTurn.leave(tenant);
        }
        return true;
    }
}
