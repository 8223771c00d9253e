package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What an instruction asks the provider to do. */
public sealed interface InstructionRequest {
    default InstructionKind kind() {
        return switch (this) {
            case Scan _, Order _ -> InstructionKind.CHARGE;
            case Refund refund -> refund.refundNo() == null ? InstructionKind.RETURN : InstructionKind.REFUND;
            case Payout _ -> InstructionKind.PAYOUT;
            case Transfer _ -> InstructionKind.TRANSFER;
        };
    }

    /** Charge a pay code, of which only a keyed hash is kept. Sent once, and never again. */
    record Scan(String payCodeHash) implements InstructionRequest {}

    /** Open an order that the payer can pay until it expires. Safe to send again. */
    record Order(Flow flow, Instant expiresAt, Payer payer) implements InstructionRequest {}

    /**
     * Give back part or all of a charge. Safe to send again. With no {@code refundNo}, no merchant asked for it: it
     * returns money that arrived when it was no longer wanted.
     *
     * @param ofPrice the part of the price that is refunded, if the payer was charged something other than the price
     */
    record Refund(
            InstructionNo charge,
            @Nullable String refundNo,
            @Nullable String reason,
            @Nullable Money ofPrice) implements InstructionRequest {
        public Refund(InstructionNo charge, @Nullable String refundNo, @Nullable String reason) {
            this(charge, refundNo, reason, null);
        }
    }

    /**
     * Send money out of a provider account. Safe to send again.
     *
     * @param through the merchant whose channel it goes through
     * @param bounceWindow how long after its success the money can still come back
     */
    record Payout(MerchantId through, Duration bounceWindow) implements InstructionRequest {}

    /** Credit an account at another bank, which is first asked to prepare for it. Safe to send again. */
    record Transfer(
            String fromAccount, String toAccount, @Nullable String remark) implements InstructionRequest {}

    /** What some flows must tell the provider: the payer's id in the wallet, address, and the page to come back to. */
    record Payer(
            @Nullable String id,
            @Nullable String ip,
            @Nullable String returnUrl) {
        public static final Payer ANYONE = new Payer(null, null, null);
    }
}
