package dev.payonce.gateway.app.cli;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Collects the heap whenever it has had to grow. Left alone, the serial collector would grow it to its limit before
 * clearing any old garbage, and a limit with room for ten thousand callers would cost that memory with none.
 */
final class Heap {
    private static final Duration LOOK_EVERY = Duration.ofMillis(200);

    /** A collection stops the node for about 1 ms for each live MB. Past this, the heap may double before the next. */
    private static final long QUICKLY_COLLECTED_BYTES = 128L << 20;

    /** While the heap grows faster than this, a collection would free little, and would be needed again at once. */
    private static final long SURGE_BYTES = 8L << 20;

    private static final int CALM_LOOKS = 5;

    private Heap() {}

    /** The launcher asks for this along with that collector. */
    static void keepSmall() {
        if (Boolean.getBoolean("payonce.collectOnGrowth")) {
            Thread.ofPlatform().daemon().name("heap").start(Heap::watch);
        }
    }

    private static void watch() {
        Runtime runtime = Runtime.getRuntime();
        long seen = runtime.totalMemory();
        int calmLooks = CALM_LOOKS;
        for (long allowed = seen; ; LockSupport.parkNanos(LOOK_EVERY.toNanos())) {
            calmLooks = runtime.totalMemory() - seen > SURGE_BYTES ? 0 : Math.min(calmLooks + 1, CALM_LOOKS);
            seen = runtime.totalMemory();
            if (seen > allowed && calmLooks == CALM_LOOKS) {
                System.gc();
                seen = runtime.totalMemory();
                allowed = seen - runtime.freeMemory() < QUICKLY_COLLECTED_BYTES ? seen : 2 * seen;
            }
        }
    }
}
