package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.time.Instant;

/**
 * A channel's clock for following an instruction. Each limit is counted from when the instruction was recorded.
 *
 * @param hardLimit the longest that one call may take
 * @param firstQuery when to query a send that has not been answered
 * @param poll the shortest time between polls; they grow further apart as the instruction ages
 * @param reverseNotBefore the earliest that the provider takes a reversal
 * @param reverseAfter when a pay code that is still unpaid is reversed
 * @param giveUpAfter when a pay code that the provider has never heard of, even when asked to reverse it, has failed
 * @param linger how long past its end a charge that failed without proof is still watched for late money
 */
public record Timing(
        Duration hardLimit,
        Duration firstQuery,
        Duration poll,
        Duration reverseNotBefore,
        Duration reverseAfter,
        Duration giveUpAfter,
        Duration linger) {

    /** How long a caller is kept waiting for the provider. The call runs on, and a late answer is still evidence. */
    public static final Duration ANSWER_WAIT = Duration.ofMillis(1100);

    public Timing {
        requireBelow("a database statement", Database.STATEMENT_LIMIT, "the wait for an answer", ANSWER_WAIT);
        if (hardLimit.compareTo(ANSWER_WAIT) <= 0) {
            throw Refusal.invalid(
                    "hard_limit", "must be above the wait for an answer, " + ANSWER_WAIT.toMillis() + " ms");
        }
        requireBelow("hard_limit", hardLimit, "the job queue's lease", JobQueue.LEASE);
        requireBelow("hard_limit", hardLimit, "reverse_not_before", reverseNotBefore);
        requireBelow("first_look", firstQuery, "reverse_after", reverseAfter);
        requireBelow("poll", poll, "reverse_after", reverseAfter);
        requireBelow("reverse_not_before", reverseNotBefore, "reverse_after", reverseAfter);
        requireBelow("reverse_after", reverseAfter, "give_up_after", giveUpAfter);
    }

    private static void requireBelow(String inner, Duration innerLimit, String outer, Duration outerLimit) {
        if (!innerLimit.isPositive() || innerLimit.compareTo(outerLimit) >= 0) {
            throw Refusal.invalid(
                    inner, "must be above zero and below " + outer + ", " + outerLimit.toMillis() + " ms");
        }
    }

    /** What to do if nothing is ever heard of the first send. */
    public NextAction firstAction(InstructionRequest request, Instant now) {
        return switch (request) {
            case InstructionRequest.Scan _, InstructionRequest.Refund _, InstructionRequest.Payout _ ->
                new NextAction(NextAction.Step.QUERY, now.plus(firstQuery));
            // Nobody stands waiting for a transfer, so the queue sends it, within its peer's concurrency limit.
            case InstructionRequest.Transfer _ -> new NextAction(NextAction.Step.SEND, now);
            // A second order would replace the first one's code, so the first must be over by then.
            case InstructionRequest.Order _ ->
                new NextAction(NextAction.Step.SEND, now.plus(hardLimit).plus(poll));
        };
    }

    /** The time of the next poll: a share of the instruction's age from now, between {@code poll} and a cap. */
    Instant backOff(Instruction instruction, Instant now, int ageDivisor, Duration cap) {
        Duration share = Duration.between(instruction.recordedAt(), now).dividedBy(ageDivisor);
        return now.plusMillis(Math.max(poll.toMillis(), Math.min(share.toMillis(), cap.toMillis())));
    }
}
