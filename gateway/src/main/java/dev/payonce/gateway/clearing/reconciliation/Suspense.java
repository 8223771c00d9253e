package dev.payonce.gateway.clearing.reconciliation;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.database.SqlFile;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import java.time.Instant;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Update;

/** Opens and closes discrepancies, each in one statement with the entry that moves its difference in or out of suspense. */
final class Suspense {
    private Suspense() {}

    /** Makes the transaction the only one that changes this merchant's bills and queue, on any node, until it ends. */
    static void lock(Handle handle, MerchantId merchant) {
        handle.execute("SELECT pg_advisory_xact_lock(hashtextextended('reconciliation', ?))", merchant.value());
    }

    /**
     * As {@link #lock}, for work on a whole bill or queue. Statistics know nothing of the rows that the last bill added, and
     * a loop over what they take for one row can last hours. So from here on no join is a loop, unless its SQL says so: a
     * table that grows with payments is reached by key, in a subquery that ends with {@code OFFSET 0} or through an array.
     * Each key comes once, so remembering the answers would only cost time.
     */
    static void lockForSets(Handle handle, MerchantId merchant) {
        handle.execute("SET LOCAL enable_nestloop = off; SET LOCAL enable_memoize = off");
        lock(handle, merchant);
    }

    /** Opens a discrepancy for each row of the query, which has the columns that {@code open.sql} reads. */
    static long open(Handle handle, ProviderAccount account, BillDay bill, Instant now, String found) {
        return bill.bind(account.bind(handle.createQuery(SqlFile.of(Suspense.class, "open"))))
                .define("found", found)
                .define("post_entries", Entry.POST_ENTRIES)
                .bind("now", now)
                .mapTo(Long.class)
                .one();
    }

    static void heal(Handle handle, MerchantId merchant, Instant now) {
        closing(handle, merchant, now, SqlFile.of(Suspense.class, "explained")).execute();
    }

    static void resolve(
            Handle handle, MerchantId merchant, long id, Resolution resolution, Unbilled unbilled, Instant now) {
        closing(handle, merchant, now, SqlFile.of(Suspense.class, "decided"))
                .bind("id", id)
                .bind("outcome", Names.of(resolution.outcome()))
                .bind("fee", unbilled.fee())
                .bind("coupon", unbilled.coupon())
                .bind(
                        "assignedTo",
                        requireNonNullElse(resolution.assignedTo(), MerchantId.INSTALLATION)
                                .value())
                .bindMethods("r", resolution)
                .execute();
    }

    /** Closes the discrepancies that the query chooses. It has the columns that {@code close.sql} reads. */
    static Update closing(Handle handle, MerchantId merchant, Instant now, String chosen) {
        return handle.createUpdate(SqlFile.of(Suspense.class, "close"))
                .define("chosen", chosen)
                .define("role", Matching.ROLE)
                .define("coupon_entries", Matching.COUPON_ENTRIES)
                .define("post_entries", Entry.POST_ENTRIES)
                .bind("merchant", merchant.value())
                .bind("coupon", 0L)
                .bind("assignedTo", 0L)
                .bind("now", now);
    }
}
