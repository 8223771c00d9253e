package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionKind;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.SqlFile;
import dev.payonce.gateway.infra.limit.ConcurrencyLimit;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;

/**
 * What the operator holds for each merchant: its collected payments, less their refunds and what has been paid out or
 * set aside for a remittance. It is counted before fees, since a refund gives its share of the fee back.
 */
public final class Balances {
    static final String WORTH = sql("worth");

    /** Most refunds are covered by the newest payments, so a large merchant's whole day is seldom read. */
    private static final int NEWEST = 1000;

    /** Longer than a number can exist before it is committed. */
    private static final Duration SAFETY = Duration.ofMinutes(5);

    static final String WAS_COLLECTED =
            "EXISTS (SELECT 1 FROM settlement_terms WHERE merchant_id = :merchant AND arrangement = 'collected')";

    // With nothing noted yet, everything is read, unless the merchant has always been direct.
    private static final String UNPRICED_FROM = """
            coalesce((SELECT first_no FROM unpriced_start WHERE merchant_id = :merchant AND series = %1$s),
                CASE WHEN\s""" + WAS_COLLECTED + " THEN %1$s ELSE '~' END)";

    private static final String MAYBE_UNPRICED_CHARGE = maybeUnpriced(InstructionKind.CHARGE, "i");
    private static final String MAYBE_UNPRICED_REFUND = maybeUnpriced(InstructionKind.REFUND, "r");

    /**
     * What the operator holds for a merchant in one currency, in minor units.
     *
     * @param currency The currency of the amounts.
     * @param balance Collected payments, less their refunds and what was paid out or is payable. It is before fees, and negative while an advance is in use.
     * @param advance How far refunds may go beyond the balance.
     * @param refundable The balance and the advance together, less what is in dispute, or 0.
     */
    public record BalanceView(
            @DescribedAs(Currency.class) String currency, long balance, long advance, long refundable) {}

    private record Reading(Balance balance, long charges) {}

    // These share a pool with settlements and reports. A merchant with a long day must not take the others' turns.
    private final ConcurrencyLimit shortReads = new ConcurrencyLimit("reads of a balance", 3, Duration.ofSeconds(5));
    private final ConcurrencyLimit longReads =
            new ConcurrencyLimit("reads of a large balance", 2, Duration.ofSeconds(5));
    private final Database database;

    public Balances(Database database) {
        this.database = database;
    }

    /** SQL for the instructions of a kind, from the first that may not be priced yet. */
    private static String maybeUnpriced(InstructionKind kind, String alias) {
        return kind.sql(alias) + " AND " + alias + ".no >= " + UNPRICED_FROM.formatted("'" + kind.series() + "'");
    }

    /** One for yuan, and one for each other currency in which there is a balance or an advance. */
    public List<BalanceView> of(MerchantId merchant) {
        List<Balance> all = read(longReads, merchant, Money.CNY, Long.MAX_VALUE).stream()
                .map(Reading::balance)
                .toList();
        boolean owesYuan =
                all.stream().anyMatch(each -> each.name().equals(Money.CNY.getCurrencyCode()) && each.available() < 0);
        return all.stream()
                .map(each -> new BalanceView(
                        each.name(), each.held(), each.advance(), owesYuan ? 0 : Math.max(0, each.available())))
                .toList();
    }

    /**
     * What the merchant owes in yuan beyond its advance. Corrections are in yuan whatever the price was in, so until that is
     * covered, a foreign balance may be counting a sale that was charged back.
     */
    long yuanOwed(MerchantId merchant) {
        return Math.max(
                0,
                -collected(merchant, Money.CNY, read -> read.available() >= 0).available());
    }

    /** The balance, or any part of it that is {@code enough}. */
    Balance collected(MerchantId merchant, Currency currency, Predicate<Balance> enough) {
        Reading newest = in(currency, read(shortReads, merchant, currency, NEWEST));
        return newest.charges() < NEWEST || enough.test(newest.balance())
                ? newest.balance()
                : in(currency, read(longReads, merchant, currency, Long.MAX_VALUE))
                        .balance();
    }

    /**
     * Takes a settlement's sales out of the balance, in the commit that pays them or sets them aside.
     *
     * @throws Refusal {@code exceeds_balance} if refunds that no bill shows yet have left less
     */
    void payOut(Change change, MerchantId merchant, Statement statement) {
        long worth = database.with(handle -> handle.createQuery("""
                        SELECT greatest(0, sum(gross - refunds + corrections)) FROM settlement_lot
                        WHERE merchant_id = :merchant AND arrangement = 'collected' AND paid_by = :id""")
                .bind("merchant", merchant.value())
                .bind("id", statement.id())
                .mapTo(Long.class)
                .one());
        Balance balance = collected(merchant, Currency.getInstance(statement.currency()), read -> read.held() >= worth);
        if (balance.held() < worth) {
            throw SettlementProblems.EXCEEDS_BALANCE.refuse(
                    "Refunds have since left a balance of only " + balance.held() + ".");
        }
        long owed = statement.currency().equals(Money.CNY.getCurrencyCode()) ? 0 : yuanOwed(merchant);
        if (owed > 0) {
            throw SettlementProblems.EXCEEDS_BALANCE.refuse(
                    "The merchant owes " + owed + " fen, which sales in yuan or an advance must cover first.");
        }
        balance.forPayout().draw(change, worth);
    }

    /**
     * What the merchant's own payouts have left in a direct charge's account, of the sales that came before the last of
     * them. Empty if the charge came later, and so was not paid out.
     */
    Optional<Balance> leftInAccount(Instruction charge) {
        MerchantId merchant = charge.no().merchant();
        String provider = charge.route().provider().name();
        return longReads.take(
                merchant,
                () -> database.keptSnapshot(handle -> Arrangement.defineIn(handle.createQuery(sql("left-in-account")))
                        .define(
                                "is_charge_or_refund",
                                InstructionKind.sql("m", InstructionKind.CHARGE, InstructionKind.REFUND))
                        .bind("merchant", merchant.value())
                        .bind("provider", provider)
                        .bind("payee", charge.route().payee())
                        .bind("name", provider + "/" + charge.route().payee())
                        .bind("charged", charge.recordedAt())
                        .map(Row.mapper(row -> balance(merchant, row)))
                        .findOne()));
    }

    /** Notes how far back the next reading has to search for what is not priced. The caller holds the merchant's lock. */
    static void passOverPriced(Handle handle, MerchantId merchant, Instant now) {
        moveStart(handle, merchant, now, "pass-over-priced");
    }

    /** For a merchant that is collected for the first time. */
    static void startAt(Handle handle, MerchantId merchant, Instant now) {
        moveStart(handle, merchant, now, "start-now");
    }

    private static void moveStart(Handle handle, MerchantId merchant, Instant now, String file) {
        for (InstructionKind kind : List.of(InstructionKind.CHARGE, InstructionKind.REFUND)) {
            Arrangement.defineIn(handle.createUpdate(sql(file)))
                    .define("maybe_unpriced", maybeUnpriced(kind, "i"))
                    .bind("merchant", merchant.value())
                    .bind("series", kind.series())
                    .bind("recent", InstructionNo.lowest(kind.series(), merchant, now.minus(SAFETY)))
                    .execute();
        }
    }

    private List<Reading> read(ConcurrencyLimit turns, MerchantId merchant, Currency currency, long mostCharges) {
        return turns.take(
                merchant,
                () -> database.keptSnapshot(handle -> {
                    handle.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off");
                    return Arrangement.defineIn(handle.createQuery(sql("held")))
                            .define("maybe_unpriced_charge", MAYBE_UNPRICED_CHARGE)
                            .define("maybe_unpriced_refund", MAYBE_UNPRICED_REFUND)
                            .define("worth", WORTH)
                            .define("correction_time", Pricing.CORRECTION_TIME)
                            .bind("merchant", merchant.value())
                            .bind("currency", currency.getCurrencyCode())
                            .bind("most", mostCharges)
                            .map(Row.mapper(row -> new Reading(balance(merchant, row), row.number("charges"))))
                            .list();
                }));
    }

    private static Reading in(Currency currency, List<Reading> readings) {
        return readings.stream()
                .filter(reading -> reading.balance().name().equals(currency.getCurrencyCode()))
                .findFirst()
                .orElseThrow();
    }

    private static Balance balance(MerchantId merchant, Row row) throws SQLException {
        return row.with("merchant", merchant).as(Balance.class);
    }

    private static String sql(String file) {
        return SqlFile.of(Balances.class, file);
    }
}
