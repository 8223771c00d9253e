package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionKind;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.ConnectionLimit;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;

/**
 * What the operator holds for each merchant: its collected payments, less their refunds and what has been paid out or
 * set aside for a remittance. It is counted before fees, since a refund gives its share of the fee back.
 */
public final class Balances {
    private static final String WORTH = worth(":merchant");
    private static final String IS_COLLECTED =
            Arrangement.at(":merchant", "c.provider", "c.recorded_at") + " = 'collected'";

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

    private static final String WORTH_OF_LOTS = """
            SELECT currency, gross - refunds + corrections AS held FROM settlement_lot
            WHERE merchant_id = :merchant AND arrangement = 'collected' AND\s""";

    // Whatever is priced is counted in its lot, and the rest one by one.
    private static final String HELD = """
            WITH charge AS MATERIALIZED (
                SELECT no, reference, amount, funding, provider, recorded_at, state FROM instruction i
                WHERE merchant_id = :merchant AND %1$s ORDER BY no DESC LIMIT :most),
            part AS (
                %3$s (settlement_id IS NULL OR paid_by IN (
                    SELECT id FROM settlement WHERE merchant_id = :merchant AND arrangement = 'collected'
                        AND (status IN ('carried', 'failed') OR (status = 'paying' AND NOT payout_recorded))))
                UNION ALL
                SELECT (SELECT currency FROM payment WHERE merchant_id = :merchant AND order_no = c.reference), %4$s
                FROM charge c WHERE state = 'succeeded' AND NOT %6$s AND %5$s
                UNION ALL
                SELECT p.currency, -div(sum(%4$s * coalesce((r.details::jsonb ->> 'of_price')::numeric, r.amount)), p.amount)
                FROM instruction r,
                    LATERAL (SELECT * FROM instruction WHERE merchant_id = :merchant AND no = r.charge_no OFFSET 0) c,
                    LATERAL (SELECT amount, currency FROM payment WHERE merchant_id = :merchant AND order_no = r.reference OFFSET 0) p
                WHERE r.merchant_id = :merchant AND %2$s AND r.state <> 'failed' AND NOT %7$s AND %5$s
                GROUP BY r.charge_no, p.currency, p.amount
                UNION ALL
                SELECT currency, difference FROM discrepancy_status d
                WHERE merchant_id = :merchant AND outcome = 'to_merchant' AND NOT %8$s AND %9$s = 'collected'
                UNION ALL
                SELECT currency, 0 FROM refund_advance WHERE merchant_id = :merchant AND amount > 0
                UNION ALL
                SELECT CAST(:currency AS text), 0),
            total AS (SELECT currency, sum(held) AS held FROM part GROUP BY currency)
            SELECT currency AS name, held, %10$s, (SELECT count(*) FROM charge) AS charges,
                coalesce((SELECT amount FROM refund_advance a WHERE a.merchant_id = :merchant AND a.currency = total.currency), 0) AS advance,
                (SELECT coalesce(-sum(difference), 0) FROM discrepancy_status d
                    WHERE merchant_id = :merchant AND d.currency = total.currency AND outcome IS NULL AND difference < 0
                        AND reference IS NOT NULL AND kind <> 'fee' AND NOT in_transit AND %9$s = 'collected') AS disputed
            FROM total ORDER BY currency""".formatted(
                    maybeUnpriced(InstructionKind.CHARGE, "i"),
                    maybeUnpriced(InstructionKind.REFUND, "r"),
                    WORTH_OF_LOTS,
                    WORTH,
                    IS_COLLECTED,
                    Pricing.HAS_ITEM.formatted("c.no"),
                    Pricing.HAS_ITEM.formatted("r.no"),
                    Pricing.HAS_ITEM.formatted("'discrepancy/' || d.id"),
                    Arrangement.at(":merchant", "d.provider", Pricing.CORRECTION_TIME),
                    drawn("total.currency"));

    // The merchant's own payouts may have been paid for from outside, so they take no more than its sales had left.
    private static final String LEFT_IN_ACCOUNT = """
            WITH paid AS MATERIALIZED (
                SELECT coalesce(sum(amount), 0) AS amount, max(recorded_at) AS last FROM payout p
                JOIN instruction i ON i.merchant_id = p.merchant_id AND i.no = p.instruction_no
                WHERE p.merchant_id = :merchant AND draw IS NULL AND provider = :provider AND payee = :payee
                    AND state IN ('open', 'succeeded')),
            moved AS (
                SELECT CASE m.kind WHEN 'charge' THEN m.amount ELSE -m.amount END AS amount,
                    m.recorded_at <= (SELECT last FROM paid) AS earlier
                FROM instruction m JOIN instruction c ON c.merchant_id = m.merchant_id AND c.no = coalesce(m.charge_no, m.no)
                WHERE m.merchant_id = :merchant AND %s
                    AND m.state <> 'failed' AND c.state = 'succeeded'
                    AND c.provider = :provider AND c.payee = :payee AND c.recorded_at <= (SELECT last FROM paid) AND NOT %s)
            SELECT CAST(:name AS text) AS name, %s, 0 AS advance, 0 AS disputed,
                greatest(0, (SELECT sum(amount) FROM moved WHERE earlier) - amount)
                    + (SELECT coalesce(sum(amount), 0) FROM moved WHERE NOT earlier) AS held
            FROM paid WHERE last >= :charged""".formatted(
            InstructionKind.sql("m", InstructionKind.CHARGE, InstructionKind.REFUND), IS_COLLECTED, drawn(":name"));

    /** {@code refundable} is the balance and the advance together, less what is in dispute. */
    public record View(String currency, long balance, long advance, long refundable) {}

    private record Reading(Balance balance, long charges) {}

    // These share a pool with settlements and reports. A merchant with a long day must not take the others' turns.
    private final ConnectionLimit shortReads = new ConnectionLimit(3, Duration.ofSeconds(5), "reads of a balance");
    private final ConnectionLimit longReads = new ConnectionLimit(2, Duration.ofSeconds(5), "reads of a large balance");
    private final Database database;

    public Balances(Database database) {
        this.database = database;
    }

    /** SQL for what a charge {@code c} is worth to the merchant: in its price's currency, and after the merchant's coupon. */
    static String worth(String merchant) {
        return """
                coalesce(
                    (SELECT amount FROM settlement_item WHERE merchant_id = %1$s AND source = c.no),
                    (SELECT x.amount - pro_rata(merchant_coupon(c.funding, c.amount), x.amount, c.amount) FROM conversion x
                        WHERE x.merchant_id = %1$s AND x.instruction_no = c.no),
                    c.amount - merchant_coupon(c.funding, c.amount))""".formatted(merchant);
    }

    /** SQL for the instructions of a kind, from the first that may not be priced yet. */
    private static String maybeUnpriced(InstructionKind kind, String alias) {
        return kind.sql(alias) + " AND " + alias + ".no >= " + UNPRICED_FROM.formatted("'" + kind.series() + "'");
    }

    private static String drawn(String name) {
        return "coalesce((SELECT drawn FROM balance_draw b WHERE b.merchant_id = :merchant AND b.balance = %s), 0) AS drawn"
                .formatted(name);
    }

    /** One for yuan, and one for each other currency in which there is a balance or an advance. */
    public List<View> of(MerchantId merchant) {
        List<Balance> all = read(longReads, merchant, Money.CNY, Long.MAX_VALUE).stream()
                .map(Reading::balance)
                .toList();
        boolean owesYuan =
                all.stream().anyMatch(each -> each.name().equals(Money.CNY.getCurrencyCode()) && each.available() < 0);
        return all.stream()
                .map(each -> new View(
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
        long worth = database.with(handle -> handle.createQuery(
                        "SELECT greatest(0, sum(held)) FROM (" + WORTH_OF_LOTS + "paid_by = :id) lots")
                .bind("merchant", merchant.value())
                .bind("id", statement.id())
                .mapTo(Long.class)
                .one());
        Balance balance = collected(merchant, Currency.getInstance(statement.currency()), read -> read.held() >= worth);
        if (balance.held() < worth) {
            throw Refusal.conflict(
                    "exceeds_balance", "Refunds have since left a balance of only " + balance.held() + ".");
        }
        long owed = statement.currency().equals(Money.CNY.getCurrencyCode()) ? 0 : yuanOwed(merchant);
        if (owed > 0) {
            throw Refusal.conflict(
                    "exceeds_balance",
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
        return longReads.take(() ->
                database.keptSnapshot(handle -> Arrangement.bindProviders(handle.createQuery(LEFT_IN_ACCOUNT))
                        .bind("merchant", merchant.value())
                        .bind("provider", provider)
                        .bind("payee", charge.route().payee())
                        .bind("name", provider + "/" + charge.route().payee())
                        .bind("charged", charge.recordedAt())
                        .map(Row.mapper(row -> balance(merchant, row)))
                        .findOne()));
    }

    /** Notes how far back the next reading has to look for what is not priced. The caller holds the merchant's lock. */
    static void passOverPriced(Handle handle, MerchantId merchant, Instant now) {
        moveStart(handle, merchant, now, kind ->
                """
                least(:recent, (
                    SELECT min(no) FROM instruction i WHERE merchant_id = :merchant AND %s
                        AND state IN ('open', 'closing', 'succeeded') AND provider <> ALL (:in_house) AND NOT %s))""".formatted(maybeUnpriced(kind, "i"), Pricing.HAS_ITEM.formatted("i.no")));
    }

    /** For a merchant that is collected for the first time. */
    static void startAt(Handle handle, MerchantId merchant, Instant now) {
        moveStart(handle, merchant, now, _ -> ":recent");
    }

    private static void moveStart(
            Handle handle, MerchantId merchant, Instant now, Function<InstructionKind, String> firstNo) {
        for (InstructionKind kind : List.of(InstructionKind.CHARGE, InstructionKind.REFUND)) {
            Arrangement.bindProviders(handle.createUpdate("""
                            INSERT INTO unpriced_start (merchant_id, series, first_no)
                            SELECT merchant_id, :series, %s FROM home WHERE merchant_id = :merchant
                            ON CONFLICT (merchant_id, series) DO UPDATE SET first_no = excluded.first_no""".formatted(firstNo.apply(kind))))
                    .bind("merchant", merchant.value())
                    .bind("series", kind.series())
                    .bind("recent", InstructionNo.lowest(kind.series(), merchant, now.minus(SAFETY)))
                    .execute();
        }
    }

    private List<Reading> read(ConnectionLimit turns, MerchantId merchant, Currency currency, long mostCharges) {
        return turns.take(() -> database.keptSnapshot(handle -> {
            handle.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off");
            return Arrangement.bindProviders(handle.createQuery(HELD))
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
        return new Balance(
                merchant,
                row.text("name"),
                row.number("held"),
                row.number("disputed"),
                row.number("advance"),
                row.number("drawn"));
    }
}
