package dev.payonce.gateway.acquiring.payout;

import dev.payonce.gateway.core.instruction.Route;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.providers.channel.Channel;

/** What pays merchants their balances, as payouts see it. */
public interface Settler {
    /** Whether the account holds nobody's money but the merchant's. Only then may the merchant pay out of it. */
    boolean isMerchantsAlone(MerchantId merchant, Route route);

    /** The channel of {@code through} by which the operator pays, given the first that it has to the provider. */
    Channel payingChannel(MerchantId paid, MerchantId through, Channel primary);

    /**
     * Adds rows to the commit in which a payout of a balance succeeds, fails or is returned. The change may lose its
     * race and be built again, so this must do nothing but read and add to it.
     */
    void follow(Change change, Payout payout);
}
