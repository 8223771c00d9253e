package dev.payonce.gateway.acquiring.payment;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Progress;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.Values;
import dev.payonce.gateway.infra.value.Names;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * Money going back to a payer.
 *
 * @param refundNo Your own number for the refund.
 * @param orderNo The payment that is refunded.
 * @param status `accepted`: not known yet, so do not refund again under another number.
 * @param amount The part of the price that is refunded, in minor units.
 * @param currency The currency of the price.
 * @param payerAmount What the payer gets back: the same share of what they were charged.
 * @param payerCurrency The currency that the payer was charged in.
 * @param reason The reason that you gave.
 * @param provider The provider that the money goes back through.
 * @param number The number that the provider knows the refund by.
 * @param providerRef The provider's own id for the refund.
 * @param failureCode Why it failed, usually in the provider's own code.
 * @param acceptedAt When the gateway recorded it.
 * @param succeededAt When the gateway learnt that it had succeeded.
 */
public record RefundView(
        String refundNo,
        String orderNo,
        @Values({"accepted", "succeeded", "failed"}) String status,
        @Amount long amount,
        Currency currency,
        long payerAmount,
        Currency payerCurrency,
        @Nullable String reason,
        Provider provider,
        String number,
        @Nullable String providerRef,
        @Nullable String failureCode,
        Instant acceptedAt,
        @Nullable Instant succeededAt) {

    public static RefundView of(Instruction refund) {
        var request = (InstructionRequest.Refund) refund.request();
        Progress progress = refund.progress();
        boolean succeeded = refund.state() == State.SUCCEEDED;
        return new RefundView(
                requireNonNull(request.refundNo()),
                refund.reference(),
                refund.state().isOpen() ? "accepted" : Names.of(refund.state()),
                refund.statedAmount().minor(),
                refund.statedAmount().currency(),
                refund.amount().minor(),
                refund.amount().currency(),
                request.reason(),
                refund.route().provider(),
                refund.no().value(),
                progress.providerRef(),
                refund.state() == State.FAILED ? progress.reason() : null,
                refund.recordedAt(),
                succeeded ? progress.since() : null);
    }
}
