package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.limit.ConcurrencyLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Long work that is cheaper in company. Whoever gets a turn takes along others who are waiting for one. A caller
 * whom the batch did not serve gets nothing and must try alone, so the work must be safe to do twice.
 */
public final class BatchRunner<I, O> {
    private static final Logger LOG = LoggerFactory.getLogger(BatchRunner.class);

    /** {@code outputs} are those of the caller's whole batch, or none if it failed. */
    private record Caller<I, O>(I input, CompletableFuture<Map<I, O>> outputs) {}

    private final BlockingQueue<Caller<I, O>> waiting = new LinkedBlockingQueue<>();
    private final ConcurrencyLimit turns;
    private final int largest;
    private final Function<List<I>, Map<I, O>> work;

    /** {@code work} is given up to {@code largest} distinct inputs, and has an output for each that it served. */
    public BatchRunner(ConcurrencyLimit turns, int largest, Function<List<I>, Map<I, O>> work) {
        this.turns = turns;
        this.largest = largest;
        this.work = work;
    }

    /** Sheds the caller if no turn comes in time. */
    public Optional<O> call(I input) {
        var caller = new Caller<I, O>(input, new CompletableFuture<>());
        waiting.add(caller);
        try {
            turns.take(() -> waiting.remove(caller) && lead(caller));
        } finally {
            waiting.remove(caller);
        }
        return Optional.ofNullable(caller.outputs().join().get(input));
    }

    private boolean lead(Caller<I, O> leader) {
        var batch = new ArrayList<>(List.of(leader));
        waiting.drainTo(batch, largest - 1);
        try {
            Map<I, O> outputs =
                    work.apply(batch.stream().map(Caller::input).distinct().toList());
            batch.forEach(caller -> caller.outputs().complete(outputs));
        } catch (RuntimeException e) {
            LOG.info("Work for {} at once failed, so each will try alone: {}", batch.size(), e.getMessage());
        } finally {
            batch.forEach(caller -> caller.outputs().complete(Map.of()));
        }
        return true;
    }
}
