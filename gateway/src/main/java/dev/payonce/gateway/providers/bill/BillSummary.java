package dev.payonce.gateway.providers.bill;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.payonce.gateway.core.provider.Provider;
import java.time.LocalDate;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * What a whole, undamaged file holds. Amounts are in minor units, and totals are gross.
 *
 * @param account the account as its connector's {@code payee} names it, if the file says
 * @param date the business day, if the file covers one day and says which
 * @param refunds refunds and reversals
 * @param fees the net cost: fees taken, less fees given back
 * @param others rows that are not payments, refunds, reversals or fees
 * @param othersNet what those rows brought in, less what they took out
 */
public record BillSummary(
        Provider provider,
        BillKind kind,
        @Nullable String account,
        @Nullable LocalDate date,
        long rows,
        long payments,
        long paymentsTotal,
        long refunds,
        long refundsTotal,
        long fees,
        long others,
        long othersNet) {

    @JsonProperty
    public Currency currency() {
        return provider.currencyOf(requireNonNullElse(account, ""));
    }
}
