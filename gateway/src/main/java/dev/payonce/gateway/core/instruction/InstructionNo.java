package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Tokens;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

/** The number that the provider knows an instruction by: 30 capitals and digits that lead back to the merchant. */
public record InstructionNo(String value) {
    /** The first letter of our ids for the instructions that peers send us. */
    public static final String INCOMING_SERIES = "I";

    private static final Pattern FORM = Pattern.compile("[PRTB-H][0-9A-Z]{29}");
    private static final String RETURNS = InstructionKind.RETURN.letters;
    private static final int MERCHANT_WIDTH = 6;

    public static InstructionNo forCharge(MerchantId merchant, Instant now) {
        return next(InstructionKind.CHARGE.series(), merchant, now);
    }

    public static InstructionNo forRefund(MerchantId merchant, Instant now) {
        return next(InstructionKind.REFUND.series(), merchant, now);
    }

    public static InstructionNo forPayout(MerchantId merchant, Instant now) {
        return next(InstructionKind.PAYOUT.series(), merchant, now);
    }

    public static InstructionNo forTransfer(MerchantId merchant, Instant now) {
        return next(InstructionKind.TRANSFER.series(), merchant, now);
    }

    /** Our id for an instruction that a peer has sent us. */
    public static InstructionNo forIncoming(MerchantId merchant, Instant now) {
        return next(INCOMING_SERIES, merchant, now);
    }

    private static InstructionNo next(String series, MerchantId merchant, Instant now) {
        return new InstructionNo(series + Tokens.base36(merchant.value(), MERCHANT_WIDTH) + Tokens.ordered(now));
    }

    /** Text that sorts just below every number of this series that the merchant is given from {@code time} on. */
    public static String lowest(String series, MerchantId merchant, Instant time) {
        return next(series, merchant, time.minusMillis(1)).value();
    }

    public static Optional<InstructionNo> parse(String text) {
        return FORM.matcher(text).matches() ? Optional.of(new InstructionNo(text)) : Optional.empty();
    }

    /**
     * The number of the next try at sending a charge's money back, after the charge itself or after a try that failed.
     * It follows from this one, so not even a restore from backup can make another. Empty after the last.
     */
    public Optional<InstructionNo> nextReturn() {
        return returnTry() < RETURNS.length()
                ? Optional.of(new InstructionNo(RETURNS.charAt(returnTry()) + value.substring(1)))
                : Optional.empty();
    }

    /** Counted from 1, or 0 if this is no return. */
    public int returnTry() {
        return RETURNS.indexOf(value.charAt(0)) + 1;
    }

    public MerchantId merchant() {
        return new MerchantId(Long.parseLong(value, 1, 1 + MERCHANT_WIDTH, 36));
    }

    @Override
    public String toString() {
        return value;
    }
}
