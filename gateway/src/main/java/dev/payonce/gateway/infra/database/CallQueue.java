package dev.payonce.gateway.infra.database;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/** The calls that wait for a batch. Merchants take its places in turn, so a thousand calls of one delay another's by one. */
final class CallQueue<I, O> {
    static final int MAX_BATCH = 256;
    private static final int MAX_EACH = 16_384;
    private static final int MAX_WAITING = 2 * MAX_EACH;

    /** The merchant whose turn is next is the first. */
    private final SequencedMap<String, Deque<Call<I, O>>> byMerchant = new LinkedHashMap<>();

    private volatile int size;

    /** Fails the call if there is no room. */
    synchronized void add(Call<I, O> call) {
        Deque<Call<I, O>> own = byMerchant.get(call.merchant());
        if (size >= MAX_WAITING || (own != null && own.size() >= MAX_EACH)) {
            call.output().completeExceptionally(new DatabaseFailure("too many statements are waiting"));
            return;
        }
        if (own == null) {
            own = new ArrayDeque<>();
            byMerchant.put(call.merchant(), own);
        }
        own.add(call);
        size = size + 1;
    }

    int size() {
        return size;
    }

    /** The next batch, without the calls that were given up on. */
    synchronized List<Call<I, O>> take() {
        var batch = new ArrayList<Call<I, O>>(Math.min(size, MAX_BATCH));
        while (size > 0 && batch.size() < MAX_BATCH) {
            var turn = byMerchant.firstEntry();
            do {
                Call<I, O> call = turn.getValue().removeFirst();
                size = size - 1;
                if (!call.output().isDone()) {
                    batch.add(call);
                }
            } while (byMerchant.size() == 1 && size > 0 && batch.size() < MAX_BATCH);
            if (turn.getValue().isEmpty()) {
                byMerchant.remove(turn.getKey());
            } else {
                byMerchant.putLast(turn.getKey(), turn.getValue());
            }
        }
        return batch;
    }
}
