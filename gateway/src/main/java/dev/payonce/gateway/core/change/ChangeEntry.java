package dev.payonce.gateway.core.change;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.MerchantId;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One change to a rule.
 *
 * @param id The change's id. Ids count up from 1, with no gaps.
 * @param at When the change was made.
 * @param actor The user, the key or the part of the gateway that made it.
 * @param alert The alert that it answers, if one was named.
 * @param merchant The merchant whose rule it is. Null for a rule of the installation.
 * @param rule A switch's name, or such as `channel/wechat/main`.
 * @param from The value before: any JSON, with secrets masked. Null if there was nothing.
 * @param to The value after, in the same form. Null if the rule was removed.
 * @param reason Why, if a reason was given.
 * @param revertAt When the rule goes back by itself. Null for a lasting change.
 * @param undoes The change that this one takes back, if any.
 * @param hash SHA-256 over this entry and the hash before it.
 */
@SchemaName("Change")
public record ChangeEntry(
        long id,
        Instant at,
        String actor,
        @Nullable String alert,
        @Nullable Long merchant,
        String rule,
        @DescribedAs(JsonNode.class) @JsonRawValue String from,
        @DescribedAs(JsonNode.class) @JsonRawValue String to,
        @Nullable String reason,
        @Nullable Instant revertAt,
        @Nullable Long undoes,
        String hash) {
    static ChangeEntry read(Row row) throws SQLException {
        MerchantId merchant = Rule.read(row).merchant();
        return row.with("merchant", merchant == null ? null : merchant.value())
                .with("from", row.text("from_value"))
                .with("to", row.text("to_value"))
                .as(ChangeEntry.class);
    }

    public Rule subject() {
        return new Rule(merchant == null ? null : new MerchantId(merchant), rule);
    }
}
