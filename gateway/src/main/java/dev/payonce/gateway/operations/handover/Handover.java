package dev.payonce.gateway.operations.handover;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.OmitIfNull;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A shift, fixed as it stood when the handover was prepared.
 *
 * @param handoverNo The preparer's own number for the handover.
 * @param status `superseded` means that another handover was signed in its place.
 * @param preparedBy The user or the key that hands over.
 * @param preparedAt When the shift was fixed.
 * @param note What the preparer wants the next person to know.
 * @param digest What the signer sends back, to show which text they read.
 * @param signedBy The user or the key that took over. Null until it is signed.
 * @param signedAt When it was signed.
 * @param signedNote What the signer put on record.
 * @param content The shift. Lists leave it out.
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

        @JsonRawValue @DescribedAs(Shift.class) @OmitIfNull @Nullable
        String content) {
    public enum Status {
        WAITING,
        SIGNED,
        /** Another was signed in its place. */
        SUPERSEDED
    }

    static Handover read(Row row, boolean withContent) throws SQLException {
        return row.with("content", withContent ? row.text("content") : null).as(Handover.class);
    }
}
