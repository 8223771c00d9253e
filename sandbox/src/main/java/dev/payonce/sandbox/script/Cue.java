package dev.payonce.sandbox.script;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A fault, and how long it lasts or waits. */
public record Cue(Fault fault, long afterMs) {
    public static final Cue NONE = new Cue(Fault.NONE, 0);
    public static final long DEFAULT_AFTER_MS = 3000;

    private static final long HANG_MS = 60_000;

    /** With the fault's usual delay where none is given. */
    public static Cue of(Fault fault, @Nullable Long afterMs) {
        long usualMs = switch (fault) {
            case HANG -> HANG_MS;
            case NEVER_CONFIRMS -> Duration.ofDays(1).toMillis();
            case DROP -> 0;
            default -> DEFAULT_AFTER_MS;
        };
        return new Cue(fault, requireNonNullElse(afterMs, usualMs));
    }
}
