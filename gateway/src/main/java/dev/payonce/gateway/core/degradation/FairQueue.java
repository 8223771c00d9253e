package dev.payonce.gateway.core.degradation;

import dev.payonce.gateway.infra.value.MerchantId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Predicate;

/**
 * Serves merchants in turn, one item each, and each merchant's items in order. So a merchant with a thousand waiting
 * delays another's by one. A place is reserved before its item is ready. Not thread-safe.
 */
final class FairQueue<T> {
    private final Map<MerchantId, Integer> reserved = new HashMap<>();
    /** The merchant whose turn is next is the first. Each item is kept with its serial number in that lane. */
    private final SequencedMap<MerchantId, SequencedMap<T, Long>> lanes = new LinkedHashMap<>();

    private int size;

    /** Reserved places, ready or not. */
    int size() {
        return size;
    }

    boolean hasReady() {
        return !lanes.isEmpty();
    }

    /** The worst place that the merchant's next item would have, as things stand. The first place is 1. */
    int nextPlace(MerchantId merchant) {
        int own = reserved.getOrDefault(merchant, 0);
        return (int) Math.min(size + 1L, (own + 1L) * (reserved.size() + (own == 0 ? 1 : 0)));
    }

    /** The worst place that a ready item has, or 0 if it is not here. */
    int placeOf(MerchantId merchant, T item) {
        SequencedMap<T, Long> lane = lanes.get(merchant);
        Long serial = lane == null ? null : lane.get(item);
        if (lane == null || serial == null) {
            return 0;
        }
        long own = Math.min(lane.size(), serial - lane.firstEntry().getValue() + 1);
        return (int) Math.min(size, own * lanes.size());
    }

    void reserve(MerchantId merchant) {
        reserved.merge(merchant, 1, Integer::sum);
        size++;
    }

    void cancel(MerchantId merchant) {
        reserved.computeIfPresent(merchant, (_, count) -> count == 1 ? null : count - 1);
        size--;
    }

    /** Fills a place that the merchant has reserved. */
    void add(MerchantId merchant, T item) {
        SequencedMap<T, Long> lane = lanes.computeIfAbsent(merchant, _ -> new LinkedHashMap<>());
        lane.put(item, lane.isEmpty() ? 0 : lane.lastEntry().getValue() + 1);
    }

    /** Requires {@link #hasReady}. */
    T take() {
        var turn = lanes.pollFirstEntry();
        T item = turn.getValue().pollFirstEntry().getKey();
        if (!turn.getValue().isEmpty()) {
            lanes.putLast(turn.getKey(), turn.getValue());
        }
        cancel(turn.getKey());
        return item;
    }

    List<T> takeAll(Predicate<T> which) {
        var taken = new ArrayList<T>();
        lanes.forEach((merchant, lane) -> {
            for (T item : lane.keySet().stream().filter(which).toList()) {
                lane.remove(item);
                cancel(merchant);
                taken.add(item);
            }
        });
        lanes.values().removeIf(Map::isEmpty);
        return taken;
    }
}
