package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Connection;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import tools.jackson.databind.JsonNode;

/** Light loads that make a call at a fixed interval, until they are {@code over}. Each is timed from when it was due. */
record FixedRate(Bench bench, ExecutorService threads, AtomicBoolean over) {
    interface Call {
        void make(Connection connection, int caller) throws IOException, InterruptedException;
    }

    /** A load that is under way. */
    record Timing(List<Future<long[]>> callers) {
        /** Throws the first call's failure. */
        Times await() throws IOException, InterruptedException {
            LongStream.Builder nanos = LongStream.builder();
            for (Future<long[]> caller : callers) {
                try {
                    LongStream.of(caller.get()).forEach(nanos);
                } catch (ExecutionException e) {
                    throw new IOException(String.valueOf(e.getCause()), e);
                }
            }
            return new Times(nanos.build());
        }
    }

    /** The callers take the calls in turn, each on a connection of its own. */
    Timing every(Duration interval, int callers, Call call) throws IOException {
        // Each connection has been used before the timing starts, as a till's has.
        var connections = new ArrayList<Connection>();
        for (int caller = 0; caller < callers; caller++) {
            connections.add(bench.connect());
            connections.getLast().get("/health", JsonNode.class);
        }
        long startNanos = System.nanoTime();
        return new Timing(IntStream.range(0, callers)
                .mapToObj(caller -> threads.submit(() -> keepCalling(
                        connections.get(caller),
                        startNanos + caller * interval.toNanos(),
                        callers * interval.toNanos(),
                        caller,
                        call)))
                .toList());
    }

    private long[] keepCalling(Connection connection, long firstNanos, long everyNanos, int caller, Call call)
            throws IOException, InterruptedException {
        LongStream.Builder nanos = LongStream.builder();
        try (connection) {
            long dueNanos = firstNanos;
            do {
                TimeUnit.NANOSECONDS.sleep(dueNanos - System.nanoTime());
                call.make(connection, caller);
                nanos.add(System.nanoTime() - dueNanos);
                dueNanos += everyNanos;
            } while (!over.get());
        }
        return nanos.build().toArray();
    }
}
