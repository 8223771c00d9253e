package dev.payonce.gateway.acquiring.voucher;

import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/** Vouchers that were issued together. {@code total} is the worth of one use of each. */
public record Batch(
        String batchNo,
        Source source,
        @Nullable String name,
        long count,
        long total,
        Currency currency,
        boolean disabled,
        Instant createdAt) {
    public static final int MAX_VOUCHERS = 100_000;

    public enum Source {
        GENERATED,
        FILE
    }
}
