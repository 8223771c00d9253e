package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.infra.value.MerchantId;
import org.jspecify.annotations.Nullable;

/**
 * A person's decision on a discrepancy.
 *
 * @param providerFee the fee that the provider took for a movement that no bill shows; negative if it gave one back. Null
 *     stands for the contracted fee
 * @param credential what the person acted with: an API key's id, or the command line
 * @param assignedTo the merchant that a row of the operator's queue goes to, with {@code to_merchant}
 */
public record Resolution(
        Outcome outcome,
        @Nullable Long providerFee,
        String resolvedBy,
        String credential,
        String reason,
        @Nullable MerchantId assignedTo) {
    public static final int MAX_NAME_CHARS = 64;
    public static final int MAX_TEXT_CHARS = 1000;

    public Resolution(
            Outcome outcome, @Nullable Long providerFee, String resolvedBy, String credential, String reason) {
        this(outcome, providerFee, resolvedBy, credential, reason, null);
    }

    boolean statesFee() {
        return providerFee != null && providerFee != 0;
    }

    /** Where the difference goes from suspense. */
    public enum Outcome {
        /** Back to the provider's account: our record is right. */
        OURS_STANDS,
        /** To the merchant's account: the provider is right, and the gain or loss is the merchant's. */
        TO_MERCHANT,
        /** To the write-offs: the provider is right, and the money is not the merchant's to be settled. */
        WRITTEN_OFF
    }
}
