package dev.payonce.gateway.core.metrics;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The last minutes of all nodes together, from their samples. It reads no payment. */
public record Overview(Database database) {
    public static final int MAX_MINUTES = (int) Sampler.KEPT.toMinutes();

    private static final int POINTS = 60;
    /** An hour of sixteen nodes. With more, the oldest samples are left out. */
    private static final int MAX_SAMPLES = 12_000;

    /** The points are oldest first and evenly spaced. The rest is over the whole period. */
    public record View(
            long stepSeconds,
            List<Point> points,
            Map<String, Long> totals,
            List<HopView> hops,
            List<ChannelView> channels) {}

    /**
     * One step. A merchant's own view has no {@code nodes}, {@code queued} or {@code backlog}.
     *
     * @param seconds how much of the step was sampled, which is what to divide the counts by
     * @param request the times in which new payments were answered
     */
    record Point(
            Instant at,
            long seconds,
            int level,
            @Nullable Integer nodes,
            @Nullable Long queued,
            @Nullable Long backlog,
            Map<String, Long> counts,
            Histogram.Summary request) {}

    record HopView(Hop hop, @JsonUnwrapped Histogram.Summary times) {}

    /** {@code p95SeriesMs} has a value for each point, or null where the channel sent nothing. */
    record ChannelView(
            @JsonUnwrapped ChannelName channel,
            Map<String, Long> outcomes,
            @JsonUnwrapped Histogram.Summary times,
            List<@Nullable Long> p95SeriesMs) {}

    private record Sample(Instant at, String node, int level, long queued, long backlog) {}

    private record Step(List<Sample> samples, Measurements tally) {
        static Step empty() {
            return new Step(new ArrayList<>(), Measurements.empty());
        }
    }

    /** Of one merchant, or with null of all. */
    public View of(@Nullable MerchantId merchant, int minutes) {
        long stepSeconds = Math.ceilDiv(minutes * 60L, POINTS * Sampler.SLICE.toSeconds()) * Sampler.SLICE.toSeconds();
        TreeMap<Long, Step> steps = read(merchant, minutes, stepSeconds);
        Measurements whole = Measurements.empty();
        var points = new ArrayList<Point>();
        if (!steps.isEmpty()) {
            for (long index = steps.firstKey(); index <= steps.lastKey(); index++) {
                Step step = steps.computeIfAbsent(index, _ -> Step.empty());
                whole.add(step.tally());
                points.add(point(Instant.ofEpochSecond(index * stepSeconds), step, merchant == null));
            }
        }
        return new View(
                stepSeconds,
                points,
                counts(whole),
                whole.hops().entrySet().stream()
                        .map(hop -> new HopView(hop.getKey(), hop.getValue().summary()))
                        .toList(),
                whole.notableChannels().stream()
                        .map(sends -> channel(sends, steps.values()))
                        .toList());
    }

    private TreeMap<Long, Step> read(@Nullable MerchantId merchant, int minutes, long stepSeconds) {
        return database.with(handle -> handle.select("""
                        SELECT a.at, a.node, a.level, a.queued, a.backlog,
                               (SELECT tally FROM activity own
                                WHERE own.merchant_id = :merchant AND own.at = a.at AND own.node = a.node)
                        FROM activity a WHERE a.merchant_id = :all AND a.at > now() - :minutes * interval '1 minute'
                        ORDER BY a.at DESC LIMIT :most""")
                .bind("merchant", merchant == null ? Sampler.ALL_MERCHANTS : merchant.value())
                .bind("all", Sampler.ALL_MERCHANTS)
                .bind("minutes", minutes)
                .bind("most", MAX_SAMPLES)
                .map(Row.mapper(row -> Map.entry(
                        new Sample(
                                row.time("at"),
                                row.text("node"),
                                (int) row.number("level"),
                                row.number("queued"),
                                row.number("backlog")),
                        Optional.ofNullable(row.textOrNull("tally")))))
                .reduce(new TreeMap<>(), (steps, row) -> {
                    Step step =
                            steps.computeIfAbsent(row.getKey().at().getEpochSecond() / stepSeconds, _ -> Step.empty());
                    step.samples().add(row.getKey());
                    row.getValue().ifPresent(json -> step.tally().add(Json.MAPPER.readValue(json, Measurements.class)));
                    return steps;
                }));
    }

    private static Point point(Instant at, Step step, boolean forOperators) {
        Map<String, List<Sample>> byNode = step.samples().stream().collect(Collectors.groupingBy(Sample::node));
        long slices = step.samples().stream()
                .map(sample -> sample.at().getEpochSecond() / Sampler.SLICE.toSeconds())
                .distinct()
                .count();
        long queued = byNode.values().stream()
                .mapToLong(samples ->
                        samples.stream().mapToLong(Sample::queued).max().orElse(0))
                .sum();
        long backlog = step.samples().stream().mapToLong(Sample::backlog).max().orElse(0);
        return new Point(
                at,
                slices * Sampler.SLICE.toSeconds(),
                step.samples().stream().mapToInt(Sample::level).max().orElse(0),
                forOperators ? byNode.size() : null,
                forOperators ? queued : null,
                forOperators ? backlog : null,
                counts(step.tally()),
                step.tally().hop(Hop.REQUEST).summary());
    }

    private static Map<String, Long> counts(Measurements tally) {
        var counts = new LinkedHashMap<String, Long>();
        for (Count count : Count.values()) {
            counts.put(Names.of(count), tally.counts().getOrDefault(count, 0L));
        }
        return counts;
    }

    private static ChannelView channel(Measurements.Sends sends, Collection<Step> steps) {
        var series = new ArrayList<@Nullable Long>();
        for (Step step : steps) {
            Measurements.Sends then =
                    step.tally().channels().get(sends.channel().id());
            series.add(then == null ? null : then.times().summary().p95Ms());
        }
        return new ChannelView(sends.channel(), sends.outcomes(), sends.times().summary(), series);
    }
}
