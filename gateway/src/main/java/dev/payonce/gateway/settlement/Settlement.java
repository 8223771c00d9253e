package dev.payonce.gateway.settlement;

import dev.payonce.gateway.database.Database;
import dev.payonce.gateway.database.Row;
import dev.payonce.gateway.value.Beijing;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.Provider;
import dev.payonce.gateway.value.Refusal;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** Settles what the bills have confirmed and nobody disputes, each item once, however often and wherever it is run. */
public record Settlement(
        Database database, Desk desk, Agreements agreements, FollowUps followUps, InstantSource clock) {
    private static final int MERCHANTS_A_TRANSACTION = 50;
    /** This leaves one of the node's turns at long jobs to others. */
    private static final int TRANSACTIONS_AT_ONCE = 3;

    private record Made(MerchantId merchant, Statement statement) {}

    private static final String EVER_COLLECTED =
            "SELECT DISTINCT merchant_id FROM settlement_terms WHERE arrangement = 'collected'";

    // An account that has never had a bill is awaited from the merchant's first day.
    private static final String AWAITED = """
            SELECT DISTINCT provider FROM channel c JOIN home ON home.merchant_id = :merchant
            WHERE c.merchant_id = :merchant AND enabled
              AND :date >= coalesce(
                (SELECT min(date) FROM bill WHERE (merchant_id, provider, payee, kind) = (:merchant, c.provider, c.payee, 'trades')),
                (SELECT CAST(created_at AT TIME ZONE 'Asia/Shanghai' AS date) FROM merchant WHERE id = :merchant))
              AND NOT EXISTS (
                SELECT FROM %s WHERE (merchant_id, provider, payee, date) = (:merchant, c.provider, c.payee, :date) %s)
            ORDER BY provider""";

    /**
     * Settles every business day up to {@code date}, now, whatever the calendar says. Returns the settlements that this
     * call made, which for a repeat are none.
     *
     * @throws Refusal if the day is not over, since settling it would close it to what is still to come
     */
    public List<Statement> settle(MerchantId merchant, LocalDate date) {
        if (!isPast(date) && billedSince(date, "AND merchant_id = " + merchant).isEmpty()) {
            throw notOver(date);
        }
        return settle(List.of(merchant), date, date, _ -> false);
    }

    /** How many merchants were looked at, how many settlements that made, and how many merchants' payouts must wait. */
    public record Round(LocalDate date, int merchants, int settlements, int awaitingBills) {}

    /**
     * As {@link #settle(MerchantId, LocalDate)}, for every merchant whose day is over. Merchants share transactions, and
     * a failure leaves those that have committed. A date is paid only once, so no payout goes without that date's bills.
     */
    public Round settleAll(LocalDate date) {
        List<MerchantId> merchants = isPast(date) ? merchants("SELECT merchant_id FROM home") : billedSince(date, "");
        if (!isPast(date) && merchants.isEmpty()) {
            throw notOver(date);
        }

        Set<MerchantId> awaiting = merchants(EVER_COLLECTED).stream()
                .filter(Set.copyOf(merchants)::contains)
                .filter(merchant -> !awaitedBills(merchant, date).isEmpty())
                .collect(Collectors.toSet());
        int made = merchants.stream()
                .gather(Gatherers.windowFixed(MERCHANTS_A_TRANSACTION))
                .gather(Gatherers.mapConcurrent(
                        TRANSACTIONS_AT_ONCE,
                        group -> settle(group, date, date, awaiting::contains).size()))
                .reduce(0, Integer::sum);
        return new Round(date, merchants.size(), made, awaiting.size());
    }

    private boolean isPast(LocalDate date) {
        return date.isBefore(Beijing.date(clock.instant()));
    }

    private List<MerchantId> billedSince(LocalDate date, String condition) {
        return merchants("SELECT DISTINCT merchant_id FROM bill WHERE date >= ? " + condition, date);
    }

    private List<MerchantId> merchants(String sql, Object... arguments) {
        return database.keptSession(handle -> handle.select(sql + " ORDER BY merchant_id", arguments)
                .map(Row.mapper(Row::merchant))
                .list());
    }

    private static Refusal notOver(LocalDate date) {
        return Refusal.conflict("day_not_over", date + " is not over, and has no bill.");
    }

    /** Nothing is paid out to a merchant that is {@code held}. */
    List<Statement> settle(
            List<MerchantId> merchants, LocalDate directDate, LocalDate collectedDate, Predicate<MerchantId> held) {
        List<List<Made>> made = desk.priced(
                merchants,
                (handle, merchant) -> new Gathering(handle, merchant, agreements, clock.instant())
                        .gather(directDate, held.test(merchant) ? null : collectedDate).stream()
                                .map(statement -> new Made(merchant, statement))
                                .toList());
        return made.stream()
                .flatMap(List::stream)
                .gather(Gatherers.mapConcurrent(
                        merchants.size(), each -> followUps.start(each.merchant(), each.statement())))
                .toList();
    }

    /** The providers whose trade bill for the day is not reconciled yet. */
    public List<Provider> awaitedBills(MerchantId merchant, LocalDate date) {
        return awaited(AWAITED.formatted("bill", "AND kind = 'trades'"), merchant, date);
    }

    List<Provider> awaitedFunds(MerchantId merchant, LocalDate date) {
        return awaited(AWAITED.formatted("fund_credit", ""), merchant, date);
    }

    private List<Provider> awaited(String sql, MerchantId merchant, LocalDate date) {
        return database.with(handle -> handle.createQuery(sql)
                .bind("merchant", merchant.value())
                .bind("date", date)
                .map(Row.mapper(row -> row.constant("provider", Provider.class)))
                .list());
    }
}
