package dev.payonce.gateway.clearing.reconciliation;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.value.MerchantId;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What a bill would have printed for a movement that none shows, and that a person confirms. */
record Unbilled(long coupon, long fee) {
    static final Unbilled NOTHING = new Unbilled(0, 0);

    // A refund's share is rounded on the total so far, so that a full refund gives back the whole coupon.
    private static final String COUPON = """
            SELECT CASE WHEN own.no = charge.no THEN whole ELSE least(own.amount,
                greatest(0, pro_rata(whole, refunded + own.amount, charge.amount) - given_back)) END
            FROM instruction own
            JOIN instruction charge ON charge.merchant_id = own.merchant_id AND charge.no = coalesce(own.charge_no, own.no)
            LEFT JOIN confirmation billed ON billed.merchant_id = charge.merchant_id AND billed.instruction_no = charge.no,
            LATERAL (SELECT coalesce(billed.coupon, merchant_coupon(charge.funding, charge.amount)) AS whole) coupon,
            LATERAL (
                SELECT coalesce(sum(c.amount), 0)::bigint AS refunded, coalesce(sum(c.coupon), 0)::bigint AS given_back
                FROM instruction other JOIN confirmation c ON c.merchant_id = other.merchant_id AND c.instruction_no = other.no
                WHERE other.merchant_id = :merchant AND other.reference = own.reference AND other.charge_no = charge.no) earlier
            WHERE own.merchant_id = :merchant AND own.no = :no""";

    /**
     * The coupon is the one that the payment records, and the fee, unless one is given, is the contracted one. If the bill
     * is held to be right, nothing moved and no fee was taken. With {@code to_merchant} the whole gross is taken back, so
     * no coupon comes off it too.
     */
    static Unbilled of(
            Handle handle, MerchantId merchant, Discrepancy found, Resolution resolution, @Nullable Integer feeRateBp) {
        long coupon = resolution.outcome() == Resolution.Outcome.TO_MERCHANT
                ? 0
                : handle.createQuery(COUPON)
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
