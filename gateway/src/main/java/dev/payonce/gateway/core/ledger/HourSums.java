package dev.payonce.gateway.core.ledger;

import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/**
 * The ledger summed by the hour, so that a balance costs the hours of a merchant's history and not its entries. The
 * payment path does nothing for it. An entry that was written over an hour after its own time is in no sum, and is
 * always read by itself: the totals are exact whatever a node's clock says.
 */
public final class HourSums {
    private static final String LATE = "written_at - posted_at > interval '1 hour'";
    private static final String HOUR = "date_bin('1 hour', posted_at, timestamptz 'epoch')";

    // Every entry that is still to be committed will be written no earlier than the oldest open transaction began.
    // Both are real times. Where the demo has moved the clock, the sums lag behind and the totals are still exact.
    private static final String CLOSED_UNTIL = """
            SELECT date_bin('1 hour', least(now(), min(xact_start)) - interval '1 hour', timestamptz 'epoch') AS until
            FROM pg_stat_activity WHERE datname = current_database()""";

    private static final String SUM = """
            INSERT INTO ledger_hour (merchant_id, hour, kind, debit, credit, currency, entries, amount)
            SELECT merchant_id, %s, kind, debit, credit, currency, count(*), sum(amount) FROM ledger_entry
            WHERE merchant_id = :merchant AND posted_at >= %s AND posted_at < :until AND NOT %s
            GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 1, 2, 3, 4, 5, 6 ON CONFLICT DO NOTHING""".formatted(HOUR, summedUntil(":until"), LATE);

    private HourSums() {}

    /**
     * A table expression that adds up to the entries of {@code :merchant} from before {@code end}, which is SQL. Its
     * columns are {@code hour, kind, debit, credit, currency, entries, amount}.
     */
    public static String before(String end) {
        return """
                (SELECT hour, kind, debit, credit, currency, entries, amount FROM ledger_hour
                 WHERE merchant_id = :merchant AND hour < %1$s
                 UNION ALL SELECT %3$s, kind, debit, credit, currency, 1, amount FROM ledger_entry
                 WHERE merchant_id = :merchant AND posted_at >= %1$s AND posted_at < %2$s
                 UNION ALL SELECT %3$s, kind, debit, credit, currency, 1, amount FROM ledger_entry
                 WHERE merchant_id = :merchant AND posted_at < %1$s AND %4$s) summed""".formatted(summedUntil(end), end, HOUR, LATE);
    }

    /** Sums the hours that can gain no more entries. Any number of nodes may do so at once. */
    public static void bringForward(Database database, List<MerchantId> merchants) {
        database.keptSession(handle -> {
            Instant until = closedUntil(handle);
            PreparedBatch sums = handle.prepareBatch(SUM);
            merchants.stream()
                    .map(MerchantId::value)
                    .sorted()
                    .forEach(merchant ->
                            sums.bind("merchant", merchant).bind("until", until).add());
            return sums.execute();
        });
    }

    private static Instant closedUntil(Handle handle) {
        return Select.on(handle, CLOSED_UNTIL).one(row -> row.time("until"));
    }

    private static String summedUntil(String end) {
        return """
                (SELECT coalesce(max(hour) + interval '1 hour', '-infinity') FROM ledger_hour
                 WHERE merchant_id = :merchant AND hour <= CAST(%s AS timestamptz) - interval '1 hour')""".formatted(end);
    }
}
