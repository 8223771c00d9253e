package dev.payonce.sandbox.books;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** What never changes about a trade. */
public record Order(int id, Provider provider, String payee, Terms terms, long createdAtMs, long expiresAtMs) {
    private static final int BILLION = 1_000_000_000;
    private static final int REVERSAL_ORDINAL = 999;

    /** The provider's number for the payment. */
    public String providerNumber() {
        return providerNumber(0);
    }

    public String providerNumber(Refund refund) {
        return providerNumber(refund.ordinal());
    }

    /** What a bill calls the trade's reversal. */
    public String reversalNumber() {
        return providerNumber(REVERSAL_ORDINAL);
    }

    /** How much of a refund goes back to a coupon of this size. The payer's share is rounded half up. */
    public long couponShareFen(long couponFen, long refundFen) {
        return BigDecimal.valueOf(refundFen)
                .multiply(BigDecimal.valueOf(couponFen))
                .divide(BigDecimal.valueOf(terms.amountFen()), 0, RoundingMode.HALF_DOWN)
                .longValueExact();
    }

    /** It ends in the trade's id, so it needs no index; the time sets it apart from other sandboxes' numbers. */
    private String providerNumber(int ordinal) {
        return provider.numberPrefix + padded(ordinal, 1000) + padded(createdAtMs, BILLION) + padded(id, BILLION);
    }

    private static String padded(long value, long modulus) {
        return Long.toString(modulus + value % modulus).substring(1);
    }
}
