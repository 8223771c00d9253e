package dev.payonce.sandbox.script;

import dev.payonce.sandbox.books.Operation;
import dev.payonce.sandbox.keys.Identity;
import java.util.Arrays;
import java.util.Optional;

/** One way for a call or a callback to go wrong. */
public enum Fault {
    NONE,

    // The call takes effect, and its answer is spoilt.
    HANG,
    SLOW,
    ERROR,
    HALF_ANSWER,
    JUNK,
    BAD_SIGNATURE,
    UNSIGNED,
    UNKNOWN_STATUS,
    WRONG_AMOUNT,
    /** The connection drops first, and the effect comes later. */
    LATE_REQUEST,

    // The call has no effect.
    DROP,
    NOT_FOUND,
    THROTTLED,
    REFUSED,
    AUTH_ERROR,

    // Refunds and payouts.
    SHORT_BALANCE,
    PROCESSING,
    ABNORMAL,
    FAILS_LATER,
    NEVER_CONFIRMS,
    BAD_RECIPIENT,
    BOUNCES,

    // Bills.
    NOT_READY,
    NO_BILL,
    BAD_HASH,
    CUT_SHORT,

    // Callbacks.
    LOST,
    LATE,
    REPEATED,
    EARLY,
    PROBE,
    WRONG_PAYEE,
    WRONG_ATTACH;

    public boolean canBefall(Operation operation) {
        boolean payout = operation == Operation.PAYOUT || operation == Operation.PAYOUT_QUERY;
        return switch (this) {
            case NONE -> false;
            case BAD_SIGNATURE, UNSIGNED, UNKNOWN_STATUS, WRONG_AMOUNT -> true;
            case HANG, SLOW, ERROR, HALF_ANSWER, JUNK, LATE_REQUEST, DROP, NOT_FOUND, THROTTLED, REFUSED, AUTH_ERROR ->
                operation != Operation.CALLBACK;
            case SHORT_BALANCE, PROCESSING, FAILS_LATER -> operation == Operation.REFUND || payout;
            case ABNORMAL -> operation == Operation.REFUND;
            case NEVER_CONFIRMS, BAD_RECIPIENT, BOUNCES -> payout;
            case NOT_READY, NO_BILL, BAD_HASH, CUT_SHORT -> operation == Operation.BILL;
            case LOST, LATE, REPEATED, EARLY, PROBE, WRONG_PAYEE, WRONG_ATTACH -> operation == Operation.CALLBACK;
        };
    }

    /** The signature that a message carries under this fault, if any. */
    public Optional<String> signature(Identity signer, byte[] message) {
        return switch (this) {
            case UNSIGNED -> Optional.empty();
            case BAD_SIGNATURE, PROBE -> Optional.of(signer.sign(Arrays.copyOf(message, message.length + 1)));
            default -> Optional.of(signer.sign(message));
        };
    }
}
