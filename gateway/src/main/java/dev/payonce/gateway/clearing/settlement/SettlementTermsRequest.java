package dev.payonce.gateway.clearing.settlement;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.acquiring.payout.RecipientRequest;
import dev.payonce.gateway.clearing.settlement.SettlementTerms.Cycle;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.schema.Default;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.Values;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import jakarta.validation.constraints.Min;
import org.jspecify.annotations.Nullable;

/**
 * How a merchant is to be settled.
 *
 * @param arrangement Whose accounts receive the payments. Only `collected` takes the other fields, and it needs `provider` and `recipient`.
 * @param cycle When the merchant is paid. `t1`: on the next working day. `d1`: on the next day.
 * @param provider The provider that makes the payouts.
 * @param recipient Who receives the payouts.
 * @param through The id of the merchant whose channel pays. By default, this one.
 */
record SettlementTermsRequest(
        @Values({"direct", "collected"}) Arrangement arrangement,
        @Default("t1") @Nullable Cycle cycle,
        @Nullable Provider provider,
        @Nullable RecipientRequest recipient,
        @DescribedAs(Long.class) @Min(1) @Nullable Long through) {
    SettlementTerms terms(MerchantId merchant) {
        if (arrangement == Arrangement.DIRECT) {
            requireAbsent("cycle", cycle);
            requireAbsent("provider", provider);
            requireAbsent("recipient", recipient);
            requireAbsent("through", through);
            return SettlementTerms.DEFAULT;
        }
        if (provider == null || recipient == null) {
            throw Refusal.invalid(provider == null ? "provider" : "recipient", "is required");
        }
        var destination = new SettlementTerms.Destination(
                provider, recipient.recipient(), requireNonNullElse(through, merchant.value()));
        return new SettlementTerms(arrangement, requireNonNullElse(cycle, Cycle.T1), destination);
    }

    private static void requireAbsent(String field, @Nullable Object value) {
        if (value != null) {
            throw Refusal.invalid(field, "is only for a collected merchant");
        }
    }
}
