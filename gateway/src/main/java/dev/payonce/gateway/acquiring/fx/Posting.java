package dev.payonce.gateway.acquiring.fx;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.value.Money;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a step of a converted payment adds to the ledger. Pure. The payment's own entries leave yuan with the merchant.
 * These pass the yuan to the FX position, which owes the merchant the price, so no entry mixes two currencies.
 *
 * @param amount may be zero, and is then not posted
 */
record Posting(Instruction cause, Entry.Kind kind, Money amount) {
    static List<Posting> of(Conversion conversion, Payment before, Payment after) {
        return after.instructions().stream()
                .filter(each ->
                        !before.instruction(each.no()).map(Instruction::state).equals(Optional.of(each.state())))
                .flatMap(each -> after.refunds().contains(each)
                        ? ofRefund(conversion, before, each)
                        : ofCharge(conversion, after.sale(), each))
                .toList();
    }

    private static Stream<Posting> ofCharge(Conversion conversion, Sale sale, Instruction charge) {
        if (!charge.isCharge() || charge.state() != State.SUCCEEDED) {
            return Stream.empty();
        }
        return Stream.of(
                new Posting(charge, Entry.Kind.FX_RECEIVED, charge.amount()),
                new Posting(charge, Entry.Kind.FX_MARGIN, Money.fen(conversion.margin())),
                new Posting(
                        charge,
                        Entry.Kind.FX_OWED,
                        new Money(conversion.amount(), sale.amount().currency())));
    }

    /** The yuan are set aside at once. The shares wait for success, which is final, so their running totals only grow. */
    private static Stream<Posting> ofRefund(Conversion conversion, Payment before, Instruction refund) {
        Money price = before.sale().amount();
        long stated = refund.statedAmount().minor();
        return switch (refund.state()) {
            case OPEN -> Stream.of(new Posting(refund, Entry.Kind.FX_REFUND_FUNDED, refund.amount()));
            case FAILED -> Stream.of(new Posting(refund, Entry.Kind.FX_REFUND_RELEASED, refund.amount()));
            case SUCCEEDED -> {
                long owed = share(conversion.amount(), price.minor(), before.refunded(), stated);
                long margin = share(conversion.margin(), price.minor(), before.refunded(), stated);
                yield Stream.of(
                        new Posting(refund, Entry.Kind.FX_REFUNDED, new Money(owed, price.currency())),
                        new Posting(refund, Entry.Kind.FX_MARGIN_RETURNED, Money.fen(margin)));
            }
            default -> Stream.empty();
        };
    }

    /** A part's share of a total. It is the running total that is rounded down, so all the parts make up the whole. */
    static long share(long total, long whole, long partsBefore, long part) {
        return Money.proRata(total, partsBefore + part, whole) - Money.proRata(total, partsBefore, whole);
    }
}
