package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Tokens;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

/** The number that the provider knows an instruction by: 30 capitals and digits that lead back to the merchant. */
public record InstructionNo(String value) {
    private static final Pattern FORM = Pattern.compile("[PRTB-H][0-9A-Z]{29}");
    private static final String RETURNS = "BCDEFGH";
    private static final int MERCHANT_WIDTH = 6;

    public static InstructionNo forCharge(MerchantId merchant, Instant now) {
        return next('P', merchant, now);
    }

    public static InstructionNo forRefund(MerchantId merchant, Instant now) {
        return next('R', merchant, now);
    }

    public static InstructionNo forPayout(MerchantId merchant, Instant now) {
        return next('T', merchant, now);
    }

    public static InstructionNo forTransfer(MerchantId merchant, Instant now) {
        return next('X', merchant, now);
    }

    /** Our id for an instruction that a peer has sent us. */
    public static InstructionNo forIncoming(MerchantId merchant, Instant now) {
        return next('I', merchant, now);
    }

    private static InstructionNo next(char kind, MerchantId merchant, Instant now) {
        return new InstructionNo(kind + Tokens.base36(merchant.value(), MERCHANT_WIDTH) + Tokens.ordered(now));
    }

    /** Text that sorts just below every number of this kind that the merchant is given from {@code time} on. */
    public static String lowest(char kind, MerchantId merchant, Instant time) {
        return next(kind, merchant, time.minusMillis(1)).value();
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

    public boolean isTransfer() {
        return value.startsWith("X");
    }

    public boolean isPayout() {
        return value.startsWith("T");
    }

    public MerchantId merchant() {
        return new MerchantId(Long.parseLong(value, 1, 1 + MERCHANT_WIDTH, 36));
    }

    @Override
    public String toString() {
        return value;
    }
}
