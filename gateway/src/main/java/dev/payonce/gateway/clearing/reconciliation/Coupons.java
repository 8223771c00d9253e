package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.ledger.Entry;

/**
 * Books the coupons that the merchant funds. A movement is booked gross when it happens, and only its bill says how much
 * of it never moved.
 */
final class Coupons {
    private Coupons() {}

    /**
     * SQL that posts for new confirmations, given as {@code instruction_no, kind, provider, payee, amount, coupon}. A
     * converted sale's coupon is charged in the price's currency. Unwanted money's is nobody's, and its return undoes it.
     */
    static String posting(String confirmed) {
        return Entry.postingAll("""
                SELECT :merchant, 'coupon/' || c.instruction_no, posting.kind, provider, payee,
                    CASE WHEN c.kind IN ('payment', 'stray') THEN posting.amount ELSE -posting.amount END, posting.currency,
                    :now::timestamptz
                FROM (%s) c (instruction_no, kind, provider, payee, amount, coupon) JOIN home ON home.merchant_id = :merchant
                LEFT JOIN conversion x ON x.merchant_id = :merchant AND x.instruction_no = c.instruction_no,
                LATERAL (VALUES
                    (CASE WHEN c.kind IN ('stray', 'return') THEN 'stray_coupon' WHEN x.amount IS NULL THEN 'coupon'
                        ELSE 'coupon_in_yuan' END, coupon, 'CNY'),
                    ('coupon_converted', pro_rata(coupon, x.amount, c.amount), x.currency)) posting (kind, amount, currency)
                WHERE coupon > 0""".formatted(confirmed));
    }
}
