package dev.payonce.gateway.core.degradation;

import java.util.List;

/** The degradation levels. Each includes those before it, and its ordinal is its number. */
public enum Level {
    NORMAL,
    /** Vouchers and promotions are off. */
    NO_MARKETING,
    /** Large amounts, and payments outside the merchant's main channels, are turned away. */
    SMALL_AND_ON_US,
    /** New payments queue, and are told their place. */
    QUEUE,
    /** No new payment is taken. */
    CLOSED;

    private static final List<Level> ALL = List.of(values());

    static Level of(long number) {
        return ALL.get((int) number);
    }

    public int number() {
        return ALL.indexOf(this);
    }

    public boolean atLeast(Level other) {
        return compareTo(other) >= 0;
    }
}
