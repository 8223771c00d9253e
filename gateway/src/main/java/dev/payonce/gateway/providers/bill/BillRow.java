package dev.payonce.gateway.providers.bill;

import dev.payonce.gateway.infra.value.Fund;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One row, in the same terms for every provider. Amounts are in fen. Text that the row does not have is empty.
 *
 * @param line where the row is in its file, counted from 1; one bill may be several files
 * @param incoming whether {@code amount} came into the account, rather than left it
 * @param no the merchant's number for this very movement: a refund's own, and for a reversal the payment's. A fund
 *     statement may name only the payment, also on a refund
 * @param originalNo the merchant's number for the payment that a refund or a reversal undoes
 * @param providerRef the provider's number for it. Some give a refund none, and repeat the payment's
 * @param trace a card network's trace number and trace time, joined: the row's own, but on an adjustment those of the
 *     transaction that it adjusts, which is the only link that an adjustment has
 * @param amount gross, before fees and coupons, and never negative
 * @param fee what the provider kept, or if negative gave back. In a fund statement it is 0, and fees are rows
 * @param pending whether this is a refund that the provider had taken from the account but not yet delivered. It can
 *     still fail, so the row does not prove that it succeeded
 * @param coupon the part of {@code amount} that did not move, because a coupon of the merchant's own covered it
 * @param paidWith how the payer paid, if the row tells
 */
public record BillRow(
        long line,
        Kind kind,
        boolean incoming,
        String no,
        String originalNo,
        String providerRef,
        String trace,
        long amount,
        long fee,
        Instant time,
        boolean pending,
        long coupon,
        @Nullable Fund paidWith) {

    public enum Kind {
        PAYMENT,
        REFUND,
        /** A payment returned whole under its own number, because it was reversed or voided. */
        REVERSAL,
        /** A chargeback or a correction that the provider made. Only in a trade bill. */
        ADJUSTMENT,
        /** A fee taken or given back. This and the kinds below are only in a fund statement. */
        FEE,
        /** A transfer to someone else, or its return. */
        PAYOUT,
        /** Money sent on to the merchant's bank. */
        WITHDRAWAL,
        OTHER
    }

    /** The amount, negative if it left the account. */
    public long signedAmount() {
        return incoming ? amount : -amount;
    }
}
