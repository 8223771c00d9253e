package dev.payonce.gateway.acquiring.payment;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Progress;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Names;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A refund as the API and webhooks show it. */
public record RefundView(
        String refundNo,
        String orderNo,
        String status,
        long amount,
        String currency,
        long payerAmount,
        String payerCurrency,
        @Nullable String reason,
        Provider provider,
        String number,
        @Nullable String providerRef,
        @Nullable String failureCode,
        Instant acceptedAt,
        @Nullable Instant succeededAt) {

    public static RefundView of(Instruction refund) {
        var ask = (InstructionRequest.Refund) refund.request();
        Progress progress = refund.progress();
        boolean succeeded = refund.state() == State.SUCCEEDED;
        return new RefundView(
                requireNonNull(ask.refundNo()),
                refund.reference(),
                refund.state().isOpen() ? "accepted" : Names.of(refund.state()),
                refund.statedAmount().minor(),
                refund.statedAmount().currency().getCurrencyCode(),
                refund.amount().minor(),
                refund.amount().currency().getCurrencyCode(),
                ask.reason(),
                refund.route().provider(),
                refund.no().value(),
                progress.providerRef(),
                refund.state() == State.FAILED ? progress.reason() : null,
                refund.recordedAt(),
                succeeded ? progress.since() : null);
    }
}
