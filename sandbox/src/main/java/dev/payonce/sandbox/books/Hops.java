package dev.payonce.sandbox.books;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The steps a trade has taken, each with its millisecond. Immutable, and one long a step, since there are millions. */
public final class Hops {

    public enum Step {
        ORDERED(0),
        RECEIVED(1),
        CLEARING(2),
        RISK_CHECK(3),
        FREEZE(4),
        DEBIT(5),
        DECLINED(6),
        CLOSED(7),
        REVERSED(8),
        REFUNDED(9);

        /** What journals hold, so it never changes. */
        private final int code;

        Step(int code) {
            this.code = code;
        }

        private static Step of(long code) {
            return Stream.of(values())
                    .filter(step -> step.code == code)
                    .findFirst()
                    .orElseThrow();
        }
    }

    public record Hop(Step step, long atMs) {}

    static final Hops NONE = new Hops(new long[0]);

    private static final int RADIX = 100;

    @JsonValue
    private final long[] packed;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    private Hops(long[] packed) {
        this.packed = packed;
    }

    Hops then(Step step, long atMs) {
        long[] longer = Arrays.copyOf(packed, packed.length + 1);
        longer[packed.length] = atMs * RADIX + step.code;
        return new Hops(longer);
    }

    public List<Hop> list() {
        return Arrays.stream(packed)
                .mapToObj(hop -> new Hop(Step.of(hop % RADIX), hop / RADIX))
                .toList();
    }

    public boolean passed(Step step) {
        return Arrays.stream(packed).anyMatch(hop -> hop % RADIX == step.code);
    }
}
