package dev.payonce.gateway.operations.console;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payout.Payout;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.Lifecycle;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Asks the provider about a record now, on a person's word. The answers are evidence like any other. */
public record Inquiries(Lifecycle<Payment> payments, Lifecycle<Payout> payouts) {
    private static final int MOST_ASKED = 10;

    /** The numbers that are being asked about: the open attempts and refunds, and the latest attempt. */
    public List<String> about(Payment payment) {
        Optional<Instruction> latest =
                payment.instructions().stream().filter(Instruction::isCharge).reduce((_, later) -> later);
        return Stream.concat(
                        latest.stream(),
                        payment.instructions().stream()
                                .filter(each -> each.state().isOpen()))
                .filter(each -> each.route().provider().isOutside())
                .map(Instruction::no)
                .distinct()
                .limit(MOST_ASKED)
                .filter(no -> payments.askNow(payment, no))
                .map(InstructionNo::value)
                .toList();
    }

    public List<String> about(Payout payout) {
        InstructionNo no = payout.instruction().no();
        return payouts.askNow(payout, no) ? List.of(no.value()) : List.of();
    }
}
