package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.Page;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An account's statement: everything that changed its money, with where that left it. */
public record StatementLines(Database database) {
    static final int MAX_NOTE_CHARS = 127;

    /**
     * One movement of an account's money, and where it left the account. All amounts are in minor units.
     *
     * @param line The line's number in the account's statement, from 1.
     * @param kind The kind of its ledger entry, such as `top_up` or `payment`, or else `hold` or `release`.
     * @param reference The number of what caused it.
     * @param note The note, remark or subject of what caused it.
     * @param amount How much came in. Negative if money left.
     * @param bonusChange The part of the amount that was bonus.
     * @param heldChange How much more is held. Negative if less is.
     * @param balance The balance after this line.
     * @param bonus The bonus after this line.
     * @param creditUsed The credit in use after this line.
     * @param held What is held after this line.
     * @param postedAt When the movement was recorded.
     */
    @SchemaName("AccountLine")
    public record Line(
            long line,
            String kind,
            String reference,
            @Nullable String note,
            long amount,
            long bonusChange,
            long heldChange,
            long balance,
            long bonus,
            long creditUsed,
            long held,
            Instant postedAt) {}

    /** Newest first, starting below line {@code before}. */
    public Page<Line> list(AccountId id, long before, int limit) {
        Conditions ofAccount = Conditions.of(id.merchant()).and("account_no = ?", id.accountNo());
        return ofAccount.newest(database, "SELECT * FROM account_line", "line", before, limit, StatementLines::read);
    }

    private static Line read(Row row) throws SQLException {
        long net = row.number("paid_in") - row.number("paid_out");
        return row.with("balance", Math.max(net, 0))
                .with("credit_used", Math.max(-net, 0))
                .as(Line.class);
    }
}
