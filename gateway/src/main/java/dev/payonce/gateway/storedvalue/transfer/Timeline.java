package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.core.instruction.EvidenceLog;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.infra.value.Names;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every message about a transfer, with what came back, oldest first. A transfer within one bank has none. */
public record Timeline(String transferNo, List<Step> messages) {
    static final String CANCEL_REQUESTED = "cancel_requested";

    /**
     * One message.
     *
     * @param message its type in the protocol, or {@code cancel_requested} for the merchant's own word or freeze
     * @param transcript the request, the answer and the answer's signature, as they went over the wire
     */
    public record Step(
            String message,
            Instant sentAt,
            Instant heardAt,
            String outcome,
            @Nullable String discrepancy,
            State state,
            String transcript) {}

    public static Timeline of(TransferId id, EvidenceLog evidence) {
        return new Timeline(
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
