package dev.payonce.gateway.payment;

import dev.payonce.gateway.instruction.Instruction;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One request's share of time, and the moments that it passed on the way. It belongs to the request's thread. */
public final class Budget {
    /** The caller is answered within this. */
    public static final Duration REQUEST = Duration.ofMillis(1200);
    /** The provider is waited for this long. Its call runs on, and a late answer is still evidence. */
    static final Duration PROVIDER = Duration.ofMillis(1100);

    private final InstantSource clock;
    private final long startNanos = System.nanoTime();
    final Instant receivedAt;
    Instant verifiedAt;

    @Nullable
    Instant routedAt;

    @Nullable
    Instant recordedAt;

    public Budget(InstantSource clock) {
        this.clock = clock;
        receivedAt = clock.instant();
        verifiedAt = receivedAt;
    }

    /** How much longer the provider may be waited for. */
    public Duration left() {
        return PROVIDER.minusNanos(System.nanoTime() - startNanos);
    }

    /** A repeat that arrives while the first call is still waiting waits with it, and no longer. */
    public Duration leftFor(Instruction instruction) {
        Duration firstCall =
                Duration.between(clock.instant(), instruction.recordedAt().plus(PROVIDER));
        return Collections.min(List.of(left(), firstCall));
    }

    void verified() {
        verifiedAt = clock.instant();
    }

    void routed() {
        routedAt = clock.instant();
    }

    void recorded() {
        recordedAt = clock.instant();
    }
}
