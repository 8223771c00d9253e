package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.acquiring.payment.Extras;
import java.util.Currency;

/** A voucher as it counts toward one purchase. A payment shows this as its {@code voucher}. */
public record Applied(String id, String hint, long amount, Currency currency) {
    public static final Extras.Key<Applied> KEY = new Extras.Key<>("voucher", Applied.class);
}
