package dev.payonce.sandbox.store;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Consumer;

/** The providers' time: the machine's, plus an offset that only grows and that a restart keeps. */
public final class SandboxClock implements InstantSource {
    private record Move(long offsetMs) {}

    private final Consumer<Move> journal;
    private volatile long offsetMs;

    public SandboxClock(Store store) throws IOException {
        journal = store.journal("clock", Move.class, move -> offsetMs = move.offsetMs());
    }

    @Override
    public Instant instant() {
        return Instant.now().plusMillis(offsetMs);
    }

    @Override
    public long millis() {
        return System.currentTimeMillis() + offsetMs;
    }

    public long offsetMs() {
        return offsetMs;
    }

    /** An offset that is not larger than the present one changes nothing. */
    public synchronized void moveTo(long newOffsetMs) {
        if (newOffsetMs > offsetMs) {
            journal.accept(new Move(newOffsetMs));
            offsetMs = newOffsetMs;
        }
    }

    /** Whether a request's timestamp is current. Its sender may tell the real time, this time, or any between them. */
    public boolean isCurrent(Instant sent, Duration tolerance) {
        return !sent.isBefore(Instant.now().minus(tolerance))
                && !sent.isAfter(instant().plus(tolerance));
    }
}
