package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.instruction.InstructionKind;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.infra.database.SqlFile;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Update;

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
        handle.execute(sql("1-start"));
        for (String series : account.series()) {
            collecting("2-collect-series")
                    .bind("first", start(series))
                    .bind("end", series + "~")
                    .execute();
        }
        collecting("3-collect-returns")
                .define("is_return", InstructionKind.RETURN.sql("r"))
                .execute();
        handle.execute("ANALYZE unconfirmed");
    }

    private Update collecting(String file) {
        return account.bind(handle.createUpdate(sql(file)))
                .define("movements", account.movements())
                .define("business_day", account.dayOf("since"));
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
        return account.bind(handle.createQuery(sql("expects-rows")))
                .bind("date", date)
                .mapTo(Boolean.class)
                .findOne()
                .isPresent();
    }

    /** Queues what two bills have passed over, and notes where the next search has to start. */
    void queueOverdue(BillDay bill, Instant now) {
        Suspense.open(handle, account, bill, now, sql("4-overdue"));
        for (String series : account.series()) {
            account.bind(handle.createUpdate(sql("5-note-next-start")))
                    .bind("series", series)
                    .bind("recent", InstructionNo.lowest(series, account.merchant(), now.minus(SAFETY)))
                    .execute();
        }
    }

    private static String sql(String file) {
        return SqlFile.of(MissingFromBill.class, file);
    }
}
