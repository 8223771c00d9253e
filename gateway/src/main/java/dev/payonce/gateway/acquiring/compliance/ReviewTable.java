package dev.payonce.gateway.acquiring.compliance;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.acquiring.compliance.ReviewQueue.Decision;
import dev.payonce.gateway.acquiring.compliance.ReviewQueue.Outcome;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How reviews are stored. Each write is part of a change that its payment's version guards. */
record ReviewTable(Database database) {
    record Stored(
            PaymentId payment,
            String id,
            Outcome status,
            @Nullable Decision decision) {
        <T> @Nullable T decided(Function<Decision, T> part) {
            return decision == null ? null : part.apply(decision);
        }
    }

    private static final Bulk.Columns<Stored> COLUMNS = Bulk.of(Stored.class)
            .bigint("merchant_id", review -> review.payment().merchant())
            .text("order_no", review -> review.payment().orderNo())
            .text("id", Stored::id)
            .text("status", Stored::status)
            .text("decided_by", review -> review.decided(Decision::by))
            .text("credential", review -> review.decided(Decision::credential))
            .text("reason", review -> review.decided(Decision::reason))
            .time("decided_at", review -> review.decided(Decision::at));
    private static final Bulk<Stored> OPEN = COLUMNS.insertInto("review");
    private static final Bulk<Stored> END = COLUMNS.sql("""
            UPDATE review v SET status = r.status, decided_by = r.decided_by, credential = r.credential,
                reason = r.reason, decided_at = r.decided_at
            FROM :rows WHERE v.merchant_id = r.merchant_id AND v.order_no = r.order_no""");

    static void open(Change change, PaymentId payment, String id) {
        change.add(OPEN, new Stored(payment, id, Outcome.PENDING, null));
    }

    static void lapse(Change change, PaymentId payment) {
        change.add(END, new Stored(payment, "", Outcome.LAPSED, null));
    }

    static void decide(Change change, Stored decided) {
        change.add(END, decided);
    }

    Stored get(String id) {
        return newest(new Conditions().and("id = ?", id))
                .limit(1)
                .find(ReviewTable::read)
                .orElseThrow(() -> Refusal.notFound("such review"));
    }

    Optional<Stored> of(PaymentId payment) {
        return database.select(
                        "SELECT * FROM review WHERE merchant_id = ? AND order_no = ?",
                        payment.merchant(),
                        payment.orderNo().value())
                .find(ReviewTable::read);
    }

    /** Newest first, of all merchants. */
    Page<Stored> list(@Nullable Outcome status, @Nullable String cursor, int limit) {
        var filter = new Conditions().and("status = ?", status).and("id < ?", requireNonNullElse(cursor, "~"));
        return newest(filter).page(limit, ReviewTable::read, Stored::id);
    }

    private Select newest(Conditions filter) {
        return filter.select(database, "SELECT * FROM review", "ORDER BY id DESC");
    }

    private static Stored read(Row row) throws SQLException {
        Instant decidedAt = row.timeOrNull("decided_at");
        return new Stored(
                new PaymentId(row.merchant(), new OrderNo(row.text("order_no"))),
                row.text("id"),
                row.constant("status", Outcome.class),
                decidedAt == null
                        ? null
                        : new Decision(row.text("decided_by"), row.text("credential"), row.text("reason"), decidedAt));
    }
}
