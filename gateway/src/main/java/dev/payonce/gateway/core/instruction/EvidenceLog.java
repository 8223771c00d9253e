package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Every piece of evidence, with its source, its times and the state that it led to. Nothing is ever changed. */
public final class EvidenceLog {
    private static final int MAX_RAW_CHARS = 16_384;
    private static final Bulk<Decision> INSERT = Bulk.of(Decision.class)
            .bigint("merchant_id", d -> d.after().no().merchant())
            .text("reference", d -> d.after().reference())
            .text("instruction_no", d -> d.after().no())
            .text("source", d -> d.evidence().source())
            .time("asked_at", d -> d.evidence().askedAt())
            .time("heard_at", d -> d.evidence().at())
            .text("outcome", d -> describe(d.evidence().report().outcome()))
            .text("discrepancy", d -> d.evidence().report().echo().disagreement(d.before()))
            .text("state", d -> d.after().state())
            .text("raw", d -> clip(d.evidence().report().raw()))
            .text("provider_ref", EvidenceLog::newProviderRef)
            .insertInto("evidence");

    /**
     * One message about an attempt, a refund or a payout, and the state that it led to.
     *
     * @param instruction The number that the provider knows the attempt, refund or payout by.
     * @param source Where the message came from.
     * @param askedAt When the gateway sent the call that this answers. Without a call, it is the same as `heard_at`.
     * @param heardAt When the message arrived.
     * @param outcome One word for what it said, followed by a colon and the provider's code or the cause where there is one.
     * @param discrepancy How the message differs from what the gateway recorded, or null if it agrees.
     * @param state The state after this message.
     * @param raw The provider's message, cut to 16,384 characters.
     */
    @SchemaName("Evidence")
    public record Item(
            String instruction,
            Evidence.Source source,
            Instant askedAt,
            Instant heardAt,
            String outcome,
            @Nullable String discrepancy,
            State state,
            String raw) {}

    private final Database database;

    public EvidenceLog(Database database) {
        this.database = database;
    }

    static void append(Change change, Decision decision) {
        change.add(INSERT, decision);
    }

    /** The latest thousand pieces about a business number, oldest first. */
    public List<Item> about(MerchantId merchant, String reference) {
        return database.with(handle -> handle.select("""
                                SELECT * FROM evidence WHERE merchant_id = ? AND reference = ?
                                ORDER BY id DESC LIMIT 1000""", merchant.value(), reference)
                        .map(Row.mapper(row -> new Item(
                                row.text("instruction_no"),
                                row.constant("source", Evidence.Source.class),
                                row.time("asked_at"),
                                row.time("heard_at"),
                                row.text("outcome"),
                                row.textOrNull("discrepancy"),
                                row.constant("state", State.class),
                                row.text("raw"))))
                        .list())
                .reversed();
    }

    /** Kept once, where it can be searched for. */
    private static @Nullable String newProviderRef(Decision decision) {
        String ref = decision.after().progress().providerRef();
        return Objects.equals(ref, decision.before().progress().providerRef()) ? null : ref;
    }

    public static String describe(Outcome outcome) {
        return switch (outcome) {
            case Outcome.Succeeded _ -> "succeeded";
            case Outcome.Declined declined -> "declined: " + declined.code();
            case Outcome.Bounced _ -> "bounced";
            case Outcome.Prepared _ -> "prepared";
            case Outcome.Waiting _ -> "waiting";
            case Outcome.Hinted hint -> hint.refusal() == null ? "hinted" : "hinted: " + hint.refusal();
            case Outcome.Rejected(String code) -> "rejected: " + code;
            case Outcome.NotSent notSent -> "not_sent: " + notSent.cause();
            case Outcome.NotFound _ -> "not_found";
            case Outcome.Stuck(String code) -> "stuck: " + code;
            case Outcome.Unknown(String cause) -> "unknown: " + clip(cause);
            case Outcome.Withdrawn _ -> "withdrawn";
        };
    }

    private static String clip(String text) {
        return text.length() <= MAX_RAW_CHARS ? text : text.substring(0, MAX_RAW_CHARS);
    }
}
