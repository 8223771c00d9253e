package dev.payonce.sandbox.bills;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/** A difference to put into a bill. */
public record Plant(
        Kind kind, @Nullable String number, @Nullable Long amountFen) {
    /** In the order in which they are planted. */
    public enum Kind {
        THEIRS_ONLY,
        NEXT_DAY,
        FEE,
        ADJUSTMENT,
        STATE,
        AMOUNT,
        DUPLICATE,
        MISSING;

        /** The others are misprints in the trade bill alone. */
        boolean movesMoney() {
            return this == THEIRS_ONLY || this == NEXT_DAY || this == FEE || this == ADJUSTMENT;
        }
    }

    long amountOr(long usualFen) {
        return requireNonNullElse(amountFen, usualFen);
    }
}
