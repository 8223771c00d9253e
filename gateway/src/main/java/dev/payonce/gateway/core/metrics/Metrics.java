package dev.payonce.gateway.core.metrics;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Takes this node's measurements. Every Prometheus label comes from a fixed set, so merchants and channels are not among
 * them: those figures are tallied for the {@link Overview}.
 */
public final class Metrics {
    private static final Duration[] BUCKETS = LongStream.of(10, 25, 50, 100, 250, 500, 1100, 1200, 2500, 5000, 10_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private record HopMeters(Timer times, Counter overBudget) {}

    private record Request(String route, int status) {}

    private record Exchange(Provider provider, Enum<?> step, String outcome) {}

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<Count, Counter> counts = new ConcurrentHashMap<>();
    private final Map<Hop, HopMeters> hops = new ConcurrentHashMap<>();
    private final Map<String, Counter> refusals = new ConcurrentHashMap<>();
    private final Map<Request, Timer> requests = new ConcurrentHashMap<>();
    private final Map<Exchange, Timer> exchanges = new ConcurrentHashMap<>();
    private final Map<MerchantId, Measurements> tallies = new ConcurrentHashMap<>();

    /** Adds the process's own figures, and starts the fixed series at zero so that their first increase shows. */
    void start() {
        new JvmMemoryMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
        Stream.of(Count.values()).forEach(this::counter);
        Stream.of(Hop.values()).forEach(this::meters);
    }

    /** In Prometheus's text format. */
    public String scrape() {
        return registry.scrape();
    }

    /** {@code tags} are names and values in turn. */
    public void gauge(String name, String description, Supplier<Number> value, String... tags) {
        Gauge.builder("payonce." + name, value)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    public void count(MerchantId merchant, Count what) {
        counter(what).increment();
        tally(merchant, tally -> tally.count(what, 1));
    }

    /** Counts the refusal, and gives it back to be thrown. */
    public Refusal turnedAway(MerchantId merchant, Refusal refusal) {
        refusals.computeIfAbsent(
                        refusal.code(),
                        code -> Counter.builder("payonce.turned.away")
                                .description("Requests refused with 429 or 503 by load shedding")
                                .tag("code", code)
                                .register(registry))
                .increment();
        count(merchant, Count.TURNED_AWAY);
        return refusal;
    }

    public void hop(MerchantId merchant, Hop hop, Duration took, Duration budget) {
        HopMeters meters = meters(hop);
        meters.times().record(took);
        if (took.compareTo(budget) > 0) {
            meters.overBudget().increment();
        }
        tally(merchant, tally -> tally.hop(hop).add(took, budget));
    }

    /** One call to a provider, which is either a {@link Hop#PROVIDER} or a {@link Hop#FOLLOW_UP}. */
    public void call(ChannelName channel, Hop hop, Enum<?> step, String outcome, Duration took, Duration budget) {
        var merchant = new MerchantId(channel.merchant());
        exchanges
                .computeIfAbsent(
                        new Exchange(channel.provider(), step, outcome),
                        _ -> Timer.builder("payonce.provider.calls")
                                .description("Calls to providers, by what they learnt")
                                .tags("provider", channel.provider().name(), "step", Names.of(step))
                                .tag("outcome", outcome)
                                .register(registry))
                .record(took);
        hop(merchant, hop, took, budget);
        if (hop == Hop.PROVIDER) {
            tally(merchant, tally -> {
                Measurements.Sends sends = tally.sends(channel);
                sends.outcomes().merge(outcome, 1L, Long::sum);
                sends.times().add(took, budget);
            });
        }
    }

    public void request(String route, int status, long tookNanos) {
        requests.computeIfAbsent(
                        new Request(route, status),
                        _ -> Timer.builder("payonce.http.requests")
                                .description("HTTP requests, calls that were asked to wait included")
                                .tags("route", route, "status", Integer.toString(status))
                                .register(registry))
                .record(tookNanos, TimeUnit.NANOSECONDS);
    }

    /** Each active merchant's tally since the last call. */
    Map<MerchantId, Measurements> takeTallies() {
        var taken = new HashMap<MerchantId, Measurements>();
        for (MerchantId merchant : List.copyOf(tallies.keySet())) {
            taken.put(merchant, requireNonNull(tallies.remove(merchant)));
        }
        return taken;
    }

    /** The map's own lock guards each tally until it is taken. */
    private void tally(MerchantId merchant, Consumer<Measurements> note) {
        tallies.compute(merchant, (_, open) -> {
            Measurements tally = open == null ? Measurements.empty() : open;
            note.accept(tally);
            return tally;
        });
    }

    private Counter counter(Count what) {
        return counts.computeIfAbsent(
                what,
                _ -> Counter.builder("payonce.payments")
                        .description("Requests for payments, and how payments ended")
                        .tag("outcome", Names.of(what))
                        .register(registry));
    }

    private HopMeters meters(Hop hop) {
        return hops.computeIfAbsent(
                hop,
                _ -> new HopMeters(
                        Timer.builder("payonce.hop")
                                .description("Time spent on each hop of a payment")
                                .tag("hop", Names.of(hop))
                                .serviceLevelObjectives(BUCKETS)
                                .register(registry),
                        Counter.builder("payonce.hop.over.budget")
                                .description("Hops that took longer than their budget")
                                .tag("hop", Names.of(hop))
                                .register(registry)));
    }
}
