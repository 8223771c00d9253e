package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.infra.http.Problem;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;

/** Why settlement refuses a request. */
final class SettlementProblems {
    /** The price would start on a day whose payments are already billed. */
    static final ProblemCode ALREADY_PRICED = ProblemCode.conflict("already_priced");

    /** The day cannot be settled yet. */
    static final ProblemCode DAY_NOT_OVER = ProblemCode.conflict("day_not_over");

    /** Some merchants could not be settled. All the others are, and a repeat tries only what is left. */
    static final ProblemCode SETTLEMENT_INCOMPLETE = ProblemCode.conflict("settlement_incomplete");

    /** The settlement does not wait for a remittance. */
    static final ProblemCode NOT_PAYABLE = ProblemCode.conflict("not_payable");

    /** The refund would be paid with others' money. See `available`. */
    static final ProblemCode REFUND_EXCEEDS_BALANCE = ProblemCode.conflict("refund_exceeds_balance");

    /** The merchant's balance no longer covers a settlement, whose net is then carried forward. */
    static final ProblemCode EXCEEDS_BALANCE = ProblemCode.conflict("exceeds_balance");

    /** The merchant has no account that takes this provider and flow. */
    static final ProblemCode NO_CHANNEL = ProblemCode.unprocessable("no_channel");

    /** For `refund_exceeds_balance`: what the balance and the advance still cover, in minor units. */
    @AddsTo(Problem.class)
    static final Refusal.Fact<Long> AVAILABLE = new Refusal.Fact<>("available");

    private SettlementProblems() {}
}
