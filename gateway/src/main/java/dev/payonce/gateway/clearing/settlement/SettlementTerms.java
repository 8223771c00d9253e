package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.acquiring.payout.PayoutId;
import dev.payonce.gateway.acquiring.payout.PayoutRequest;
import dev.payonce.gateway.core.change.Masked;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Recipient;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How a merchant is settled. There is a destination exactly if the arrangement is collected. */
public record SettlementTerms(
        Arrangement arrangement, Cycle cycle, @Nullable Destination destination) implements Masked {
    static final SettlementTerms DEFAULT = new SettlementTerms(Arrangement.DIRECT, Cycle.T1, null);

    /** When a collected merchant is paid. */
    public enum Cycle {
        /** On the next working day. */
        T1,
        /** On the next day, whatever day that is. */
        D1
    }

    /**
     * Where a collected merchant's payouts go.
     *
     * @param provider The provider that makes the payouts.
     * @param recipient Who receives them. It is masked in answers.
     * @param through The id of the merchant whose channel to the provider they leave by.
     */
    @SchemaName("")
    public record Destination(Provider provider, Recipient recipient, long through) {
        PayoutRequest payout(PayoutId id, Money amount, String remark) {
            return new PayoutRequest(id, amount, provider, recipient, remark);
        }
    }

    /** Two accounts may end alike, so the record also gets a mark that tells them apart. */
    @Override
    public SettlementTerms masked(Mask mask) {
        return shown(recipient -> new Recipient(
                recipient.masked().account() + " " + mask.of(Json.write(recipient)),
                recipient.masked().name()));
    }

    public SettlementTerms masked() {
        return shown(Recipient::masked);
    }

    private SettlementTerms shown(UnaryOperator<Recipient> hide) {
        return destination == null
                ? this
                : new SettlementTerms(
                        arrangement,
                        cycle,
                        new Destination(
                                destination.provider(), hide.apply(destination.recipient()), destination.through()));
    }
}
