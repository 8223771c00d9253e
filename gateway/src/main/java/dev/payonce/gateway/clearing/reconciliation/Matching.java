package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.database.SqlFile;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.connector.OwnMovements;
import java.time.Instant;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/**
 * Holds the staged rows against our instructions, in sets. It locks no row that the payment path still
 * changes, so it can delay no payment.
 *
 * <p>Nearly every row is <em>plain</em>: the only one with its number, and just what we booked. Those are joined once
 * and confirmed. The <em>odd</em> rest are first offered as evidence, and then judged against the state that results.
 *
 * <p>Every fen of every row ends in the provider's account: as our instruction's own entry, as a coupon's, in the bill's
 * fees, or as a discrepancy's difference. The steps are the numbered files in the folder {@code Matching}.
 */
record Matching(Handle handle, ProviderAccount account, BillDay bill, Instant now) {
    static final String ROLE = sql("role");
    static final String COUPON_ENTRIES = sql("coupon-entries");

    /** Confirms the plain rows and sets the others aside. Returns how many it confirmed. */
    long confirmPlainRows(@Nullable Integer feeRateBp) {
        handle.execute("ANALYZE bill_row (kind, no)");
        statement("01-pair").bind("rate", feeRateBp).execute();
        handle.execute(sql("02-set-aside-odd-rows"));
        handle.execute("ANALYZE odd_row");
        return confirm(sql("03-plain-rows"));
    }

    /** The odd rows that may move an instruction on, one for each such instruction. */
    Query news() {
        return handle.createQuery(sql("04-news")).setFetchSize(1000);
    }

    /** Returns how many of the odd rows confirm a movement after all. */
    long judgeOddRows(@Nullable Integer feeRateBp) {
        statement("05-judge-odd-rows").bind("rate", feeRateBp).execute();
        return confirm(sql("06-confirming-odd-rows"));
    }

    /** Records how payers paid, where the bill tells and no message did. */
    void noteFunding() {
        statement("07-note-funding").execute();
    }

    /** Returns how many rows went to the queue. A fund statement has only adjustments to add. */
    long queue() {
        String adjustments = sql("09-adjustments");
        String found =
                bill.kind() == BillKind.FUNDS ? adjustments : sql("08-differing-rows") + " UNION ALL " + adjustments;
        return Suspense.open(handle, account, bill, now, found + " ORDER BY line");
    }

    /** One entry for the bill, of the fees that no discrepancy holds. */
    void bookFees(long printedFees) {
        statement("10-book-fees").bind("fees", printedFees).execute();
    }

    private long confirm(String rows) {
        statement("post-coupons").define("rows", rows).execute();
        return statement("confirm").define("rows", rows).execute();
    }

    private Update statement(String file) {
        String movements = account.provider() instanceof OwnMovements own
                ? sql("named-movements").replace("<view>", own.movementsView())
                : account.movements();
        return bill.bind(account.bind(handle.createUpdate(sql(file))))
                .bind("now", now)
                .define("movements", movements)
                .define("by_key", account.provider() instanceof OwnMovements ? "" : "OFFSET 0")
                .define("role", ROLE)
                .define("coupon_entries", COUPON_ENTRIES)
                .define("post_entries", Entry.POST_ENTRIES);
    }

    private static String sql(String file) {
        return SqlFile.of(Matching.class, file);
    }
}
