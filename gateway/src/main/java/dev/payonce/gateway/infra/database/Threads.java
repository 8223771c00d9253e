package dev.payonce.gateway.infra.database;

import java.time.Duration;

/** Waiting for background threads at shutdown. */
public final class Threads {
    private Threads() {}

    public static void join(Thread thread) {
        try {
            thread.join(Duration.ofSeconds(15));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
