package dev.payonce.gateway.clearing.settlement;

import static java.util.Objects.requireNonNull;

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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Settles what the bills have confirmed and nobody disputes, each item once, however often and wherever it is run. */
public record Settlement(
        Database database, SettlementLock lock, Agreements agreements, FollowUps followUps, InstantSource clock) {
    private static final Logger LOG = LoggerFactory.getLogger(Settlement.class);
    private static final int MERCHANTS_A_TRANSACTION = 50;
    /** This leaves two of the node's turns at settlements to others. */
    private static final int TRANSACTIONS_AT_ONCE = 3;

    private static final int MAX_NAMED = 20;

    /** Whether a run passes over the merchants that would hold up the others, or waits for its one merchant. */
    enum Company {
        SHARED,
        ALONE
    }

    /** What was done for some merchants, and those that are left. */
    private record Progress(Round round, List<MerchantId> left) {}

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
        return requireNonNull(
                settle(List.of(merchant), Company.ALONE, date, date, _ -> false).get(merchant));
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
     * As {@link #settle(MerchantId, LocalDate)}, for every merchant whose day is over. Small merchants share
     * transactions and go first. A date is paid only once, so no payout goes without that date's bills.
     *
     * @throws Refusal if any merchant failed, once all the others are settled
     */
    public Round settleAll(LocalDate date) {
        List<MerchantId> merchants = isPast(date) ? merchants("SELECT merchant_id FROM home") : billedSince(date, "");
        if (!isPast(date) && merchants.isEmpty()) {
            throw notOver(date);
        }
        Progress shared = settleGroups(merchants, Company.SHARED, date);
        Progress alone = settleGroups(shared.left(), Company.ALONE, date);
        if (!alone.left().isEmpty()) {
            throw SettlementProblems.SETTLEMENT_INCOMPLETE.refuse(
                    "%d of %d merchants could not be settled, starting with %s. All the others are. The log has each cause."
                            .formatted(
                                    alone.left().size(),
                                    merchants.size(),
                                    alone.left().stream().limit(MAX_NAMED).toList()));
        }
        return shared.round().plus(alone.round());
    }

    private Progress settleGroups(List<MerchantId> merchants, Company company, LocalDate date) {
        List<Progress> groups = merchants.stream()
                .gather(Gatherers.windowFixed(company == Company.SHARED ? MERCHANTS_A_TRANSACTION : 1))
                .gather(Gatherers.mapConcurrent(TRANSACTIONS_AT_ONCE, group -> settleGroup(group, company, date)))
                .toList();
        return new Progress(
                groups.stream().map(Progress::round).reduce(new Round(date, 0, 0, 0), Round::plus),
                groups.stream().flatMap(group -> group.left().stream()).toList());
    }

    private Progress settleGroup(List<MerchantId> merchants, Company company, LocalDate date) {
        try {
            var held = new HashSet<>(
                    awaited().bills(agreements.cycles(merchants).keySet(), date).keySet());
            Map<MerchantId, List<Statement>> made = settle(merchants, company, date, date, held::contains);
            held.retainAll(made.keySet());
            int settlements = made.values().stream().mapToInt(List::size).sum();
            return new Progress(
                    new Round(date, made.size(), settlements, held.isEmpty() ? 0 : countLeftUnpaid(held, date)),
                    merchants.stream().filter(each -> !made.containsKey(each)).toList());
        } catch (RuntimeException e) {
            LOG.warn("Cannot settle merchants {}: {}", merchants, e.getMessage());
            return new Progress(new Round(date, 0, 0, 0), merchants);
        }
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

    /** What was made for each merchant that was not passed over. Nothing is paid out to one that is {@code held}. */
    Map<MerchantId, List<Statement>> settle(
            List<MerchantId> merchants,
            Company company,
            LocalDate directDate,
            LocalDate collectedDate,
            Predicate<MerchantId> held) {
        BiFunction<Handle, MerchantId, List<Statement>> net =
                (handle, merchant) -> new Netting(handle, merchant, agreements, clock.instant())
                        .settle(directDate, held.test(merchant) ? null : collectedDate);
        Map<MerchantId, List<Statement>> made = switch (company) {
            case SHARED -> lock.pricedIfQuick(merchants, net);
            case ALONE ->
                merchants.stream()
                        .collect(Collectors.toMap(
                                merchant -> merchant,
                                merchant -> lock.priced(merchant, handle -> net.apply(handle, merchant))));
        };
        return made.entrySet().stream()
                .gather(Gatherers.mapConcurrent(merchants.size(), each -> Map.entry(each.getKey(), start(each))))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private List<Statement> start(Map.Entry<MerchantId, List<Statement>> made) {
        return made.getValue().stream()
                .map(statement -> followUps.start(made.getKey(), statement))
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
