package dev.payonce.gateway.core.metrics;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What happened in some period, to one merchant or to all. Tallies add up. Not thread-safe. */
record Measurements(Map<Count, Long> counts, Map<Hop, Histogram> hops, Map<Long, Sends> channels) {
    static final int MAX_CHANNELS = 20;
    static final String UNKNOWN = "unknown";

    /** One channel's sends, and how each was answered. */
    record Sends(ChannelName channel, Map<String, Long> outcomes, Histogram times) {
        long unknown() {
            return outcomes.getOrDefault(UNKNOWN, 0L);
        }
    }

    static Measurements empty() {
        return new Measurements(new EnumMap<>(Count.class), new EnumMap<>(Hop.class), new HashMap<>());
    }

    void count(Count what, long times) {
        counts.merge(what, times, Long::sum);
    }

    Histogram hop(Hop hop) {
        return hops.computeIfAbsent(hop, _ -> new Histogram());
    }

    Sends sends(ChannelName channel) {
        return channels.computeIfAbsent(channel.id(), _ -> new Sends(channel, new TreeMap<>(), new Histogram()));
    }

    void add(Measurements other) {
        other.counts.forEach(this::count);
        other.hops.forEach((hop, times) -> hop(hop).add(times));
        for (Sends theirs : other.channels.values()) {
            Sends ours = sends(theirs.channel());
            theirs.outcomes().forEach((outcome, times) -> ours.outcomes().merge(outcome, times, Long::sum));
            ours.times().add(theirs.times());
        }
    }

    /** The channels that most need attention: those with the most unknown outcomes, then the busiest. */
    List<Sends> notableChannels() {
        return channels.values().stream()
                .sorted(Comparator.comparingLong(Sends::unknown)
                        .thenComparingLong(sends -> sends.times().count())
                        .reversed())
                .limit(MAX_CHANNELS)
                .toList();
    }

    Measurements withNotableChannels() {
        return new Measurements(
                counts,
                hops,
                notableChannels().stream()
                        .collect(Collectors.toMap(sends -> sends.channel().id(), sends -> sends)));
    }
}
