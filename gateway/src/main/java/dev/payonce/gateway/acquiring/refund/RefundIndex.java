package dev.payonce.gateway.acquiring.refund;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionKind;
import dev.payonce.gateway.core.instruction.InstructionTable;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Page;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds refunds by their own numbers, without their payments. */
public final class RefundIndex {
    private record Key(MerchantId merchant, String refundNo) {}

    private static final Bulk<Key> SELECT = Bulk.of(Key.class)
            .bigint("merchant_id", Key::merchant)
            .text("refund_no", Key::refundNo)
            .sql("SELECT merchant_id, refund_no, reference FROM :rows JOIN instruction USING (merchant_id, refund_no)");

    private final Lookup<Key, OrderNo> orders;
    private final Database database;

    public RefundIndex(Database database) {
        this.database = database;
        orders = new Lookup<>(
                database,
                SELECT,
                row -> new Key(row.merchant(), row.text("refund_no")),
                row -> new OrderNo(row.text("reference")));
    }

    Optional<PaymentId> paymentOf(MerchantId merchant, String refundNo) {
        return orders.rows(new Key(merchant, refundNo)).stream()
                .findFirst()
                .map(orderNo -> new PaymentId(merchant, orderNo));
    }

    /** Newest first: all of the merchant's, or one payment's. Their numbers sort by time. */
    public Page<Instruction> list(MerchantId merchant, @Nullable String orderNo, @Nullable String cursor, int limit) {
        String about = orderNo == null
                ? "NOT MATERIALIZED (SELECT * FROM instruction WHERE merchant_id = :merchant)"
                : "MATERIALIZED (SELECT * FROM instruction WHERE merchant_id = :merchant AND reference = :order)";
        List<Instruction> rows = database.with(handle -> handle.createQuery(
                        "WITH i AS " + about + " SELECT " + InstructionTable.COLUMNS + " FROM i WHERE "
                                + InstructionKind.REFUND.sql("i") + " AND no < :cursor ORDER BY no DESC LIMIT :limit")
                .bind("merchant", merchant.value())
                .bind("order", orderNo)
                .bind("cursor", requireNonNullElse(cursor, InstructionKind.REFUND.endOfSeries()))
                .bind("limit", limit + 1)
                .map(Row.mapper(InstructionTable::read))
                .list());
        return Page.of(rows, limit, refund -> refund.no().value());
    }
}
