package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How IOUs are stored. Of a code, only the keyed hash is. */
public final class IouTable {
    record Stored(MerchantId merchant, Iou iou, String codeHash) {
        boolean isRepeatedBy(Iou.Upload upload, String hash) {
            Money amount = upload.sale().amount();
            return codeHash.equals(hash)
                    && iou.amount() == amount.minor()
                    && iou.currency().equals(amount.currency());
        }
    }

    /** A change that holds this loses to an IOU of the same number. */
    static final Bulk<Stored> INSERT = Bulk.of(Stored.class)
            .bigint("merchant_id", Stored::merchant)
            .text("order_no", row -> row.iou().orderNo())
            .text("device_no", row -> row.iou().deviceNo())
            .text("account_no", row -> row.iou().accountNo())
            .with("code_hash", "uuid", Stored::codeHash)
            .bigint("amount", row -> row.iou().amount())
            .text("currency", row -> row.iou().currency())
            .text("terminal", row -> row.iou().terminal())
            .time("accepted_at", row -> row.iou().acceptedAt())
            .time("uploaded_at", row -> row.iou().uploadedAt())
            .bigint("debt", row -> row.iou().debt())
            .text("rejection", row -> row.iou().rejection())
            .text("used_by", row -> row.iou().usedBy())
            .insertInto("iou");

    private static final Bulk<PaymentId> SELECT = Bulk.of(PaymentId.class)
            .bigint("merchant_id", PaymentId::merchant)
            .text("order_no", PaymentId::orderNo)
            .sql("SELECT o.* FROM :rows JOIN iou o USING (merchant_id, order_no)");

    private final Database database;
    private final Lookup<PaymentId, Stored> rows;

    public IouTable(Database database) {
        this.database = database;
        rows = new Lookup<>(
                database,
                SELECT,
                row -> new PaymentId(row.merchant(), new OrderNo(row.text("order_no"))),
                row -> new Stored(
                        row.merchant(), read(row), row.text("code_hash").replace("-", "")));
    }

    Optional<Stored> find(PaymentId id) {
        return rows.rows(id).stream().findFirst();
    }

    public Iou get(PaymentId id) {
        return find(id).orElseThrow(() -> Refusal.notFound("IOU with that order_no"))
                .iou();
    }

    /** The last uploaded first. */
    public Page<Iou> list(
            MerchantId merchant, Iou.@Nullable Status status, @Nullable String deviceNo, long before, int limit) {
        String filter = switch (status) {
            case null -> "true";
            case CLEARED -> "rejection IS NULL";
            case REJECTED -> "rejection IS NOT NULL";
        };
        return new Conditions()
                .and("merchant_id = ? AND " + filter, merchant)
                .and("device_no = ?", deviceNo)
                .newest(database, "SELECT * FROM iou", "serial", before, limit, IouTable::read);
    }

    private static Iou read(Row row) throws SQLException {
        boolean cleared = row.textOrNull("rejection") == null;
        return new Iou(
                row.text("order_no"),
                cleared ? Iou.Status.CLEARED : Iou.Status.REJECTED,
                cleared ? null : row.constant("rejection", Rejection.class),
                row.textOrNull("used_by"),
                row.number("amount"),
                row.currency(),
                row.number("debt"),
                row.textOrNull("device_no"),
                row.textOrNull("account_no"),
                row.textOrNull("terminal"),
                row.time("accepted_at"),
                row.time("uploaded_at"));
    }
}
