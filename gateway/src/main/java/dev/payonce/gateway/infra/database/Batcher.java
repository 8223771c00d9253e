package dev.payonce.gateway.infra.database;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Serves whatever is waiting, together. A lone caller is served at once, and batches grow only because callers arrive
 * while the previous batch is out. {@link Isolation} sees that a batch's members do not share a failure.
 */
final class Batcher<I, O> implements AutoCloseable {
    private static final int MAX_YIELDS = 4;

    private final CallQueue<I, O> waiting = new CallQueue<>();
    private final Semaphore news = new Semaphore(0);
    private final StallDetector silence = new StallDetector();
    private final Isolation<I, O> isolation;
    private final Duration linger;
    private final Thread worker;
    private volatile boolean closed;

    /**
     * {@code server} completes each call's output, or throws having completed none. It may run on several threads at
     * once. A batch that is not full first waits for {@code linger}, which is zero wherever a caller is waiting.
     */
    Batcher(String name, Duration linger, Database database, Consumer<List<Call<I, O>>> server) {
        this.linger = linger;
        isolation = new Isolation<>(database, batch -> serve(server, batch));
        worker = Thread.ofVirtual().name(name).start(this::run);
    }

    CompletableFuture<O> submit(Call<I, O> call) {
        CompletableFuture<O> output = enqueue(call);
        wake();
        return output;
    }

    /** Joins the next batch, but does not cause one. */
    CompletableFuture<O> enqueue(Call<I, O> call) {
        if (isolation.canShare()) {
            waiting.add(call);
        } else {
            // The batch that is out may be held by a worker that hangs, until the driver gives up on it.
            isolation.serveApart(List.of(call));
        }
        if (closed) {
            call.output().completeExceptionally(new DatabaseFailure("closed"));
        }
        return call.output();
    }

    O call(Call<I, O> call) {
        return await(enqueue(call));
    }

    /** Waits within the request's {@link Deadline}. A call that is given up on before its batch goes out is dropped. */
    O await(CompletableFuture<O> output) {
        if (!output.isDone()) {
            wake();
        }
        return silence.await(output, worker);
    }

    private void wake() {
        silence.asked();
        news.release();
    }

    private void run() {
        boolean crowded = false;
        while (!closed || waiting.size() > 0) {
            if (waiting.size() == 0) {
                news.acquireUninterruptibly();
            }
            if (linger.isPositive() && !closed && waiting.size() < CallQueue.MAX_BATCH) {
                LockSupport.parkNanos(linger.toNanos());
            } else if (crowded) {
                letOthersJoin();
            }
            news.drainPermits();
            List<Call<I, O>> batch = waiting.take();
            crowded = batch.size() > 1;
            isolation.serve(batch);
        }
    }

    /** Callers that are ready to run go first, for as long as that brings more. On an idle node it takes no time. */
    @SuppressWarnings("ThreadPriorityCheck")
    private void letOthersJoin() {
        int before = -1;
        for (int round = 0; round < MAX_YIELDS && waiting.size() > before; round++) {
            before = waiting.size();
            Thread.yield();
        }
    }

    private void serve(Consumer<List<Call<I, O>>> server, List<Call<I, O>> batch) {
        silence.asked();
        try {
            server.accept(batch);
        } catch (DatabaseFailure e) {
            if (e.refused()) {
                silence.answered();
            }
            throw e;
        }
        silence.answered();
    }

    /** Serves those who are already waiting, then stops. */
    @Override
    public void close() {
        closed = true;
        news.release();
        Threads.join(worker);
        isolation.close();
    }
}
