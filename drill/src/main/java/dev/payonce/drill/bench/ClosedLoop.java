package dev.payonce.drill.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Load in which each connection sends its next request as soon as the last is answered. */
final class ClosedLoop {
    static final int COLD_FACTOR = 5;

    private static final Duration SLICE = Duration.ofSeconds(2);
    private static final double SETTLED_COMPILER_SHARE = 0.03;
    /** The gateway records a delivery after the receiver has answered it. */
    private static final Duration TAIL = Duration.ofMillis(400);

    /** {@code nanos} runs until the last webhook, and {@code cpu} a little past it. */
    record Phase(Times times, long nanos, Meter.Cpu cpu, long shed) {
        double perSecond() {
            return times.count() * 1e9 / nanos;
        }
    }

    private final Map<Throughput, Phase> latest = new HashMap<>();
    private final Bench bench;
    private boolean cold = true;

    ClosedLoop(Bench bench) {
        this.bench = bench;
    }

    /** Warms the load up, then measures it from an idle system to an idle system. */
    Phase measure(Throughput load) throws IOException, InterruptedException {
        warmUp(load);
        bench.yardstick.sample();
        bench.say("Measuring for " + bench.sizes.length().toSeconds() + " s");
        Phase phase = run(load, bench.sizes.length());
        latest.put(load, phase);
        return phase;
    }

    /** WeChat Pay payments a second at 64 connections, as last measured in this run. */
    double peakPerSecond() throws IOException, InterruptedException {
        Phase known = latest.get(Catalogue.PAYING);
        return (known == null ? measure(Catalogue.PAYING) : known).perSecond();
    }

    /** Runs until the gateway's JIT has little left to do, or up to the limit. */
    void warmUp(Throughput load) throws IOException, InterruptedException {
        long slices = Math.ceilDiv(bench.sizes.warmUp().toSeconds() * (cold ? COLD_FACTOR : 1), SLICE.toSeconds());
        cold = false;
        double compilerShare = 1;
        for (int slice = 0; slice < slices && compilerShare > SETTLED_COMPILER_SHARE; slice++) {
            compilerShare = run(load, SLICE).cpu().compilerShare();
        }
    }

    Phase run(Throughput load, Duration length) throws IOException, InterruptedException {
        Operation.Errand errand = load.operation().prepare(bench, length);
        bench.shops.awaitWebhooks();
        Thread.sleep(TAIL);

        var shed = new LongAdder();
        List<LongStream.Builder> nanos =
                Stream.generate(LongStream::builder).limit(load.connections()).toList();
        Meter.Cpu before = bench.meter.cpu();
        long start = System.nanoTime();
        Together.all(load.connections(), index -> {
            try (var till = new Till(bench.connect(), "till" + index, shed)) {
                long sent = System.nanoTime();
                while (sent - start < length.toNanos() && errand.run(till)) {
                    long answered = System.nanoTime();
                    nanos.get(index).add(answered - sent);
                    sent = answered;
                }
            }
        });
        bench.shops.awaitWebhooks();
        long elapsed = System.nanoTime() - start;
        Thread.sleep(TAIL);
        Meter.Cpu cpu = bench.meter.cpu().since(before);
        return new Phase(new Times(nanos.stream().flatMapToLong(LongStream.Builder::build)), elapsed, cpu, shed.sum());
    }
}
