package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import java.time.Instant;
import java.util.Optional;

/**
 * One request to move money, and what is known of its outcome. {@code reference} is the business number of whatever it
 * was issued for, such as a payment's order number.
 */
public record Instruction(
        InstructionNo no,
        String reference,
        InstructionRequest request,
        Money amount,
        Route route,
        Instant recordedAt,
        Progress progress) {

    /** A new instruction. It is born unknown, with its first action already set. */
    public static Instruction draft(
            InstructionNo no,
            String reference,
            InstructionRequest request,
            Money amount,
            Route route,
            Instant now,
            NextAction first) {
        return new Instruction(no, reference, request, amount, route, now, Progress.born(now, first));
    }

    public State state() {
        return progress.state();
    }

    public InstructionKind kind() {
        return request.kind();
    }

    /** Whether it is a try at sending back money that nobody wanted. */
    public boolean isReturn() {
        return kind() == InstructionKind.RETURN;
    }

    public boolean isFailedReturn() {
        return state() == State.FAILED && isReturn();
    }

    /**
     * The number under which to send this money back: a stray charge's, or a return's that the provider has failed. A
     * person who fails one by hand has taken it over.
     */
    Optional<InstructionNo> nextReturn() {
        boolean owed =
                state() == State.STRAY || (isFailedReturn() && !ManualResolution.BY_HAND.equals(progress.reason()));
        return owed ? no.nextReturn() : Optional.empty();
    }

    /** A refund or a return. */
    public boolean isRepayment() {
        return request instanceof InstructionRequest.Refund;
    }

    public boolean isCharge() {
        return kind() == InstructionKind.CHARGE;
    }

    /** A refund's amount as the merchant stated it. {@link #amount} is what the payer gets. */
    public Money statedAmount() {
        return request instanceof InstructionRequest.Refund refund && refund.ofPrice() != null
                ? refund.ofPrice()
                : amount;
    }

    public MerchantId channelOwner() {
        return request instanceof InstructionRequest.Payout payout ? payout.through() : no.merchant();
    }

    Instruction with(Progress next) {
        return new Instruction(no, reference, request, amount, route, recordedAt, next);
    }

    Instruction with(Route standby) {
        return new Instruction(no, reference, request, amount, standby, recordedAt, progress);
    }
}
