package dev.payonce.sandbox.bills;

import static java.util.Objects.requireNonNull;

import dev.payonce.sandbox.books.Order;
import dev.payonce.sandbox.books.Payout;
import dev.payonce.sandbox.books.Refund;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.books.Terms;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Money into or out of an account.
 *
 * @param number the merchant's number for it
 * @param amountFen gross, and signed only in an adjustment
 * @param dueFeeFen the fee by the contract: positive when charged, negative when given back
 * @param feeFen the fee in fact
 * @param sale the payment that it concerns, if any
 * @param refund the refund that it concerns, as that stood when the day closed
 */
public record Movement(
        Kind kind,
        String number,
        String providerNumber,
        long atMs,
        long amountFen,
        long dueFeeFen,
        long feeFen,
        @Nullable Sale sale,
        @Nullable Refund refund) {
    public enum Kind {
        PAYMENT,
        /** A payment made by another system on the account. */
        OTHER,
        REFUND,
        REVERSAL,
        /** The money of a refund that was billed and then failed. */
        REFUND_RETURN,
        PAYOUT,
        BOUNCE,
        ADJUSTMENT;

        public boolean sells() {
            return this == PAYMENT || this == OTHER;
        }

        public boolean givesBack() {
            return this == REFUND || this == REVERSAL;
        }
    }

    public record Sale(Order order, long couponFen, long paidAtMs) {
        /** An unpaid trade counts as paid when it was created. */
        static Sale of(Standing trade) {
            return new Sale(
                    trade.order(),
                    trade.couponFen(),
                    trade.charged() ? trade.paidAtMs() : trade.order().createdAtMs());
        }
    }

    /** What no two movements of an account share. */
    record Key(Kind kind, String providerNumber) {}

    private static final long FEE_BASIS_POINTS = 60;

    /** 0.60%, rounded half up. */
    static long fee(long amountFen) {
        return BigDecimal.valueOf(amountFen)
                .multiply(BigDecimal.valueOf(FEE_BASIS_POINTS, 4))
                .setScale(0, RoundingMode.HALF_UP)
                .longValueExact();
    }

    static Movement payment(Kind kind, Sale sale) {
        Terms terms = sale.order().terms();
        long feeFen = fee(terms.amountFen());
        return new Movement(
                kind,
                terms.number(),
                sale.order().providerNumber(),
                sale.paidAtMs(),
                terms.amountFen(),
                feeFen,
                feeFen,
                sale,
                null);
    }

    static Movement refund(Kind kind, Sale sale, Refund refund, long atMs, long feeFen) {
        return new Movement(
                kind,
                refund.number(),
                sale.order().providerNumber(refund),
                atMs,
                refund.amountFen(),
                feeFen,
                feeFen,
                sale,
                refund);
    }

    static Movement payout(Kind kind, Payout payout, long atMs) {
        return new Movement(kind, payout.number(), payout.providerNumber(), atMs, payout.amountFen(), 0, 0, null, null);
    }

    /** What undoes this payment. */
    Movement reversal(long reversedAtMs) {
        return new Movement(
                Kind.REVERSAL,
                number,
                original().order().reversalNumber(),
                reversedAtMs,
                amountFen,
                -dueFeeFen,
                -dueFeeFen,
                sale,
                null);
    }

    Movement with(long newAmountFen, long newFeeFen) {
        return new Movement(kind, number, providerNumber, atMs, newAmountFen, dueFeeFen, newFeeFen, sale, refund);
    }

    Key key() {
        return new Key(kind, providerNumber);
    }

    /** The sale, which every row of a trade bill has. */
    public Sale original() {
        return requireNonNull(sale);
    }

    /** Positive into the account, before the fee. */
    public long signedFen() {
        return kind.givesBack() || kind == Kind.PAYOUT ? -amountFen : amountFen;
    }

    public long netFen() {
        return signedFen() - feeFen;
    }
}
