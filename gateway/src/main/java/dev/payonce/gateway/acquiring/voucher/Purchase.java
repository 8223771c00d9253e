package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.TextLine;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * What a voucher is presented for, as far as the merchant has said.
 *
 * @param spend The price, in minor units. Required if the voucher has a `min_spend`.
 * @param currency The currency of `spend`. If given, it must be the voucher's.
 * @param payerRef Your own id for the payer. Required if the voucher has a limit for each payer. It also keeps one payer's guesses from stopping others.
 */
public record Purchase(
        @Amount @Nullable Long spend,
        @Nullable Currency currency,
        @TextLine(128) @Nullable String payerRef) {}
