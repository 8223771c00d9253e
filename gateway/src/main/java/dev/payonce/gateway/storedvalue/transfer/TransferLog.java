package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.core.instruction.EvidenceLog;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.schema.Values;
import dev.payonce.gateway.infra.value.Names;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every message about a transfer, with what came back.
 *
 * @param transferNo The transfer that the messages are about.
 * @param messages The messages, oldest first. A transfer within this bank has none.
 */
record TransferLog(String transferNo, List<Step> messages) {
    static final String CANCEL_REQUESTED = "cancel_requested";

    /**
     * One message, and its answer.
     *
     * @param message Its type in the peer protocol, or `cancel_requested` if the merchant cancelled the transfer or froze the account.
     * @param sentAt When the message was sent.
     * @param heardAt When its answer came, or the wait for one ended.
     * @param outcome What the answer meant for the transfer.
     * @param discrepancy How the answer disagreed with this bank's records, if it did.
     * @param state The state of the transfer's instruction after this message.
     * @param transcript The request, the answer and the answer's signature, as they were sent.
     */
    @SchemaName("TransferMessage")
    record Step(
            @Values({"prepare", "commit", "query", "cancel", "statement", CANCEL_REQUESTED})
            String message,

            Instant sentAt,
            Instant heardAt,
            String outcome,
            @Nullable String discrepancy,
            State state,
            String transcript) {}

    static TransferLog of(TransferId id, EvidenceLog evidence) {
        return new TransferLog(
                id.transferNo(),
                evidence.about(id.merchant(), id.reference()).stream()
                        .map(item -> new Step(
                                message(item),
                                item.askedAt(),
                                item.heardAt(),
                                item.outcome(),
                                item.discrepancy(),
                                item.state(),
                                item.raw()))
                        .toList());
    }

    private static String message(EvidenceLog.Item item) {
        return switch (item.source()) {
            case MERCHANT -> CANCEL_REQUESTED;
            case BILL -> Names.of(Message.Type.STATEMENT);
            // A prepare that was held back has no transcript.
            default -> item.raw().lines().findFirst().orElse(Names.of(Message.Type.PREPARE));
        };
    }
}
