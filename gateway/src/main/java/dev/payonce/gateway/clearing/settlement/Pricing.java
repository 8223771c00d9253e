package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.SqlFile;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Turns what the bills have confirmed into items, each with its fee. An item is priced once, by its bill's day's
 * price and the arrangement under which its charge was recorded. The steps are the numbered files in the
 * folder {@code Pricing}. The arithmetic itself is the database's: {@code fee_at} and {@code fee_returned}.
 */
final class Pricing {
    /** Unless a discrepancy of the bill was {@code resolved}, all that it has confirmed is its own rows. */
    private record Unpriced(
            long id, LocalDate date, String provider, String payee, boolean onlyPayments, boolean resolved) {}

    static final String CORRECTION_TIME = sql("correction-time");

    private Pricing() {}

    /** Prices whatever is new. The caller holds the merchant's lock. */
    static void catchUp(Handle handle, MerchantId merchant) {
        List<Unpriced> bills = handle.createQuery(sql("1-unpriced-bills"))
                .bind("merchant", merchant.value())
                .map(Row.mapper(Row.into(Unpriced.class)))
                .list();
        price(handle, merchant, "2-payments", bills.stream());
        price(handle, merchant, "3-refunds", bills.stream().filter(bill -> bill.resolved() || !bill.onlyPayments()));
        price(handle, merchant, "4-corrections", bills.stream().filter(Unpriced::resolved));
    }

    private static void price(Handle handle, MerchantId merchant, String step, Stream<Unpriced> bills) {
        bills.forEach(bill -> Arrangement.defineIn(handle.createUpdate(sql(step)))
                .define("correction_time", CORRECTION_TIME)
                .define("store_in_lots", sql("store-in-lots"))
                .bind("merchant", merchant.value())
                .bind("bill", bill.id())
                .bind("date", bill.date())
                .bind("provider", bill.provider())
                .bind("instalments", Provider.named(bill.provider()).takesCreditTerms())
                .bind("payee", bill.payee())
                .execute());
    }

    private static String sql(String file) {
        return SqlFile.of(Pricing.class, file);
    }
}
