package dev.payonce.gateway.acquiring.payment;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists a merchant's payments, newest first. A page reads a bounded number of rows, however rare its matches are. */
public final class PaymentList {
    private static final int MAX_SCANNED = 20_000;
    private static final Pattern CURSOR = Pattern.compile("([0-9]{1,15})_(.+)");
    private static final Instant END_OF_TIME = Instant.parse("9999-01-01T00:00:00Z");

    /**
     * Which payments are listed.
     *
     * @param status Only the payments with this status.
     * @param store Only the payments of this store.
     * @param terminal Only the payments of this terminal.
     * @param from Only the payments that were accepted at or after this time.
     * @param to Only the payments that were accepted before this time.
     */
    @Query
    public record Filter(
            @Nullable Status status,
            @Nullable String store,
            @Nullable String terminal,
            @Nullable Instant from,
            @Nullable Instant to) {}

    private record Scanned(PaymentId id, String cursor, boolean matches, boolean last) {}

    private final Database database;
    private final PaymentTable table;

    public PaymentList(Database database, PaymentTable table) {
        this.database = database;
        this.table = table;
    }

    public Page<Payment> list(MerchantId merchant, Filter filter, @Nullable String cursor, int limit) {
        Matcher after = CURSOR.matcher(cursor == null ? END_OF_TIME.toEpochMilli() + "_~" : cursor);
        if (!after.matches()) {
            throw Refusal.invalid("cursor", "is not one that a list returned");
        }
        List<Scanned> rows = database.with(handle -> handle.createQuery("""
                        SELECT * FROM (
                            SELECT *, row_number() OVER () AS position FROM (
                                SELECT merchant_id, order_no, accepted_at,
                                    coalesce(status = :status, :status IS NULL)
                                    AND coalesce(store = :store, :store IS NULL)
                                    AND coalesce(terminal = :terminal, :terminal IS NULL) AS matches
                                FROM payment
                                WHERE merchant_id = :merchant AND accepted_at >= :from AND accepted_at < :to
                                  AND accepted_at <= :time AND (accepted_at < :time OR order_no || '' < :number)
                                ORDER BY accepted_at DESC, order_no DESC LIMIT :scan) newest) numbered
                        WHERE matches OR position = :scan LIMIT :limit""")
                .bind("merchant", merchant.value())
                .bind("status", filter.status() == null ? null : Names.of(filter.status()))
                .bind("store", filter.store())
                .bind("terminal", filter.terminal())
                .bind("from", requireNonNullElse(filter.from(), Instant.EPOCH))
                .bind("to", requireNonNullElse(filter.to(), END_OF_TIME))
                .bind("time", Instant.ofEpochMilli(Long.parseLong(after.group(1))))
                .bind("number", after.group(2))
                .bind("scan", MAX_SCANNED)
                .bind("limit", limit + 1)
                .map(Row.mapper(row -> new Scanned(
                        PaymentTable.readId(row),
                        row.time("accepted_at").toEpochMilli() + "_" + row.text("order_no"),
                        row.flag("matches"),
                        row.number("position") == MAX_SCANNED)))
                .list());
        Page<Scanned> page = Page.of(rows, limit, Scanned::cursor);
        boolean scanRanOut =
                page.next() == null && !rows.isEmpty() && rows.getLast().last();
        return new Page<>(
                table.getAll(page.data().stream()
                        .filter(Scanned::matches)
                        .map(Scanned::id)
                        .toList()),
                scanRanOut ? rows.getLast().cursor() : page.next());
    }
}
