package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.infra.value.CreditTerms;
import dev.payonce.gateway.infra.value.Recipient;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a connector needs for one call about an instruction.
 *
 * @param subject what the payer sees that they are paying for
 * @param charge the charge that a refund gives back
 * @param payCode present only for the one send of a pay code
 * @param recipient whom a payout goes to
 * @param credit what a charge asks of the payer's credit
 * @param presenter the terminal that a pay code was shown at, or else its payer's reference, if the merchant gave either
 */
public record Dispatch(
        Instruction instruction,
        String subject,
        @Nullable Instruction charge,
        @Nullable PayCode payCode,
        @Nullable Recipient recipient,
        @Nullable CreditTerms credit,
        @Nullable String presenter) {

    public Dispatch(Instruction instruction, String subject, @Nullable Instruction charge, @Nullable PayCode payCode) {
        this(instruction, subject, charge, payCode, null);
    }

    public Dispatch(
            Instruction instruction,
            String subject,
            @Nullable Instruction charge,
            @Nullable PayCode payCode,
            @Nullable Recipient recipient) {
        this(instruction, subject, charge, payCode, recipient, null, null);
    }

    public Dispatch with(@Nullable PayCode code) {
        return new Dispatch(instruction, subject, charge, code, recipient, credit, presenter);
    }

    /** The report without whatever it quotes of the pay code or the recipient. */
    ProviderReport redact(ProviderReport report) {
        String raw = payCode == null ? report.raw() : report.raw().replace(payCode.digits(), payCode.toString());
        return new ProviderReport(report.outcome(), report.echo(), recipient == null ? raw : recipient.maskedIn(raw));
    }
}
