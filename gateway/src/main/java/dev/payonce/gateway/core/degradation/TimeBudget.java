package dev.payonce.gateway.core.degradation;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Timing;
import dev.payonce.gateway.infra.limit.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One request's share of time, and the moments that it passed on the way. It belongs to the request's thread. */
public final class TimeBudget {
    /** The caller is answered within this. */
    public static final Duration REQUEST = Duration.ofMillis(1200);

    public static final Duration CROSS_BORDER = Duration.ofSeconds(5);

    /** Waiting for the provider ends this long before the caller's time is up, which leaves time to answer. */
    public static final Duration MARGIN = REQUEST.minus(Timing.ANSWER_WAIT);

    /** A node that has a queue is slow to read a request, and slow to wake for its answer. */
    private static final Duration CROWDED_MARGIN = MARGIN.multipliedBy(4);

    private final InstantSource clock;
    private final long startNanos = System.nanoTime();
    private Duration limit = REQUEST;
    public final Instant receivedAt;
    public Instant verifiedAt;

    public @Nullable Instant routedAt;

    public @Nullable Instant recordedAt;

    private Duration margin = MARGIN;
    private @Nullable QueuePosition place;

    public TimeBudget(InstantSource clock) {
        this.clock = clock;
        receivedAt = clock.instant();
        verifiedAt = receivedAt;
    }

    /** The deadline of a request that has just arrived, from a caller who may have stated its own timeout. */
    public static Deadline deadline(@Nullable Duration callerTimeout) {
        return new Deadline(Timing.ANSWER_WAIT, callerTimeout == null ? null : callerTimeout.minus(MARGIN));
    }

    /** Widens the budget to a cross-border payment's. A timeout that the caller stated still holds. */
    public void crossBorder() {
        limit = CROSS_BORDER;
        Deadline.current().ifPresent(deadline -> deadline.dueAfter(providerWait()));
    }

    public Duration limit() {
        return limit;
    }

    /** The place that the request's attempt was given, if degradation level 3 queued it. */
    public @Nullable QueuePosition place() {
        return place;
    }

    private Duration spent() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    /** How much longer the provider may be waited for. Its call runs on, and a late answer is still evidence. */
    public Duration left() {
        return Deadline.within(providerWait().minus(spent()));
    }

    /**
     * A repeat that arrives while the first call is still waiting waits with it, and no longer. A pay code that was given
     * a place is answered with that at once.
     */
    public Duration leftFor(Instruction instruction) {
        if (place != null && instruction.request() instanceof InstructionRequest.Scan) {
            return Duration.ZERO;
        }
        Duration firstCall =
                Duration.between(clock.instant(), instruction.recordedAt().plus(providerWait()));
        return Collections.min(List.of(left(), firstCall));
    }

    private Duration providerWait() {
        return limit.minus(margin);
    }

    public void verified() {
        verifiedAt = clock.instant();
    }

    public void routed() {
        routedAt = clock.instant();
    }

    public void recorded(@Nullable QueueTicket ticket) {
        if (ticket != null && ticket.position() != null) {
            margin = CROWDED_MARGIN;
            place = ticket.announced() ? ticket.position() : null;
        }
        recordedAt = clock.instant();
    }
}
