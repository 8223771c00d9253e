package dev.payonce.gateway.operations.handover;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.payonce.gateway.infra.database.Row;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Shift}, fixed as it stood when it was prepared.
 *
 * @param digest what the signer sends back, to show which text they read
 * @param content left out of lists
 */
public record Handover(
        String handoverNo,
        Status status,
        String preparedBy,
        Instant preparedAt,
        @Nullable String note,
        String digest,
        @Nullable String signedBy,
        @Nullable Instant signedAt,
        @Nullable String signedNote,

        @JsonRawValue @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        String content) {
    public enum Status {
        WAITING,
        SIGNED,
        /** Another was signed in its place. */
        SUPERSEDED
    }

    static Handover read(Row row, boolean withContent) throws SQLException {
        return new Handover(
                row.text("handover_no"),
                row.constant("status", Status.class),
                row.text("prepared_by"),
                row.time("prepared_at"),
                row.textOrNull("note"),
                row.text("digest"),
                row.textOrNull("signed_by"),
                row.timeOrNull("signed_at"),
                row.textOrNull("signed_note"),
                withContent ? row.text("content") : null);
    }
}
