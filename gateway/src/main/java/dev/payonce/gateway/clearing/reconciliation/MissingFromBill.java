package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.instruction.InstructionKind;
import dev.payonce.gateway.core.instruction.InstructionNo;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.jdbi.v3.core.Handle;

/**
 * Searches the other way: for movements that we have booked on an account and that no bill has shown.
 *
 * <p>Instruction numbers sort by time within their series, so each search starts at the first number that the last one
 * left undecided, and costs the same however long the history is. Returns and their stray charges keep the time of a
 * charge that may be old; they are rare, and are all read every time.
 */
final class MissingFromBill {
    /** Longer than a number can exist before it is committed. */
    private static final Duration SAFETY = Duration.ofMinutes(5);

    private static final String COLLECT = """
            INSERT INTO unconfirmed
            SELECT no, reference, state, kind IN ('refund', 'return', 'transfer'), amount, since, %s FROM :movements i
            WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee AND %s
                AND NOT EXISTS (SELECT FROM confirmation c WHERE c.merchant_id = :merchant AND c.instruction_no = i.no AND %s)""";
    private static final String BILLS =
            "bill b WHERE b.merchant_id = :merchant AND b.provider = :provider AND b.payee = :payee AND b.kind = 'trades'";

    /** How many bills could have shown {@code u}. Its time gives only the earliest: a row may be in any later bill. */
    private static final String CHANCES = """
            (SELECT count(DISTINCT b.date) FROM %s AND b.date >= u.day AND b.imported_at > (
                SELECT coalesce(max(posted_at), u.since) FROM ledger_entry WHERE merchant_id = :merchant AND subject = u.no))""".formatted(BILLS);

    private static final String BOOKED = "u.state IN ('succeeded', 'stray')";
    private static final String QUEUED =
            "EXISTS (SELECT FROM discrepancy d WHERE d.merchant_id = :merchant AND d.number = u.no AND d.kind = 'ours_only')";

    // While its own day's bill or the next is outstanding, later ones prove nothing: bills can arrive in any order.
    private static final String OVERDUE = """
            SELECT 'ours_only', NULL::bigint, CASE WHEN refund THEN 'refund' ELSE 'payment' END, no, reference, NULL, NULL,
                state, amount, NULL::bigint, since, CASE WHEN refund THEN amount ELSE -amount END, 0, false, NULL, 0
            FROM unconfirmed u JOIN home ON home.merchant_id = :merchant
            WHERE %1$s AND NOT %2$s AND CASE
                WHEN day IN (SELECT b.date FROM %3$s) AND day + 1 IN (SELECT b.date FROM %3$s) THEN %4$s >= 2 END
            ORDER BY no""".formatted(BOOKED, QUEUED, BILLS, CHANCES);

    private final Handle handle;
    private final ProviderAccount account;

    private MissingFromBill(Handle handle, ProviderAccount account) {
        this.handle = handle;
        this.account = account;
    }

    static MissingFromBill of(Handle handle, ProviderAccount account) {
        var check = new MissingFromBill(handle, account);
        check.collect();
        return check;
    }

    private void collect() {
        handle.execute("""
                DROP TABLE IF EXISTS pg_temp.unconfirmed;
                CREATE TEMP TABLE unconfirmed (no text COLLATE "C", reference text COLLATE "C", state text, refund boolean,
                    amount bigint, since timestamptz, day date)""");
        String day = account.dayOf("since");
        String collect = account.withMovements(COLLECT, "%s");
        String ranged = collect.formatted(
                day,
                "state IN ('open', 'closing', 'succeeded') AND no >= :first AND no < :end",
                "c.instruction_no >= :first AND c.instruction_no < :end");
        // Both sides are ranges, and the planner cannot know how many confirmations this transaction has just added.
        handle.execute("SET LOCAL enable_nestloop = off");
        for (String series : account.series()) {
            account.bind(handle.createUpdate(ranged))
                    .bind("first", start(series))
                    .bind("end", series + "~")
                    .execute();
        }
        handle.execute("SET LOCAL enable_nestloop = on");
        account.bind(handle.createUpdate(
                        collect.formatted(day, """
                        state IN ('succeeded', 'stray') AND no = ANY (ARRAY(
                            SELECT unnest(ARRAY[no, charge_no]) FROM instruction r
                    WHERE merchant_id = :merchant AND %s))""".formatted(InstructionKind.RETURN.sql("r")), "true")))
                .execute();
        handle.execute("ANALYZE unconfirmed");
    }

    private String start(String series) {
        return account.bind(handle.createQuery("""
                        SELECT first_no FROM sweep_start
                        WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee AND series = :series"""))
                .bind("series", series)
                .mapTo(String.class)
                .findOne()
                .orElse(series);
    }

    /** Whether we have booked something for which this day's bill is the first chance. */
    boolean expectsRows(LocalDate date) {
        return account.bind(handle.createQuery("""
                        SELECT true FROM unconfirmed u JOIN home ON home.merchant_id = :merchant WHERE %s AND CASE
                            WHEN day = :date OR (day < :date AND day IN (SELECT b.date FROM %s)) THEN %s = 0 END LIMIT 1""".formatted(BOOKED, BILLS, CHANCES)))
                .bind("date", date)
                .mapTo(Boolean.class)
                .findOne()
                .isPresent();
    }

    /** Queues what two bills have passed over, and notes where the next search has to start. */
    void queueOverdue(BillDay bill, Instant now) {
        Suspense.open(handle, account, bill, now, OVERDUE);
        for (String series : account.series()) {
            account.bind(handle.createUpdate("""
                            INSERT INTO sweep_start (merchant_id, provider, payee, series, first_no)
                            SELECT :merchant, :provider, :payee, :series, least(min(no), :recent) FROM unconfirmed u JOIN home ON home.merchant_id = :merchant
                            WHERE starts_with(no, :series) AND state <> 'stray' AND NOT %s
                            ON CONFLICT (merchant_id, provider, payee, series) DO UPDATE SET first_no = excluded.first_no""".formatted(QUEUED)))
                    .bind("series", series)
                    .bind("recent", InstructionNo.lowest(series, account.merchant(), now.minus(SAFETY)))
                    .execute();
        }
    }
}
