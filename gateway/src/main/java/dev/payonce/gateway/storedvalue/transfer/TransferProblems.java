package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;

/** Why a call about a transfer or a peer is refused. */
final class TransferProblems {
    /** The payee's account, the peer or `currency` has another currency than `from_account`. */
    static final ProblemCode CURRENCY_MISMATCH = ProblemCode.unprocessable("currency_mismatch");
    /** The peer is not linked, or takes no new transfers. */
    static final ProblemCode PEER_DISABLED = ProblemCode.conflict("peer_disabled");
    /** The transfer can no longer be cancelled. */
    static final ProblemCode ALREADY_SUCCEEDED = ProblemCode.conflict("already_succeeded");
    /** The key from before the last rotation still signs, and the peer may know no other. */
    static final ProblemCode ROTATION_UNDER_WAY = ProblemCode.conflict("rotation_under_way");
    /** A peer's statement is ready only at 00:05, Beijing time, on the next day. */
    static final ProblemCode DAY_NOT_OVER = ProblemCode.conflict("day_not_over");
    /** A peer's message is stale, or is not signed with the key that it is linked by. */
    static final ProblemCode BAD_SIGNATURE = new ProblemCode(Refusal.Kind.UNAUTHENTICATED, "bad_signature");

    private TransferProblems() {}
}
