package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.instruction.Decision;
import dev.payonce.gateway.core.instruction.Evidence;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.NextAction;
import dev.payonce.gateway.core.instruction.Rules;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.core.ledger.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a decision about one instruction means for its payment and for the books. Pure. */
record Consequences(Payment payment, List<Entry> entries, List<Instruction> issued) {
    /** Between a return that failed and the next. The seventh and last comes after about 13 hours in all. */
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);

    private static final int PAUSE_GROWTH = 6;

    static Consequences of(Payment before, Decision decision) {
        Instruction instruction = decision.after();
        Instant now = decision.evidence().at();
        Payment closed = decision.evidence().source() == Evidence.Source.MERCHANT ? before.close() : before;
        Payment after = closed.with(instruction);
        List<Entry> entries = posting(decision).stream()
                .map(kind -> Entry.of(kind, instruction, now))
                .toList();
        return Rules.nextReturn(instruction, before.instructions())
                .filter(_ -> decision.reached(instruction.state()))
                .map(no -> giveBack(no, instruction, now))
                .map(giveBack -> new Consequences(after.with(giveBack), entries, List.of(giveBack)))
                .orElseGet(() -> new Consequences(after, entries, List.of()));
    }

    private static Optional<Entry.Kind> posting(Decision decision) {
        if (decision.reached(State.STRAY)) {
            return Optional.of(Entry.Kind.STRAY);
        }
        boolean merchants = Payment.isMerchantRefund(decision.after());
        if (decision.reached(State.SUCCEEDED)) {
            if (decision.after().isCharge()) {
                return Optional.of(Entry.Kind.PAYMENT);
            }
            return Optional.of(merchants ? Entry.Kind.REFUND : Entry.Kind.STRAY_RETURNED);
        }
        return merchants && decision.reached(State.FAILED) ? Optional.of(Entry.Kind.REFUND_RELEASED) : Optional.empty();
    }

    private static Instruction giveBack(InstructionNo no, Instruction owed, Instant now) {
        InstructionNo charge = owed.request() instanceof InstructionRequest.Refund failed ? failed.charge() : owed.no();
        Duration pause = no.returnTry() == 1
                ? Duration.ZERO
                : FIRST_PAUSE.multipliedBy(Math.powExact((long) PAUSE_GROWTH, no.returnTry() - 2));
        return Instruction.draft(
                no,
                owed.reference(),
                new InstructionRequest.Refund(charge, null, null),
                owed.amount(),
                owed.route(),
                now,
                new NextAction(NextAction.Step.SEND, now.plus(pause)));
    }
}
