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
    /** The merchant whose turn is next is the first. Each item is kept with its serial number in its merchant's queue. */
    private final SequencedMap<MerchantId, SequencedMap<T, Long>> byMerchant = new LinkedHashMap<>();

    private int size;

    /** Reserved places, ready or not. */
    int size() {
        return size;
    }

    boolean hasReady() {
        return !byMerchant.isEmpty();
    }

    /** The worst place that the merchant's next item would have, as things stand. The first place is 1. */
    int nextPlace(MerchantId merchant) {
        int own = reserved.getOrDefault(merchant, 0);
        return (int) Math.min(size + 1L, (own + 1L) * (reserved.size() + (own == 0 ? 1 : 0)));
    }

    /** The worst place that a ready item has, or 0 if it is not here. */
    int placeOf(MerchantId merchant, T item) {
        SequencedMap<T, Long> items = byMerchant.get(merchant);
        Long serial = items == null ? null : items.get(item);
        if (items == null || serial == null) {
            return 0;
        }
        long own = Math.min(items.size(), serial - items.firstEntry().getValue() + 1);
        return (int) Math.min(size, own * byMerchant.size());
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
        SequencedMap<T, Long> items = byMerchant.computeIfAbsent(merchant, _ -> new LinkedHashMap<>());
        items.put(item, items.isEmpty() ? 0 : items.lastEntry().getValue() + 1);
    }

    /** Requires {@link #hasReady}. */
    T take() {
        var turn = byMerchant.pollFirstEntry();
        T item = turn.getValue().pollFirstEntry().getKey();
        if (!turn.getValue().isEmpty()) {
            byMerchant.putLast(turn.getKey(), turn.getValue());
        }
        cancel(turn.getKey());
        return item;
    }

    List<T> takeAll(Predicate<T> which) {
        var taken = new ArrayList<T>();
        byMerchant.forEach((merchant, items) -> {
            for (T item : items.keySet().stream().filter(which).toList()) {
                items.remove(item);
                cancel(merchant);
                taken.add(item);
            }
        });
        byMerchant.values().removeIf(Map::isEmpty);
        return taken;
    }
}
