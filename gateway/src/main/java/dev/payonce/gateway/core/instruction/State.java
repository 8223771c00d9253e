package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.infra.schema.SchemaName;

// These are all the transitions:
//   OPEN      → SUCCEEDED | FAILED | CLOSING | REVERSING
//   CLOSING   → SUCCEEDED | FAILED
//   REVERSING → REVERSED | FAILED | STRAY
//   FAILED    → REVERSED | STRAY
//   SUCCEEDED → REVERSED (only a payout, which may also bounce while it is still OPEN here)
//   REVERSED  → STRAY
/**
 * Where an attempt, a refund or a payout stands. In `open`, `closing` and `reversing` the outcome is not known yet.
 * `reversed` means that any money that had moved has gone back. `stray` is a charge that came when it was no longer
 * wanted, which the gateway returns.
 */
@SchemaName("InstructionState")
public enum State {
    /** The outcome is unknown. */
    OPEN,
    /** The provider is being asked to close the order. The payer may still get there first. */
    CLOSING,
    /** A reversal is recorded. Whatever happens now, the charge is never reported paid. */
    REVERSING,
    SUCCEEDED,
    /** Over with no money moved, on the provider's word. */
    FAILED,
    /** The provider confirmed a reversal or a bounce: any money that had moved has gone back. */
    REVERSED,
    /** Charged after all, when nobody wanted the money any more. It has to be returned. */
    STRAY;

    public boolean isOpen() {
        return this == OPEN || this == CLOSING || this == REVERSING;
    }
}
