package dev.payonce.gateway.acquiring.voucher;

import java.util.Currency;
import org.jspecify.annotations.Nullable;

/** What a voucher is presented for, as far as the merchant has said. {@code spend} is the price, in minor units. */
public record Purchase(
        @Nullable Long spend,
        @Nullable Currency currency,
        @Nullable String payerRef) {}
