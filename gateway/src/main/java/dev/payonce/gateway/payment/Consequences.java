package dev.payonce.gateway.payment;

import dev.payonce.gateway.instruction.Ask;
import dev.payonce.gateway.instruction.Decision;
import dev.payonce.gateway.instruction.Evidence;
import dev.payonce.gateway.instruction.Instruction;
import dev.payonce.gateway.instruction.Look;
import dev.payonce.gateway.instruction.State;
import dev.payonce.gateway.ledger.Entry;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a decision about one instruction means for its payment and for the books. Pure. */
record Consequences(Payment payment, List<Entry> entries, List<Instruction> issued) {
    static Consequences of(Payment before, Decision decision) {
        Instruction instruction = decision.after();
        Instant now = decision.evidence().at();
        Payment closed = decision.evidence().source() == Evidence.Source.MERCHANT ? before.close() : before;
        Payment after = closed.with(instruction);
        if (decision.reached(State.STRAY)) {
            Instruction giveBack = giveBack(instruction, now);
            return new Consequences(
                    after.with(giveBack), List.of(Entry.of(Entry.Kind.STRAY, instruction, now)), List.of(giveBack));
        }
        List<Entry> entries = posting(decision).stream()
                .map(kind -> Entry.of(kind, instruction, now))
                .toList();
        return new Consequences(after, entries, List.of());
    }

    private static Optional<Entry.Kind> posting(Decision decision) {
        boolean merchants = Payment.isMerchantRefund(decision.after());
        if (decision.reached(State.SUCCEEDED)) {
            if (!decision.after().isRefund()) {
                return Optional.of(Entry.Kind.PAYMENT);
            }
            return Optional.of(merchants ? Entry.Kind.REFUND : Entry.Kind.STRAY_RETURNED);
        }
        return merchants && decision.reached(State.FAILED) ? Optional.of(Entry.Kind.REFUND_RELEASED) : Optional.empty();
    }

    private static Instruction giveBack(Instruction stray, Instant now) {
        return Instruction.draft(
                stray.no().forReturn(),
                stray.reference(),
                new Ask.Refund(stray.no(), null, null),
                stray.amount(),
                stray.route(),
                now,
                new Look(Look.Step.SEND, now));
    }
}
