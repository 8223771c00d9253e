package dev.payonce.gateway.acquiring.payout;

import dev.payonce.gateway.infra.value.MerchantId;

/** A payout's business number, within its merchant. */
public record PayoutId(MerchantId merchant, String payoutNo) {
    /** No business number holds a {@code #}, so a payout's instruction, evidence and events are never an order's. */
    private static final String PREFIX = "payout#";

    static PayoutId ofReference(MerchantId merchant, String reference) {
        return new PayoutId(merchant, reference.substring(PREFIX.length()));
    }

    /** What its instruction, evidence and events are filed under. */
    public String reference() {
        return PREFIX + payoutNo;
    }
}
