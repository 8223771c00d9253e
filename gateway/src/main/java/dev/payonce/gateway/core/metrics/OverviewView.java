package dev.payonce.gateway.core.metrics;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.payonce.gateway.infra.schema.Keywords;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The last minutes of all nodes together.
 *
 * @param stepSeconds How much time one point covers.
 * @param points One for each step, oldest first.
 * @param totals The counts of the whole period.
 * @param hops How long each stage of a payment took, over the whole period.
 * @param channels At most 20: those with the most unknown outcomes, then the busiest.
 */
record OverviewView(
        long stepSeconds,
        List<OverviewPoint> points,
        OverviewCounts totals,
        List<HopTimes> hops,
        List<ChannelTimes> channels) {
    /**
     * One step of the overview.
     *
     * @param at When the step begins.
     * @param seconds How much of the step was sampled. Divide the counts by it for rates. 0 is a gap.
     * @param level The highest degradation level in the step, from 0 to 4.
     * @param nodes How many nodes were running. Null in one merchant's overview.
     * @param queued The most payments that were waiting to be sent. Null in one merchant's overview.
     * @param backlog The most jobs that were due, and that no node had taken. Null in one merchant's overview.
     * @param counts What happened in the step.
     * @param request How long new payments took to be answered.
     */
    record OverviewPoint(
            Instant at,
            long seconds,
            int level,
            @Nullable Integer nodes,
            @Nullable Long queued,
            @Nullable Long backlog,
            OverviewCounts counts,
            Histogram.Summary request) {}

    /**
     * What happened to requests for payments, and then to the payments.
     *
     * @param recorded New payments and attempts.
     * @param replayed Repeats of an earlier request.
     * @param turnedAway Requests that were refused with 429 or 503.
     * @param paid Payments that were paid.
     * @param failed Payments that failed.
     * @param closed Payments that were closed.
     * @param unsent Payments that could not be sent in time.
     */
    record OverviewCounts(
            long recorded, long replayed, long turnedAway, long paid, long failed, long closed, long unsent) {
        static OverviewCounts of(Measurements measured) {
            ToLongFunction<Count> count = which -> measured.counts().getOrDefault(which, 0L);
            return new OverviewCounts(
                    count.applyAsLong(Count.RECORDED),
                    count.applyAsLong(Count.REPLAYED),
                    count.applyAsLong(Count.TURNED_AWAY),
                    count.applyAsLong(Count.PAID),
                    count.applyAsLong(Count.FAILED),
                    count.applyAsLong(Count.CLOSED),
                    count.applyAsLong(Count.UNSENT));
        }
    }

    /**
     * How long one stage of a payment took.
     *
     * @param hop Which stage.
     * @param times Its times.
     */
    record HopTimes(Hop hop, @JsonUnwrapped Histogram.Summary times) {}

    /**
     * How one channel answered.
     *
     * @param channel Which channel.
     * @param outcomes Its sends, by how they were answered.
     * @param times Its times.
     * @param p95SeriesMs Its 95th percentile at each point, in milliseconds. Null where it sent nothing.
     */
    record ChannelTimes(
            @JsonUnwrapped ChannelName channel,
            Map<String, Long> outcomes,
            @JsonUnwrapped Histogram.Summary times,

            @Keywords("{'items':{'type':['integer','null']}}")
            List<@Nullable Long> p95SeriesMs) {}
}
