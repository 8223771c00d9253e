package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Connection;
import dev.payonce.drill.rig.Json;
import dev.payonce.drill.rig.Notice;
import dev.payonce.drill.rig.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Callers wait on a second node, each for its own order, while the first node closes those orders. */
record Waiters() implements Scenario {
    private static final int CALLERS = 10_000;
    private static final int CHANGES_A_SECOND = 500;

    private static final int TILLS = 64;
    private static final long FEN = 1850;
    private static final Duration WAIT = Duration.ofMinutes(2);
    private static final Duration QUIET = Duration.ofMillis(500);
    private static final long QUIET_CPU_MS = 50;

    @Override
    public List<Figure> run(Bench bench) throws IOException, InterruptedException {
        Map<String, String> settings = Map.of(
                "PAYONCE_DATABASE",
                bench.deployment.databaseUrl(),
                "PAYONCE_MASTER_KEY",
                Files.readString(bench.deployment.data().resolve("master.key")),
                "PAYONCE_WEBHOOK_NETWORKS",
                "127.0.0.1");
        try (Node other = Node.start(bench.deployment, "second-node", settings)) {
            var meter = new Meter(other.process().pid(), bench.meter.postmasterPid(), bench.meter.sandboxPid());
            bench.say("Warming both nodes up");
            tell(bench, other, meter, bench.sizes.of(CALLERS / 2));
            bench.say("Measuring");
            Times told = tell(bench, other, meter, bench.sizes.of(CALLERS));
            String of = "from the closing call to the waiter";
            return List.of(
                    Figure.of("callers waiting at once", told.count(), ""),
                    told.p50(of),
                    told.p99(of),
                    told.slowest(of).atMost(100),
                    Figure.megabytes("their node, at its most", meter.gatewayPeakBytes()));
        }
    }

    private static Times tell(Bench bench, Node other, Meter meter, int callers)
            throws IOException, InterruptedException {
        List<String> orders = Stream.generate(() -> "waited-" + bench.journal.nextSerial())
                .limit(callers)
                .toList();
        Together.each(
                callers,
                TILLS,
                bench::connect,
                (connection, index) -> connection.post(
                        Till.PAYMENTS,
                        Map.of("order_no", orders.get(index), "amount", FEN, "currency", "CNY", "subject", "Milk tea"),
                        Till.Resource.class));

        long[] toldNanos = new long[callers];
        var connected = new CountDownLatch(callers);
        var doorway = new Semaphore(TILLS);
        var closings = new ArrayList<OpenLoop.Arrival<Integer>>();
        Task.together(
                () -> Together.all(callers, index -> {
                    doorway.acquire();
                    try (var connection = new Connection(other.url(), null)) {
                        // An answer shows that the node has taken the connection.
                        connection.get("/health", JsonNode.class);
                        doorway.release();
                        connected.countDown();
                        String path = Till.PAYMENTS + "/" + orders.get(index) + "?wait=" + WAIT.toSeconds();
                        JsonNode answer = connection
                                .exchange("GET", path, bench.demo.apiKey(), null, WAIT)
                                .body();
                        toldNanos[index] = System.nanoTime();
                        Till.expect(closed(orders.get(index)), Json.MAPPER.treeToValue(answer, Till.Resource.class));
                    }
                }),
                () -> {
                    connected.await();
                    awaitQuiet(meter);
                    // Or this process would stop for 0.2 s to move its new connections, and blame the gateway for it.
                    System.gc();
                    closings.addAll(OpenLoop.run(bench, CHANGES_A_SECOND, index -> index < callers, (till, index) -> {
                        String order = orders.get(index);
                        Till.expect(
                                closed(order),
                                till.send(Till.PAYMENTS + "/" + order + "/close", Map.of())
                                        .body());
                        bench.shops.first().owe(new Notice("payment.closed", order, FEN));
                        return index;
                    }));
                });
        return new Times(closings.stream().mapToLong(closing -> toldNanos[closing.result()] - closing.dueNanos()));
    }

    private static Till.Resource closed(String order) {
        return new Till.Resource(order, "closed", FEN);
    }

    /** Once the node has nothing left to do, every caller is waiting. */
    private static void awaitQuiet(Meter meter) throws IOException, InterruptedException {
        for (long left = WAIT.dividedBy(QUIET) / 4; left > 0; left--) {
            Meter.Cpu before = meter.cpu();
            Thread.sleep(QUIET);
            if (meter.cpu().since(before).gatewayMs() < QUIET_CPU_MS) {
                return;
            }
        }
        throw new IOException("the second node stayed busy, although its callers only wait");
    }
}
