package dev.payonce.gateway.core.change;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One entry of the record. {@code from} and {@code to} are JSON, with secrets masked. */
public record ChangeEntry(
        long id,
        Instant at,
        String actor,
        @Nullable String alert,
        @Nullable Long merchant,
        String rule,
        @JsonRawValue String from,
        @JsonRawValue String to,
        @Nullable String reason,
        @Nullable Instant revertAt,
        @Nullable Long undoes,
        String hash) {
    static ChangeEntry read(Row row) throws SQLException {
        MerchantId merchant = Rule.read(row).merchant();
        return new ChangeEntry(
                row.number("id"),
                row.time("at"),
                row.text("actor"),
                row.textOrNull("alert"),
                merchant == null ? null : merchant.value(),
                row.text("rule"),
                row.text("from_value"),
                row.text("to_value"),
                row.textOrNull("reason"),
                row.timeOrNull("revert_at"),
                row.numberOrNull("undoes"),
                row.text("hash"));
    }

    public Rule subject() {
        return new Rule(merchant == null ? null : new MerchantId(merchant), rule);
    }
}
