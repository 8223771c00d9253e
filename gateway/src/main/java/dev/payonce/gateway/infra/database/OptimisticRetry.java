package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.value.Refusal;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The loser of a race reads again and decides again. */
public final class OptimisticRetry {
    /** Every round has a winner, so this is above the number of callers who can fairly want one record at once. */
    private static final int MAX_ROUNDS = 500;

    private OptimisticRetry() {}

    /**
     * Repeats a round of reading, deciding and committing until one has a result.
     *
     * @throws Refusal if every round was lost, in which case none of them wrote anything
     */
    public static <T> T untilWon(Supplier<Optional<T>> round) {
        for (int lost = 0; lost < MAX_ROUNDS; lost++) {
            Optional<T> result = round.get();
            if (result.isPresent()) {
                return result.get();
            }
        }
        throw Refusal.shed("Too many callers are changing this record at once.");
    }

    /** As {@link #untilWon(Supplier)}, for a caller who already has a reading. Only later rounds read afresh. */
    public static <S, T> T untilWon(S known, Supplier<S> read, Function<S, Optional<T>> round) {
        return round.apply(known).orElseGet(() -> untilWon(() -> round.apply(read.get())));
    }
}
