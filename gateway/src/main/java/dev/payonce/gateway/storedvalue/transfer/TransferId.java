package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.infra.value.MerchantId;

/** A transfer's business number, within its merchant. */
public record TransferId(MerchantId merchant, String transferNo) {
    /** No business number holds a {@code #}, so a transfer's instruction, evidence and events are never an order's. */
    private static final String PREFIX = "transfer#";

    static TransferId ofReference(MerchantId merchant, String reference) {
        return new TransferId(merchant, reference.substring(PREFIX.length()));
    }

    /** What its instruction, evidence and events are filed under. */
    String reference() {
        return PREFIX + transferNo;
    }

    /** What its ledger entries and its accounts' lines are filed under. */
    String subject() {
        return "transfer/" + transferNo;
    }
}
