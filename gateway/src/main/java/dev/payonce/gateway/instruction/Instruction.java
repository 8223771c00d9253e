package dev.payonce.gateway.instruction;

import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.Money;
import java.time.Instant;
import java.util.Optional;

/**
 * One request to move money, and what is known of its outcome. {@code reference} is the business number of whatever it
 * was issued for, such as a payment's order number.
 */
public record Instruction(
        InstructionNo no, String reference, Ask ask, Money amount, Route route, Instant recordedAt, Progress progress) {

    /** A new instruction. It is born unknown, with its first look already set. */
    public static Instruction draft(
            InstructionNo no, String reference, Ask ask, Money amount, Route route, Instant now, Look first) {
        return new Instruction(no, reference, ask, amount, route, now, Progress.born(now, first));
    }

    public State state() {
        return progress.state();
    }

    /** Whether it is a try at sending back money that nobody wanted. */
    public boolean isReturn() {
        return no.returnTry() > 0;
    }

    public boolean isFailedReturn() {
        return state() == State.FAILED && isReturn();
    }

    /**
     * The number under which to send this money back: a stray charge's, or a return's that the provider has failed. A
     * person who fails one by hand has taken it over.
     */
    Optional<InstructionNo> nextReturn() {
        boolean owed = state() == State.STRAY || (isFailedReturn() && !Verdict.BY_HAND.equals(progress.reason()));
        return owed ? no.nextReturn() : Optional.empty();
    }

    public boolean isRefund() {
        return ask instanceof Ask.Refund;
    }

    public boolean isCharge() {
        return ask instanceof Ask.Scan || ask instanceof Ask.Order;
    }

    /** A refund's amount as the merchant stated it. {@link #amount} is what the payer gets. */
    public Money statedAmount() {
        return ask instanceof Ask.Refund refund && refund.ofPrice() != null ? refund.ofPrice() : amount;
    }

    public MerchantId channelOwner() {
        return ask instanceof Ask.Payout payout ? payout.through() : no.merchant();
    }

    Instruction with(Progress next) {
        return new Instruction(no, reference, ask, amount, route, recordedAt, next);
    }

    Instruction with(Route standby) {
        return new Instruction(no, reference, ask, amount, standby, recordedAt, progress);
    }
}
