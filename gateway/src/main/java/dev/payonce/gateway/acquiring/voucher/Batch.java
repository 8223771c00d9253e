package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.infra.schema.SchemaName;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * Vouchers that were issued together.
 *
 * @param batchNo Your own number for the batch.
 * @param source Whether the gateway made the codes, or read them from your file.
 * @param name What the batch is called, or null.
 * @param count How many vouchers it has.
 * @param total The worth of one use of each, in minor units.
 * @param currency The currency of all its vouchers.
 * @param disabled Whether all its vouchers are stopped.
 * @param createdAt When the batch was issued.
 */
@SchemaName("VoucherBatch")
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
