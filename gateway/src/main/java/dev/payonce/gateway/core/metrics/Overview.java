package dev.payonce.gateway.core.metrics;

import dev.payonce.gateway.core.metrics.OverviewView.ChannelTimes;
import dev.payonce.gateway.core.metrics.OverviewView.HopTimes;
import dev.payonce.gateway.core.metrics.OverviewView.OverviewCounts;
import dev.payonce.gateway.core.metrics.OverviewView.OverviewPoint;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The last minutes of all nodes together, from their samples. It reads no payment. */
public record Overview(Database database) {

    private static final int POINTS = 60;
    /** An hour of sixteen nodes. With more, the oldest samples are left out. */
    private static final int MAX_SAMPLES = 12_000;

    private record Sample(Instant at, String node, int level, long queued, long backlog) {}

    private record Step(List<Sample> samples, Measurements measured) {
        static Step empty() {
            return new Step(new ArrayList<>(), Measurements.empty());
        }
    }

    /** Of one merchant, or with null of all. */
    OverviewView of(@Nullable MerchantId merchant, int minutes) {
        long stepSeconds = Math.ceilDiv(minutes * 60L, POINTS * Sampler.SLICE.toSeconds()) * Sampler.SLICE.toSeconds();
        TreeMap<Long, Step> steps = read(merchant, minutes, stepSeconds);
        Measurements whole = Measurements.empty();
        var points = new ArrayList<OverviewPoint>();
        if (!steps.isEmpty()) {
            for (long index = steps.firstKey(); index <= steps.lastKey(); index++) {
                Step step = steps.computeIfAbsent(index, _ -> Step.empty());
                whole.add(step.measured());
                points.add(point(Instant.ofEpochSecond(index * stepSeconds), step, merchant == null));
            }
        }
        return new OverviewView(
                stepSeconds,
                points,
                OverviewCounts.of(whole),
                whole.hops().entrySet().stream()
                        .map(hop -> new HopTimes(hop.getKey(), hop.getValue().summary()))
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
                .map(Row.mapper(row -> Map.entry(row.as(Sample.class), Optional.ofNullable(row.textOrNull("tally")))))
                .reduce(new TreeMap<>(), (steps, row) -> {
                    Step step =
                            steps.computeIfAbsent(row.getKey().at().getEpochSecond() / stepSeconds, _ -> Step.empty());
                    step.samples().add(row.getKey());
                    row.getValue()
                            .ifPresent(json -> step.measured().add(Json.MAPPER.readValue(json, Measurements.class)));
                    return steps;
                }));
    }

    private static OverviewPoint point(Instant at, Step step, boolean forOperators) {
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
        return new OverviewPoint(
                at,
                slices * Sampler.SLICE.toSeconds(),
                step.samples().stream().mapToInt(Sample::level).max().orElse(0),
                forOperators ? byNode.size() : null,
                forOperators ? queued : null,
                forOperators ? backlog : null,
                OverviewCounts.of(step.measured()),
                step.measured().hop(Hop.REQUEST).summary());
    }

    private static ChannelTimes channel(Measurements.Sends sends, Collection<Step> steps) {
        var series = new ArrayList<@Nullable Long>();
        for (Step step : steps) {
            Measurements.Sends then =
                    step.measured().channels().get(sends.channel().id());
            series.add(then == null ? null : then.times().summary().p95Ms());
        }
        return new ChannelTimes(sends.channel(), sends.outcomes(), sends.times().summary(), series);
    }
}
