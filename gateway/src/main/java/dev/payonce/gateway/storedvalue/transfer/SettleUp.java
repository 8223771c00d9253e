package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.SchemaName;
import java.time.Instant;
import java.util.Currency;

/**
 * A payment between this bank and a peer, made outside the gateway.
 *
 * @param settleUpNo Your own number for the settle-up.
 * @param peerNo The peer that paid, or was paid.
 * @param direction `paid` if this bank paid the peer, and `received` if the peer paid this bank.
 * @param amount How much was paid, in minor units.
 * @param currency The peer's currency.
 * @param recordedBy The key or the user that recorded it.
 * @param recordedAt When it was recorded.
 */
record SettleUp(
        String settleUpNo,
        String peerNo,
        Direction direction,
        @Amount long amount,
        Currency currency,
        String recordedBy,
        Instant recordedAt) {
    enum Direction {
        PAID,
        RECEIVED
    }

    /**
     * A payment between this bank and a peer, to be recorded.
     *
     * @param settleUpNo Your own number for the settle-up. It is the idempotency key.
     * @param peerNo The peer whose position it changes.
     * @param direction `paid` if this bank has paid the peer, and `received` if it has been paid.
     * @param amount The payment's amount, in minor units of the peer's currency.
     */
    @SchemaName("SettleUpRequest")
    record Request(
            @BusinessNumber String settleUpNo,
            @BusinessNumber String peerNo,
            Direction direction,
            @Amount long amount) {}
}
