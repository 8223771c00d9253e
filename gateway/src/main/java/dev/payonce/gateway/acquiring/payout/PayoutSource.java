package dev.payonce.gateway.acquiring.payout;

import dev.payonce.gateway.core.ledger.Entry.Kind;

/** Whose money a payout is, and so which of the ledger's accounts it is reserved from and goes back to. */
public enum PayoutSource {
    /** What the gateway's operator owes the merchant. A payout never takes more than there is. */
    BALANCE(Kind.PAYOUT_RESERVED, Kind.PAYOUT_RELEASED, Kind.PAYOUT_RETURNED),
    /** The merchant's own provider account, whose balance only the provider knows. */
    OWN_ACCOUNT(Kind.OWN_PAYOUT_RESERVED, Kind.OWN_PAYOUT_RELEASED, Kind.OWN_PAYOUT_RETURNED);

    final Kind reserved;
    final Kind released;
    final Kind returned;

    PayoutSource(Kind reserved, Kind released, Kind returned) {
        this.reserved = reserved;
        this.released = released;
        this.returned = returned;
    }
}
