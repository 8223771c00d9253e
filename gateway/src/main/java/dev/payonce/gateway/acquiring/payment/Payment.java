package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Progress;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.infra.value.Money;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a payment with all of its instructions, oldest first. Every change to any of them is stored only if
 * {@code version} is still current, so the rules below always see the whole truth.
 *
 * @param version 0 until it is stored
 * @param closing whether it was closed to new attempts, by the merchant or by its expiry
 */
public record Payment(
        PaymentId id,
        int version,
        Status status,
        boolean closing,
        Sale sale,
        Times times,
        List<Instruction> instructions) {

    /** {@code paid_at} is not among these: it belongs to the attempt that succeeded. */
    public record Times(
            Instant acceptedAt, Instant expiresAt, @Nullable Instant settledAt) {}

    static Payment accept(PaymentId id, Sale sale, Instant now, Instant expiresAt) {
        return new Payment(id, 0, Status.ACCEPTED, false, sale, new Times(now, expiresAt, null), List.of());
    }

    public List<Instruction> attempts() {
        return instructions.stream().filter(Instruction::isCharge).toList();
    }

    /** At most one attempt is open, since a new one starts only when the earlier ones are proven over. */
    public Optional<Instruction> openAttempt() {
        return find(each -> each.isCharge() && each.state().isOpen());
    }

    /** What the payer needs in order to pay the open attempt. It is empty unless paying is wanted. */
    public Map<String, String> meansToPay() {
        return openAttempt()
                .filter(attempt -> attempt.state() == State.OPEN)
                .map(attempt -> attempt.progress().action())
                .orElse(Map.of());
    }

    public Optional<Instruction> paidAttempt() {
        return find(each -> each.isCharge() && each.state() == State.SUCCEEDED);
    }

    public Optional<Instruction> instruction(InstructionNo no) {
        return find(each -> each.no().equals(no));
    }

    /** The refunds that the merchant asked for, as opposed to returns of stray money. */
    public List<Instruction> refunds() {
        return instructions.stream().filter(Payment::isMerchantRefund).toList();
    }

    public long refunded() {
        return sumOfRefunds(refund -> refund.state() == State.SUCCEEDED, Instruction::statedAmount);
    }

    /** A refund's amount is reserved from when it is recorded until it is proven failed. */
    public long refundable() {
        return status == Status.PAID
                ? sale.amount().minor() - sumOfRefunds(Payment::reserves, Instruction::statedAmount)
                : 0;
    }

    /**
     * What the payer gets back for a further refund of this much of the price. The running total is rounded down, and
     * not each part, so the parts of a full refund add up to exactly what was charged.
     */
    public long shareOfDue(long ofPrice) {
        long stated = sumOfRefunds(Payment::reserves, Instruction::statedAmount) + ofPrice;
        long total = Money.proRata(sale.due().minor(), stated, sale.amount().minor());
        return total - sumOfRefunds(Payment::reserves, Instruction::amount);
    }

    private static boolean reserves(Progress refund) {
        return refund.state() != State.FAILED || refund.charged();
    }

    static boolean isMerchantRefund(Instruction instruction) {
        return instruction.request() instanceof InstructionRequest.Refund refund && refund.refundNo() != null;
    }

    /** The payment with this instruction added or brought up to date, and with the status that follows. */
    Payment with(Instruction changed) {
        var all = new ArrayList<>(instructions);
        instruction(changed.no()).ifPresentOrElse(old -> all.set(all.indexOf(old), changed), () -> all.add(changed));
        return new Payment(id, version, status, closing, sale, times, List.copyOf(all)).restated();
    }

    /** A new attempt may confirm, as the first could have, that it is no repeat of a sale that is open. */
    Payment rungUpAs(Sale again) {
        Sale.Origin was = sale.origin();
        var origin = new Sale.Origin(
                was.store(),
                was.terminal(),
                was.payerRef(),
                was.anotherSale() || again.origin().anotherSale());

        return new Payment(id, version, status, closing, sale.from(origin), times, instructions);
    }

    public Optional<Review> review() {
        return sale.extras().get(Review.KEY);
    }

    /** Whether it waits for a person's decision. */
    public boolean isHeld() {
        return status == Status.ACCEPTED && review().orElse(null) == Review.PENDING;
    }

    Payment reviewed(Review outcome) {
        boolean refused = outcome == Review.REFUSED;
        return new Payment(id, version, status, refused, sale.with(Review.KEY, outcome), times, instructions)
                .restated();
    }

    Payment expiring(Instant at) {
        return new Payment(id, version, status, closing, sale, new Times(times.acceptedAt(), at, null), instructions);
    }

    Payment close() {
        return new Payment(id, version, status, true, sale, times, instructions).restated();
    }

    Payment nextVersion() {
        return new Payment(id, version + 1, status, closing, sale, times, instructions);
    }

    private Payment restated() {
        return new Payment(id, version, nextStatus(), closing, sale, times, instructions);
    }

    private Status nextStatus() {
        if (paidAttempt().isPresent()) {
            return Status.PAID;
        }
        if (openAttempt().isPresent()) {
            return Status.ACCEPTED;
        }
        if (status != Status.ACCEPTED) {
            return status;
        }
        if (closing) {
            return Status.CLOSED;
        }
        if (sale.checkout() != null || attempts().isEmpty()) {
            return Status.ACCEPTED;
        }
        // An order that the payer was shown ends only by running out.
        return attempts().getLast().progress().action().isEmpty() ? Status.FAILED : Status.CLOSED;
    }

    private Optional<Instruction> find(Predicate<Instruction> test) {
        for (Instruction instruction : instructions) {
            if (test.test(instruction)) {
                return Optional.of(instruction);
            }
        }
        return Optional.empty();
    }

    private long sumOfRefunds(Predicate<Progress> counts, Function<Instruction, Money> amount) {
        long sum = 0;
        for (Instruction instruction : instructions) {
            if (isMerchantRefund(instruction) && counts.test(instruction.progress())) {
                sum += amount.apply(instruction).minor();
            }
        }
        return sum;
    }
}
