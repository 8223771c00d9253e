package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.schema.SchemaName;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * One settlement and its totals, in minor units.
 *
 * @param id The settlement's id. It is also the number of its payout.
 * @param date The last business day that it covers.
 * @param arrangement Who pays the merchant. `direct`: the provider. `collected`: the operator. `remitted`: a bank, in a foreign currency.
 * @param status `paying`: under way. `payable`: waits for a remittance. A later settlement takes over one that is `carried` or `failed`.
 * @param provider The provider that paid the merchant. Null unless the settlement is direct.
 * @param account The account at that provider. Null unless the settlement is direct.
 * @param currency The currency of the amounts.
 * @param items How many payments, refunds and corrections it has.
 * @param gross The sum of its payments, after the merchant's own coupons.
 * @param refunds The sum of its refunds.
 * @param fees The merchant's fees, less those that refunds gave back.
 * @param corrections What resolved discrepancies gave to the merchant. Negative if they took from it.
 * @param carriedIn The nets of earlier settlements that were carried forward, or whose payouts failed.
 * @param net `gross` - `refunds` - `fees` + `corrections` + `carried_in`.
 * @param feesToInvoice If direct, the part of the fees that the provider did not keep, and so paid to the merchant too.
 * @param carriedTo The later settlement that took this net over.
 * @param createdAt When it was made.
 * @param settledAt When the merchant was paid. Null until then.
 */
@SchemaName("Settlement")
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
