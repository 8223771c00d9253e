package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a transfer is for. Both banks hold the same terms. The payee sees {@code remark}. */
public record TransferTerms(
        String fromAccount,
        String toAccount,
        Money amount,
        @Nullable String remark) {
    public static final int MAX_REMARK_CHARS = 64;

    static TransferTerms read(Row row) throws SQLException {
        return new TransferTerms(
                row.text("from_account"), row.text("to_account"), row.money("amount"), row.textOrNull("remark"));
    }

    /** Adds the columns that {@link #read} reads. */
    static <R> Bulk.Columns<R> columns(Bulk.Columns<R> others, Function<R, TransferTerms> terms) {
        return others.text("from_account", row -> terms.apply(row).fromAccount())
                .text("to_account", row -> terms.apply(row).toAccount())
                .bigint("amount", row -> terms.apply(row).amount().minor())
                .text("currency", row -> terms.apply(row).amount().currency())
                .text("remark", row -> terms.apply(row).remark());
    }

    /** Refuses a repeat whose terms differ from these. */
    void requireSame(TransferTerms repeat) {
        Refusal.unlessSame("from_account", fromAccount, repeat.fromAccount);
        Refusal.unlessSame("to_account", toAccount, repeat.toAccount);
        Refusal.unlessSame("amount", amount.minor(), repeat.amount.minor());
        Refusal.unlessSame("currency", amount.currency(), repeat.amount.currency());
        Refusal.unlessSame(
                "remark", Json.write(Optional.ofNullable(remark)), Json.write(Optional.ofNullable(repeat.remark)));
    }
}
