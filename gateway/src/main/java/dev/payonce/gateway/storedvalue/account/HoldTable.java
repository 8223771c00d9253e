package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How holds are stored. */
record HoldTable(Database database) {
    private static final Bulk.Columns<Hold> KEY = Bulk.of(Hold.class)
            .bigint("merchant_id", hold -> hold.account().merchant())
            .text("hold_no", Hold::holdNo);

    private static final Bulk<Hold> INSERT = KEY.text(
                    "account_no", hold -> hold.account().accountNo())
            .bigint("amount", hold -> hold.amount().minor())
            .text("currency", hold -> hold.amount().currency())
            .text("note", Hold::note)
            .time("created_at", Hold::createdAt)
            .time("expires_at", Hold::expiresAt)
            .insertInto("account_hold", "ON CONFLICT DO NOTHING RETURNING merchant_id, hold_no");

    private static final Bulk<Hold> END = KEY.text("status", Hold::status)
            .bigint("captured", Hold::captured)
            .time("ended_at", Hold::endedAt)
            .sql("""
                    UPDATE account_hold h SET status = r.status, captured = r.captured, ended_at = r.ended_at FROM :rows
                    WHERE h.merchant_id = r.merchant_id AND h.hold_no = r.hold_no AND h.status = 'held'
                    RETURNING h.merchant_id, h.hold_no""");

    /** A new hold loses to one of the same number, and an ending loses to any other ending. */
    static Change store(Hold hold) {
        return Change.guardedBy(hold.status() == Hold.Status.HELD ? INSERT : END, hold);
    }

    Optional<Hold> find(MerchantId merchant, String holdNo) {
        return database.select("SELECT * FROM account_hold WHERE merchant_id = ? AND hold_no = ?", merchant, holdNo)
                .find(Row.into(Hold.class));
    }

    Page<Hold> list(MerchantId merchant, @Nullable String accountNo, long before, int limit) {
        Conditions filters = Conditions.of(merchant).and("account_no = ?", accountNo);
        return filters.newest(database, "SELECT * FROM account_hold", "serial", before, limit, Row.into(Hold.class));
    }
}
