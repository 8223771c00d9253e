package dev.payonce.gateway.clearing.reconciliation;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.database.SqlFile;
import dev.payonce.gateway.infra.value.MerchantId;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What a bill would have printed for a movement that none shows, and that a person confirms. */
record Unbilled(long coupon, long fee) {
    static final Unbilled NOTHING = new Unbilled(0, 0);

    /**
     * The coupon is the one that the payment records, and the fee, unless one is given, is the contracted one. If the bill
     * is held to be right, nothing moved and no fee was taken. With {@code to_merchant} the whole gross is taken back, so
     * no coupon comes off it too.
     */
    static Unbilled of(
            Handle handle, MerchantId merchant, Discrepancy found, Resolution resolution, @Nullable Integer feeRateBp) {
        long coupon = resolution.outcome() == Resolution.Outcome.TO_MERCHANT
                ? 0
                : handle.createQuery(SqlFile.of(Unbilled.class, "coupon"))
                        .bind("merchant", merchant.value())
                        .bind("no", found.number())
                        .mapTo(Long.class)
                        .findOne()
                        .orElse(0L);
        long contracted = feeRateBp == null || resolution.outcome() != Resolution.Outcome.OURS_STANDS
                ? 0
                : handle.select("SELECT fee_at(?, ?)", Math.abs(found.difference()) - coupon, feeRateBp)
                        .mapTo(Long.class)
                        .one();
        return new Unbilled(
                coupon,
                requireNonNullElse(resolution.providerFee(), found.difference() < 0 ? contracted : -contracted));
    }
}
