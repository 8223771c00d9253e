package dev.payonce.sandbox.network;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;

/** Work that happens after a delay, each piece on its own virtual thread, until the sandbox closes. */
public final class Later implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Later.class.getName());
    private static final int MAX_PENDING = 100_000;

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Semaphore room = new Semaphore(MAX_PENDING);

    public void run(long afterMs, Runnable work) {
        if (!room.tryAcquire()) {
            LOG.log(System.Logger.Level.WARNING, "Dropped delayed work: {0} pieces are already waiting", MAX_PENDING);
            return;
        }
        try {
            threads.execute(() -> {
                try {
                    if (pause(afterMs)) {
                        work.run();
                    }
                } finally {
                    room.release();
                }
            });
        } catch (RejectedExecutionException _) {
            room.release();
        }
    }

    /** False if the wait was cut short because the sandbox is closing. */
    public static boolean pause(long ms) {
        try {
            if (ms > 0) {
                Thread.sleep(ms);
            }
            return true;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        threads.close();
    }
}
