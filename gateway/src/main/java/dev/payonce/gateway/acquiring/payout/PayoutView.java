package dev.payonce.gateway.acquiring.payout;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.Progress;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Recipient;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A payout as the API and webhooks show it, with its recipient masked. */
public record PayoutView(
        String payoutNo,
        Payout.Status status,
        long amount,
        String currency,
        Provider provider,
        Recipient recipient,
        String remark,
        PayoutSource funding,
        String number,
        @Nullable String providerRef,
        @Nullable Map<String, String> action,
        @Nullable String failureCode,
        Instant acceptedAt,
        @Nullable Instant succeededAt,
        @Nullable Instant returnedAt) {

    public static PayoutView of(Payout payout) {
        Instruction instruction = payout.instruction();
        Progress progress = instruction.progress();
        return new PayoutView(
                payout.id().payoutNo(),
                payout.status(),
                instruction.amount().minor(),
                instruction.amount().currency().getCurrencyCode(),
                instruction.route().provider(),
                payout.recipient().masked(),
                payout.remark(),
                payout.funding(),
                instruction.no().value(),
                progress.providerRef(),
                payout.ended() || progress.action().isEmpty() ? null : progress.action(),
                payout.status() == Payout.Status.FAILED ? progress.reason() : null,
                instruction.recordedAt(),
                payout.succeededAt(),
                payout.status() == Payout.Status.RETURNED ? progress.since() : null);
    }
}
