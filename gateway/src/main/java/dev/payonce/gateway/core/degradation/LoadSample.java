package dev.payonce.gateway.core.degradation;

import dev.payonce.gateway.infra.schema.SchemaName;
import java.util.Optional;

/**
 * The load on one node in one second.
 *
 * @param offered Payments that asked to be sent.
 * @param refused Those of them that found the queue full.
 * @param sent Payments whose turn came in time.
 * @param slow Those of them that took longer than the threshold to get their turn.
 * @param crowd The most that were waiting at once.
 * @param unknownPercent The share of the median merchant's sends whose outcome is unknown.
 */
@SchemaName("")
record LoadSample(long offered, long refused, long sent, long slow, long crowd, int unknownPercent) {
    /** Fewer refusals in a second than this are noise. */
    private static final int FEWEST_REFUSED = 20;
    /** The queue has stalled if it serves fewer than one in this many. */
    private static final int STALL_RATIO = 50;

    /** What is wrong, and the highest level that can help with it. */
    enum Strain {
        STALL(Level.CLOSED),
        SATURATION(Level.QUEUE),
        LATENCY(Level.QUEUE),
        /** Making payers wait does nothing for a provider that is not answering. */
        UNKNOWN_OUTCOMES(Level.SMALL_AND_ON_US);

        final Level highest;

        Strain(Level highest) {
            this.highest = highest;
        }
    }

    /** The worst that there is. */
    Optional<Strain> strain(Thresholds limits) {
        return strain(limits, 1);
    }

    /** Whether there is nothing, even at half of the thresholds, that this level helps with. */
    boolean calm(Thresholds limits, Level level) {
        return strain(limits, 2).filter(strain -> strain.highest.atLeast(level)).isEmpty();
    }

    private Optional<Strain> strain(Thresholds limits, int gain) {
        if (refused * gain >= FEWEST_REFUSED && refused * gain * 100 >= offered * limits.refusedPercent()) {
            return Optional.of(sent * STALL_RATIO < offered ? Strain.STALL : Strain.SATURATION);
        }
        if (crowd * gain >= limits.crowd() && slow * gain * 2 >= sent) {
            return Optional.of(Strain.LATENCY);
        }
        return unknownPercent * gain >= limits.unknownPercent()
                ? Optional.of(Strain.UNKNOWN_OUTCOMES)
                : Optional.empty();
    }

    String describe() {
        return "of its last %d payments, %d found the queue full and %d were sent, %d of them slowly; %d were waiting; %d%% unknown"
                .formatted(offered, refused, sent, slow, crowd, unknownPercent);
    }
}
