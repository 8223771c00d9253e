package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.app.Gateway;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;

/**
 * Collects the heap whenever it has had to grow. Left alone, the serial collector would grow it to its limit before
 * clearing any old garbage, and a limit with room for ten thousand callers would cost that memory with none.
 */
final class Heap {
    private static final Duration LOOK_EVERY = Duration.ofMillis(200);

    /** A collection stops the node for about 1 ms for each live MB. Past this, the heap may double before the next. */
    private static final long QUICKLY_COLLECTED_BYTES = 128L << 20;

    /** While the heap is still growing, a collection would free little, and would be needed again at once. */
    private static final int CALM_LOOKS = 5;

    /** With more open, a collection would be long, and is left until they close or the heap is full. */
    private static final int FEW_CONNECTIONS = 1500;

    /** The rest of so many callers are likely to be leaving too, and a collection would stop them and free less. */
    private static final int LOOKS_AFTER_MANY = 25;

    private static volatile IntSupplier connections = () -> 0;

    private Heap() {}

    /** The launcher asks for this along with that collector. */
    static void keepSmall() {
        if (Boolean.getBoolean("payonce.collectOnGrowth")) {
            Thread.ofPlatform().daemon().name("heap").start(Heap::watch);
        }
    }

    static void mindConnectionsOf(Gateway gateway) {
        connections = gateway::connections;
    }

    private static void watch() {
        Runtime runtime = Runtime.getRuntime();
        long seen = runtime.totalMemory();
        int looksLeft = 0;
        for (long allowed = seen; ; LockSupport.parkNanos(LOOK_EVERY.toNanos())) {
            looksLeft = connections.getAsInt() > FEW_CONNECTIONS
                    ? LOOKS_AFTER_MANY
                    : Math.max(looksLeft - 1, runtime.totalMemory() > seen ? CALM_LOOKS : 0);
            seen = runtime.totalMemory();
            if (seen > allowed && looksLeft == 0) {
                System.gc();
                seen = runtime.totalMemory();
                allowed = seen - runtime.freeMemory() < QUICKLY_COLLECTED_BYTES ? seen : 2 * seen;
            }
        }
    }
}
