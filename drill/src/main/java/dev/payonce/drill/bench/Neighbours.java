package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Provider;
import dev.payonce.drill.rig.Task;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import tools.jackson.databind.JsonNode;

/** Each kind of {@link Abuse} in turn, beside a quiet merchant that pays 20 times a second. */
record Neighbours(List<Abuse> abuses) implements Scenario {
    private static final Duration BETWEEN_PAYMENTS = Duration.ofMillis(50);
    private static final Duration BETWEEN_BYSTANDERS = Duration.ofMillis(500);

    /** Enough that a payment is never due while all are busy, unless payments take 400 ms. */
    private static final int TILLS = 8;

    @Override
    public List<Figure> run(Bench bench) throws IOException, InterruptedException {
        // It warms the gateway up.
        bench.closedLoop.peakPerSecond();
        Shop quiet = bench.shops.some(2).getLast();
        var figures = new ArrayList<Figure>();
        for (Abuse abuse : abuses) {
            bench.rest();
            bench.say("Abuse " + abuse.name());
            try {
                List<Figure> own = beside(bench, quiet, abuse);
                own.forEach(each -> bench.say("  %s %.0f %s".formatted(each.name(), each.value(), each.unit())));
                figures.addAll(own);
            } catch (IOException e) {
                throw new IOException(abuse.name() + ": " + e.getMessage(), e);
            }
        }
        figures.add(Figure.megabytes("gateway, at its most so far", bench.meter.gatewayPeakBytes()));
        return figures;
    }

    private static List<Figure> beside(Bench bench, Shop quiet, Abuse abuse) throws IOException, InterruptedException {
        var abuser = new Abuser(bench, abuse.name());
        Task attack = abuse.preparation().prepare(abuser);
        // Or this process would stop to collect what the preparation left, and blame the gateway for it.
        System.gc();
        var shed = new LongAdder();
        var over = new AtomicBoolean();
        var figures = new ArrayList<Figure>();
        // Not virtual threads, which would wait behind the abuse's own.
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            var load = new FixedRate(bench, threads, over);
            FixedRate.Timing payments = load.every(
                    BETWEEN_PAYMENTS,
                    TILLS,
                    (connection, till) ->
                            new Till(connection, "quiet" + till, shed).sell(bench.journal, quiet, Provider.WECHAT));
            FixedRate.Timing health =
                    load.every(BETWEEN_PAYMENTS, 1, (connection, _) -> connection.get("/health", JsonNode.class));
            var others = new LinkedHashMap<String, FixedRate.Timing>();
            for (Abuser.Bystander each : abuser.bystanders) {
                others.put(
                        each.name(),
                        load.every(BETWEEN_BYSTANDERS, 1, (_, _) -> each.call().run()));
            }
            try {
                attack.run();
            } finally {
                over.set(true);
            }
            figures.add(payments.await().p99(abuse.name() + ": quiet merchant").atMost(250));
            figures.add(health.await().slowest(abuse.name() + ": /health").atMost(100));
            for (var other : others.entrySet()) {
                figures.add(other.getValue().await().slowest(abuse.name() + ": " + other.getKey()));
            }
        }
        figures.add(Figure.of(abuse.name() + ": quiet merchant turned away", shed.doubleValue(), "")
                .atMost(0));
        figures.addAll(abuser.answers());
        return figures;
    }
}
