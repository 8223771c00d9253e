package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.Page;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An account's statement: everything that changed its money, with where that left it. */
public final class StatementLines {
    /**
     * One movement. {@code balance}, {@code bonus}, {@code creditUsed} and {@code held} are the account's, after it.
     *
     * @param kind that of its ledger entry, if it has one: holds and releases do not
     * @param amount negative if money left
     * @param bonusChange the part of the amount that was bonus
     */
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

    private final Database database;

    StatementLines(Database database) {
        this.database = database;
    }

    /** Newest first, starting below line {@code before}. */
    public Page<Line> list(AccountId id, long before, int limit) {
        Conditions ofAccount =
                new Conditions().and("merchant_id = ?", id.merchant().value()).and("account_no = ?", id.accountNo());
        return ofAccount.newest(database, "SELECT * FROM account_line", "line", before, limit, StatementLines::read);
    }

    private static Line read(Row row) throws SQLException {
        long net = row.number("paid_in") - row.number("paid_out");
        return new Line(
                row.number("line"),
                row.text("kind"),
                row.text("reference"),
                row.textOrNull("note"),
                row.number("amount"),
                row.number("bonus_change"),
                row.number("held_change"),
                Math.max(net, 0),
                row.number("bonus"),
                Math.max(-net, 0),
                row.number("held"),
                row.time("posted_at"));
    }
}
