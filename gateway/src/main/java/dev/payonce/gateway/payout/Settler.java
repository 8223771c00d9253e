package dev.payonce.gateway.payout;

import dev.payonce.gateway.database.Change;
import dev.payonce.gateway.value.MerchantId;

/** What pays merchants their balances, as payouts see it. */
public interface Settler {
    /** Whether the merchant's channels lead to the operator's accounts. It then cannot pay out of them itself. */
    boolean collectsFor(MerchantId merchant);

    /**
     * Adds rows to the commit in which a payout of a balance succeeds, fails or is returned. The change may lose its
     * race and be built again, so this must do nothing but read and add to it.
     */
    void follow(Change change, Payout payout);
}
