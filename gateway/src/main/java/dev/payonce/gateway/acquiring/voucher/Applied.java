package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.acquiring.payment.Extras;
import dev.payonce.gateway.acquiring.payment.PaymentView;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.schema.SchemaName;
import java.util.Currency;

/**
 * A voucher as it counts toward one purchase.
 *
 * @param id The voucher's id, which starts with `vch_`.
 * @param hint The last few characters of the voucher's code.
 * @param amount What it takes off the price, in minor units.
 * @param currency The currency of what it takes off.
 */
@SchemaName("AppliedVoucher")
public record Applied(String id, String hint, long amount, Currency currency) {
    /** The voucher that was taken off the price. Present only if there is one. */
    @AddsTo(PaymentView.class)
    public static final Extras.Key<Applied> KEY = new Extras.Key<>("voucher", Applied.class);
}
