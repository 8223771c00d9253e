package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.SqlFile;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Gatherers;

/** Settles what the bills have confirmed and nobody disputes, each item once, however often and wherever it is run. */
public record Settlement(
        Database database, SettlementLock lock, Agreements agreements, FollowUps followUps, InstantSource clock) {
    private static final int MERCHANTS_A_TRANSACTION = 50;
    /** This leaves one of the node's turns at long jobs to others. */
    private static final int TRANSACTIONS_AT_ONCE = 3;

    private record Made(MerchantId merchant, Statement statement) {}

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

    /**
     * What a call that settles every merchant did.
     *
     * @param date The last business day that was to be settled.
     * @param merchants How many merchants' day was over.
     * @param settlements How many settlements this call made.
     * @param awaitingBills How many collected merchants were not paid, because a bill of that date is not in.
     */
    @SchemaName("SettlementRound")
    public record Round(LocalDate date, int merchants, int settlements, int awaitingBills) {
        private Round plus(Round other) {
            return new Round(
                    date,
                    merchants + other.merchants,
                    settlements + other.settlements,
                    awaitingBills + other.awaitingBills);
        }
    }

    /**
     * As {@link #settle(MerchantId, LocalDate)}, for every merchant whose day is over. Merchants share transactions, and
     * a failure leaves those that have committed. A date is paid only once, so no payout goes without that date's bills.
     */
    public Round settleAll(LocalDate date) {
        List<MerchantId> merchants = isPast(date) ? merchants("SELECT merchant_id FROM home") : billedSince(date, "");
        if (!isPast(date) && merchants.isEmpty()) {
            throw notOver(date);
        }
        return merchants.stream()
                .gather(Gatherers.windowFixed(MERCHANTS_A_TRANSACTION))
                .gather(Gatherers.mapConcurrent(TRANSACTIONS_AT_ONCE, group -> settleGroup(group, date)))
                .reduce(new Round(date, 0, 0, 0), Round::plus);
    }

    private Round settleGroup(List<MerchantId> merchants, LocalDate date) {
        Set<MerchantId> held =
                awaited().bills(agreements.cycles(merchants).keySet(), date).keySet();
        int made = settle(merchants, date, date, held::contains).size();
        return new Round(date, merchants.size(), made, held.isEmpty() ? 0 : countLeftUnpaid(held, date));
    }

    private int countLeftUnpaid(Set<MerchantId> held, LocalDate date) {
        return database.with(handle -> handle.createQuery(SqlFile.of(Settlement.class, "left-unpaid"))
                .bind("merchants", MerchantId.values(held))
                .bind("date", date)
                .bind("start", Beijing.start(date))
                .mapTo(Integer.class)
                .one());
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
        return SettlementProblems.DAY_NOT_OVER.refuse(date + " is not over, and has no bill.");
    }

    /** Nothing is paid out to a merchant that is {@code held}. */
    List<Statement> settle(
            List<MerchantId> merchants, LocalDate directDate, LocalDate collectedDate, Predicate<MerchantId> held) {
        List<List<Made>> made = lock.priced(
                merchants,
                (handle, merchant) -> new Netting(handle, merchant, agreements, clock.instant())
                        .settle(directDate, held.test(merchant) ? null : collectedDate).stream()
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
        return awaited().bills(List.of(merchant), date).getOrDefault(merchant, List.of());
    }

    /** Whether any provider's trade bill or fund statement for the day is not reconciled yet. */
    public boolean awaitsAnything(MerchantId merchant, LocalDate date) {
        return !awaitedBills(merchant, date).isEmpty()
                || !awaited().funds(List.of(merchant), date).isEmpty();
    }

    AwaitedBills awaited() {
        return new AwaitedBills(database);
    }
}
