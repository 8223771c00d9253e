package dev.payonce.gateway.acquiring.payout;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.Progress;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.value.Recipient;
import java.time.Instant;
import java.util.Currency;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Money going out of the merchant's account. Even one that has succeeded can be returned by the recipient's bank.
 *
 * @param payoutNo Your own number for the payout.
 * @param status `accepted`: not known yet, so do not pay again under another number. `failed` and `returned` are final.
 * @param amount How much is sent, in minor units.
 * @param currency The currency that is sent.
 * @param provider The provider that sends the money.
 * @param recipient Who gets the money, masked.
 * @param remark What you said the money is for.
 * @param funding Whose money is spent: `own_account`, or `balance` for a settlement's payout.
 * @param number The number that the provider knows the payout by.
 * @param providerRef The provider's own id for the payout, once it has given one.
 * @param action While WeChat Pay waits for the recipient: the arguments of `requestMerchantTransfer`. Otherwise null.
 * @param failureCode Why the payout failed, usually in the provider's own code. Null unless it is `failed`.
 * @param acceptedAt When the gateway recorded the payout.
 * @param succeededAt When the money reached the recipient, if that was seen. It stays after a return.
 * @param returnedAt When the money came back. Null unless it is `returned`.
 */
public record PayoutView(
        String payoutNo,
        Payout.Status status,
        @Amount long amount,
        Currency currency,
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
                instruction.amount().currency(),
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
