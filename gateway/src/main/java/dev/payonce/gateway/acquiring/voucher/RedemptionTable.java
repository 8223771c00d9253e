package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How redemptions are stored, each in one commit with the counters of its voucher and its payer. A counter that would
 * pass its limit breaks a constraint, and the whole change has then lost its race.
 */
public final class RedemptionTable {
    /** {@code uses} is what the write adds to the counters. */
    private record Write(MerchantId merchant, Redemption redemption, int uses) {}

    private record Key(MerchantId merchant, String no) {}

    private static final Bulk.Columns<Write> ROW = Bulk.of(Write.class)
            .bigint("merchant_id", Write::merchant)
            .text("no", w -> w.redemption().key())
            .text("voucher_id", w -> w.redemption().voucherId())
            .text("hint", w -> w.redemption().hint())
            .text("payer_ref", w -> w.redemption().payerRef())
            .bigint("spend", w -> w.redemption().spend())
            .bigint("amount", w -> w.redemption().amount())
            .text("currency", w -> w.redemption().currency())
            .text("status", w -> w.redemption().status())
            .time("created_at", w -> w.redemption().createdAt())
            .time("changed_at", w -> w.redemption().changedAt());
    private static final Bulk<Write> INSERT =
            ROW.insertInto("redemption", "ON CONFLICT DO NOTHING RETURNING merchant_id, no");
    private static final Bulk<Write> PUT = ROW.insertInto(
            "redemption",
            "ON CONFLICT (merchant_id, no) DO UPDATE SET status = excluded.status, changed_at = excluded.changed_at");

    // Sorted, so that nodes lock the counters in one order.
    private static final Bulk.Columns<Write> USE = Bulk.of(Write.class)
            .bigint("merchant_id", Write::merchant)
            .text("id", w -> w.redemption().voucherId())
            .text("payer_ref", w -> w.redemption().payerRef())
            .bigint("uses", Write::uses);
    private static final Bulk<Write> COUNT = USE.sql("""
            UPDATE voucher v SET used = v.used + r.uses
            FROM (SELECT merchant_id, id, sum(uses) AS uses FROM :rows GROUP BY 1, 2 ORDER BY 1, 2) r
            WHERE v.merchant_id = r.merchant_id AND v.id = r.id""").runLast();
    private static final Bulk<Write> COUNT_BY_PAYER = USE.sql("""
            INSERT INTO voucher_payer AS p (merchant_id, scope, payer_ref, used, max_uses)
            SELECT merchant_id, payer_scope(v.batch_no, v.id), payer_ref, sum(uses), min(max_uses_per_payer)
            FROM :rows JOIN voucher v USING (merchant_id, id) WHERE max_uses_per_payer IS NOT NULL
            GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
            ON CONFLICT (merchant_id, scope, payer_ref) DO UPDATE SET used = p.used + excluded.used""").runLast();

    private static final Bulk<Key> FIND = Bulk.of(Key.class)
            .bigint("merchant_id", Key::merchant)
            .text("no", Key::no)
            .sql("SELECT * FROM :rows JOIN redemption USING (merchant_id, no)");

    private final Database database;
    private final Lookup<Key, Redemption> lookup;

    RedemptionTable(Database database) {
        this.database = database;
        lookup = new Lookup<>(database, FIND, row -> new Key(row.merchant(), row.text("no")), RedemptionTable::read);
    }

    /** It also loses to a redemption of the same number. */
    static Change insert(MerchantId merchant, Redemption redemption) {
        var write = new Write(merchant, redemption, 1);
        return count(Change.guardedBy(INSERT, write), write);
    }

    /** For a change that its payment's version guards, in which the redemption took up {@code usesBefore}. */
    static void put(Change change, MerchantId merchant, Redemption redemption, int usesBefore) {
        var write = new Write(merchant, redemption, redemption.status().uses - usesBefore);
        count(change.add(PUT, write), write);
    }

    private static Change count(Change change, Write write) {
        if (write.uses() > 0) {
            change.drawsOn(List.of(write.merchant(), write.redemption().voucherId()));
        }
        return write.uses() == 0 ? change : change.add(COUNT, write).add(COUNT_BY_PAYER, write);
    }

    public Optional<Redemption> find(MerchantId merchant, String redemptionNo) {
        return lookup.rows(new Key(merchant, redemptionNo)).stream().findFirst();
    }

    /** Newest first. */
    public Page<Redemption> list(MerchantId merchant, @Nullable String voucherId, long before, int limit) {
        return Conditions.of(merchant)
                .and("voucher_id = ?", voucherId)
                .newest(database, "SELECT * FROM redemption", "serial", before, limit, RedemptionTable::read);
    }

    private static Redemption read(Row row) throws SQLException {
        String no = row.text("no");
        boolean ofPayment = no.startsWith(Redemption.OF_PAYMENT);
        return new Redemption(
                ofPayment ? null : no,
                ofPayment ? no.substring(Redemption.OF_PAYMENT.length()) : null,
                row.constant("status", Redemption.Status.class),
                row.text("voucher_id"),
                row.text("hint"),
                row.number("amount"),
                row.currency(),
                row.numberOrNull("spend"),
                row.textOrNull("payer_ref"),
                row.time("created_at"),
                row.time("changed_at"));
    }
}
