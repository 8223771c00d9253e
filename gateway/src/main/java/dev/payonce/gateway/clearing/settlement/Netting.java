package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.acquiring.payout.PayoutRequest;
import dev.payonce.gateway.clearing.settlement.Statement.Status;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Tokens;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Makes a merchant's settlements out of its waiting lots, in the caller's transaction and under the merchant's lock. */
record Netting(Handle handle, MerchantId merchant, Agreements agreements, Instant now) {
    /** What one settlement is for. Only a direct one has a provider and a payee. */
    private record Scope(
            Arrangement arrangement,
            @Nullable String provider,
            @Nullable String payee,
            String currency,
            LocalDate date,
            boolean disputes,
            boolean wasCollected) {}

    static final String IS_WAITING = "settlement_id IS NULL AND items > 0";
    static final String IS_UNPAID = "status IN ('carried', 'failed') AND carried_to IS NULL";

    private static final String WAITING = "merchant_id = :merchant AND " + IS_WAITING;
    private static final String UNPAID = "merchant_id = :merchant AND " + IS_UNPAID;

    // Dates only go forward, so a repeat finds nothing to do, and what comes late waits for the next day.
    private static final String DUE = """
            SELECT *, EXISTS (SELECT 1 FROM disputed_payment WHERE merchant_id = :merchant) AS disputes, %s AS was_collected FROM (
                SELECT 'direct' AS arrangement, provider, payee, currency, max(date) AS date FROM fund_credit
                WHERE merchant_id = :merchant AND date <= :date GROUP BY provider, payee, currency
                UNION ALL
                SELECT arrangement, NULL, NULL, currency, CASE currency WHEN 'CNY' THEN CAST(:collected AS date) ELSE :date END FROM (
                    SELECT arrangement, currency FROM settlement_lot WHERE %s AND arrangement <> 'direct'
                    UNION SELECT arrangement, currency FROM settlement WHERE %s) owed
                WHERE CAST(:collected AS date) IS NOT NULL) due
            WHERE NOT EXISTS (
                SELECT FROM settlement s WHERE s.merchant_id = :merchant AND (s.arrangement, s.currency) = (due.arrangement, due.currency)
                    AND s.date >= due.date AND (s.provider, s.payee) IS NOT DISTINCT FROM (due.provider, due.payee) OFFSET 0)
            ORDER BY arrangement = 'collected', provider, payee, currency""".formatted(Balances.WAS_COLLECTED, WAITING, UNPAID);

    private static final String READY = WAITING + """
             AND arrangement = :arrangement AND currency = :currency AND bill_date <= :date
            AND (set_aside_for IS NULL OR set_aside_for NOT IN (SELECT reference FROM disputed_payment WHERE merchant_id = :merchant))""";

    // A provider takes only its own fee from what it pays directly. The rest of the merchant's fee is to be invoiced.
    private static final String POST = Entry.postingAll("""
            SELECT merchant_id, 'settlement/' || id, posting.kind, provider, payee, posting.amount, currency, created_at
            FROM made, LATERAL (VALUES ('merchant_fee', fees), ('fee_to_invoice', fees - provider_fees),
                ('paid_directly', net + fees - provider_fees)) posting (kind, amount)
            WHERE arrangement = 'direct' OR posting.kind = 'merchant_fee'""");

    /** Records the lots in {@code taken}. Its argument completes the row, from {@code carried_in} on. */
    private static final String RECORD = """
            total AS (
                SELECT coalesce(sum(items), 0) AS items, coalesce(sum(gross), 0) AS gross, coalesce(sum(refunds), 0) AS refunds,
                    coalesce(sum(fees), 0) AS fees, coalesce(sum(provider_fees), 0) AS provider_fees,
                    coalesce(sum(corrections), 0) AS corrections
                FROM taken),
            forgotten AS (DELETE FROM takings WHERE merchant_id = :merchant AND bill_date = ANY (ARRAY(SELECT bill_date FROM taken))),
            made AS (
                INSERT INTO settlement (merchant_id, id, date, arrangement, provider, payee, currency, created_at,
                    items, gross, refunds, fees, provider_fees, corrections, carried_in, status, settled_at)
                SELECT :merchant, :id, :date, :arrangement, :provider, :payee, :currency, :now, total.*, %s RETURNING *),
            posted AS (""" + POST + ") SELECT * FROM made";

    // A day counts as credited once the fund statements from that day on have shown the worth of those same days'
    // payments, settled or not: usually by its own, but a payment at the cut can be in the next. Payments that a bill
    // got wrong are no guide to that worth.
    private static final String DIRECT = """
            WITH ready AS MATERIALIZED (SELECT lot, bill_date FROM settlement_lot WHERE %s AND provider = :provider AND payee = :payee),
            since AS MATERIALIZED (
                SELECT lot, bill_date, billed FROM settlement_lot WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee
                    AND bill_date BETWEEN (SELECT min(bill_date) FROM ready) AND :date),
            sold AS MATERIALIZED (
                SELECT bill_date, sum(billed) AS gross FROM (
                    SELECT bill_date, billed FROM since
                    UNION ALL SELECT (SELECT bill_date FROM settlement_lot WHERE merchant_id = :merchant AND lot = wrong.lot LIMIT 1), -billed
                    FROM (SELECT DISTINCT number FROM discrepancy WHERE merchant_id = :merchant) d, LATERAL (
                        SELECT lot, coalesce(charged, amount) AS billed FROM settlement_item
                        WHERE merchant_id = :merchant AND source = d.number AND kind = 'payment' OFFSET 0) wrong
                    WHERE (wrong.lot IN (SELECT lot FROM since)) IS TRUE) part
                GROUP BY bill_date),
            credited AS MATERIALIZED (
                SELECT bill_date, imported_at FROM (SELECT DISTINCT bill_date FROM ready) day, LATERAL (
                    SELECT imported_at FROM (
                        SELECT date, imported_at, min(date) OVER () AS first, sum(payments_total) OVER (ORDER BY date) AS shown
                        FROM fund_credit WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee
                            AND currency = :currency AND date BETWEEN day.bill_date AND :date) funds
                    WHERE first = day.bill_date AND shown >= (
                        SELECT coalesce(sum(gross), 0) FROM sold WHERE sold.bill_date BETWEEN day.bill_date AND funds.date)
                    ORDER BY date LIMIT 1) enough),
            taken AS (
                UPDATE settlement_lot SET settlement_id = :id, paid_by = :id
                WHERE merchant_id = :merchant AND arrangement = :arrangement AND currency = :currency AND lot = ANY (ARRAY(
                    SELECT lot FROM ready WHERE bill_date = ANY (ARRAY(SELECT bill_date FROM credited))))
                RETURNING *),
            %s""".formatted(
            READY,
            RECORD.formatted("0, 'settled', (SELECT max(imported_at) FROM credited) FROM total WHERE items > 0"));

    // With no new item, there is a settlement only if what is owed can now be paid.
    private static final String OWED = """
            WITH taken AS (UPDATE settlement_lot SET settlement_id = :id, paid_by = :id WHERE %s RETURNING *),
            owed AS MATERIALIZED (SELECT id, net FROM settlement WHERE %s AND arrangement = :arrangement AND currency = :currency),
            carry AS MATERIALIZED (
                SELECT coalesce(sum(net), 0) AS carried_in, array_agg(id) AS ids FROM owed
                HAVING EXISTS (SELECT FROM taken) OR sum(net) >= :least),
            taken_over AS (
                UPDATE settlement SET carried_to = :id WHERE merchant_id = :merchant AND id = ANY ((SELECT ids FROM carry)::text[])),
            passed_on AS (
                UPDATE settlement_lot SET paid_by = :id
                WHERE merchant_id = :merchant AND (SELECT ids FROM carry) IS NOT NULL AND paid_by = ANY ((SELECT ids FROM carry)::text[])),
            %s""".formatted(READY, UNPAID, RECORD.formatted("""
                    carried_in, CASE WHEN net >= :least THEN CAST(:due AS text) WHEN net = 0 THEN 'settled' ELSE 'carried' END,
                        CASE WHEN net = 0 THEN CAST(:now AS timestamptz) END
                    FROM total, carry, LATERAL (SELECT gross - refunds - fees + corrections + carried_in AS net) due"""));

    /**
     * One settlement for each account that a fund statement has credited, and one for each currency that is owed, each
     * with its follow-up claimed for the caller. With no {@code collectedDate}, there are only the former.
     */
    List<Statement> gather(LocalDate date, @Nullable LocalDate collectedDate) {
        List<Scope> due = handle.createQuery(DUE)
                .bind("merchant", merchant.value())
                .bind("date", date)
                .bindByType("collected", collectedDate, LocalDate.class)
                .map(Row.mapper(row -> new Scope(
                        row.constant("arrangement", Arrangement.class),
                        row.textOrNull("provider"),
                        row.textOrNull("payee"),
                        row.text("currency"),
                        row.date("date"),
                        row.flag("disputes"),
                        row.flag("was_collected"))))
                .list();
        if (due.stream().anyMatch(Scope::disputes)) {
            Lots.setAsideDisputed(handle, merchant);
        }
        if (due.stream().anyMatch(Scope::wasCollected)) {
            Balances.passOverPriced(handle, merchant, now);
        }
        List<Statement> made =
                due.stream().map(this::make).flatMap(Optional::stream).toList();
        made.forEach(statement -> JobQueue.scheduleClaimed(handle, FollowUps.firstJob(merchant, statement)));
        return made;
    }

    private Optional<Statement> make(Scope scope) {
        Query query = switch (scope.arrangement()) {
            case DIRECT -> handle.createQuery(DIRECT);
            case REMITTED -> owed(Status.PAYABLE, 1);
            case COLLECTED ->
                owed(
                        Status.PAYING,
                        scope.currency().equals(Money.CNY.getCurrencyCode())
                                ? PayoutRequest.termsOf(agreements
                                                .destination(handle, merchant)
                                                .provider())
                                        .leastFen()
                                : 1);
        };
        return query.bind("merchant", merchant.value())
                .bind("id", Statements.ID_PREFIX + Tokens.ordered(now))
                .bind("arrangement", Names.of(scope.arrangement()))
                .bind("provider", scope.provider())
                .bind("payee", scope.payee())
                .bind("currency", scope.currency())
                .bind("date", scope.date())
                .bind("now", now)
                .map(Row.mapper(Statements::read))
                .findOne();
    }

    /** A net below {@code least} is carried forward. */
    private Query owed(Status due, long least) {
        return handle.createQuery(OWED).bind("due", Names.of(due)).bind("least", least);
    }
}
