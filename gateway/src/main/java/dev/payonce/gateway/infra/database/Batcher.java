package dev.payonce.gateway.infra.database;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Serves whatever is waiting, together. A lone caller is served at once, and batches grow only
 * because callers arrive while the previous batch is out.
 */
final class Batcher<I, O> implements AutoCloseable {
    private static final int MAX_WAITING = 20_000;
    private static final int MAX_BATCH = 256;
    private static final int MAX_YIELDS = 4;

    record Call<I, O>(I input, CompletableFuture<O> output) {}

    private final BlockingQueue<Call<I, O>> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
    private final Consumer<List<Call<I, O>>> server;
    private final Semaphore news = new Semaphore(0);
    private final StallDetector silence = new StallDetector();
    private final Duration linger;
    private final Thread worker;
    private volatile boolean closed;

    /**
     * {@code server} completes each call's output. If it throws, those that it has not completed fail. A batch that is
     * not full first waits for {@code linger}, which is zero wherever a caller is waiting.
     */
    Batcher(String name, Duration linger, Consumer<List<Call<I, O>>> server) {
        this.linger = linger;
        this.server = server;
        worker = Thread.ofVirtual().name(name).start(this::run);
    }

    CompletableFuture<O> submit(I input) {
        CompletableFuture<O> output = enqueue(input);
        wake();
        return output;
    }

    /** Joins the next batch, but does not cause one. */
    CompletableFuture<O> enqueue(I input) {
        var call = new Call<>(input, new CompletableFuture<O>());
        if (!waiting.offer(call)) {
            call.output().completeExceptionally(new DatabaseFailure("too many statements are waiting"));
        } else if (closed && waiting.remove(call)) {
            call.output().completeExceptionally(new DatabaseFailure("closed"));
        }
        return call.output();
    }

    O call(I input) {
        return await(enqueue(input));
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
        while (!closed || !waiting.isEmpty()) {
            if (waiting.isEmpty()) {
                news.acquireUninterruptibly();
            }
            if (linger.isPositive() && !closed && waiting.size() < MAX_BATCH) {
                LockSupport.parkNanos(linger.toNanos());
            } else if (crowded) {
                letOthersJoin();
            }
            news.drainPermits();
            var batch = new ArrayList<Call<I, O>>();
            crowded = waiting.drainTo(batch, MAX_BATCH) > 1;
            batch.removeIf(call -> call.output().isDone());
            try {
                if (!batch.isEmpty()) {
                    serve(batch);
                }
            } catch (RuntimeException e) {
                batch.forEach(call -> call.output().completeExceptionally(e));
            }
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

    private void serve(List<Call<I, O>> batch) {
        silence.asked();
        server.accept(batch);
        if (batch.stream().map(Call::output).anyMatch(StallDetector::wasAnswered)) {
            silence.answered();
        }
    }

    /** Serves those who are already waiting, then stops. */
    @Override
    public void close() {
        closed = true;
        news.release();
        Threads.join(worker);
    }
}
