package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.core.provider.Provider;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * One settlement and its totals, in minor units.
 *
 * @param date the last business day that it covers
 * @param provider with {@code account}, who paid the merchant directly; null if collected
 * @param carriedIn the nets of earlier settlements that were carried forward, or whose payouts failed
 * @param net gross, less refunds and fees, plus corrections and what was carried in
 * @param feesToInvoice if direct, the part of the fees that the provider did not keep, and so paid the merchant too
 */
public record Statement(
        String id,
        LocalDate date,
        Arrangement arrangement,
        Status status,
        @Nullable Provider provider,
        @Nullable String account,
        String currency,
        long items,
        long gross,
        long refunds,
        long fees,
        long corrections,
        long carriedIn,
        long net,
        long feesToInvoice,
        @Nullable String carriedTo,
        Instant createdAt,
        @Nullable Instant settledAt) {

    public enum Status {
        /** Its payout is under way, or its net is about to be set aside for a remittance. */
        PAYING,
        /** Its net is in a foreign currency, and waits for the operator's remittance. */
        PAYABLE,
        SETTLED,
        /** Its net is negative, too small to pay, or more than refunds have since left. A later settlement takes it over. */
        CARRIED,
        /** Its payout failed or bounced. A later settlement takes it over. */
        FAILED
    }
}
