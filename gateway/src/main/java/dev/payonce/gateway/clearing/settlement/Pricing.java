package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Turns what the bills have confirmed into items, each with its fee. An item is priced once, by its bill's day's
 * price and the arrangement under which its charge was recorded. The arithmetic itself is the database's: {@code fee_at} and {@code fee_returned}.
 */
final class Pricing {
    /** Unless a discrepancy of the bill was {@code resolved}, all that it has confirmed is its own rows. */
    private record Unpriced(
            long id, LocalDate date, String provider, String payee, boolean onlyPayments, boolean resolved) {}

    private static final String UNPRICED_BILLS = """
            WITH marked AS (
                INSERT INTO priced_bill (merchant_id, bill_id, resolutions)
                SELECT :merchant, b.id, coalesce(resolved.count, 0) FROM bill b LEFT JOIN (
                    SELECT bill_id, count(*) FROM discrepancy_status WHERE merchant_id = :merchant AND outcome IS NOT NULL
                    GROUP BY bill_id) resolved ON resolved.bill_id = b.id
                WHERE b.merchant_id = :merchant AND (b.kind = 'trades' OR resolved.count > 0)
                EXCEPT SELECT * FROM priced_bill WHERE merchant_id = :merchant
                ON CONFLICT (merchant_id, bill_id) DO UPDATE SET resolutions = excluded.resolutions RETURNING bill_id, resolutions)
            SELECT id, date, provider, payee, row_count = payments AS only_payments, resolutions > 0 AS resolved
            FROM marked, LATERAL (SELECT * FROM bill WHERE merchant_id = :merchant AND id = marked.bill_id OFFSET 0) b ORDER BY id""";

    // OFFSET 0, here and below, keeps a look-up on its key however stale the statistics are.
    static final String HAS_ITEM =
            "EXISTS (SELECT FROM settlement_item WHERE merchant_id = :merchant AND source = %s OFFSET 0)";

    private static final String ARRANGEMENT_AT = Arrangement.at(":merchant", ":provider", "%s");

    private static final String RECORDED_AT =
            "(SELECT recorded_at FROM instruction WHERE merchant_id = :merchant AND no = %s)";

    // A correction follows its payment. One that concerns no payment of ours goes by the time of its row.
    static final String CORRECTION_TIME = """
            coalesce((
                SELECT charge.recorded_at FROM instruction named
                JOIN instruction charge ON charge.merchant_id = :merchant AND charge.no = coalesce(named.charge_no, named.no)
                WHERE named.merchant_id = :merchant AND named.no = d.number), (
                SELECT min(recorded_at) FROM instruction
                WHERE merchant_id = :merchant AND reference = d.reference AND kind = 'charge' AND state = 'succeeded'), d.moved_at)""";

    // A bill prints one fee, so a merchant who bears the instalments bears that, whatever its price.
    private static final String PAYMENTS = Lots.storing("""
            rate AS MATERIALIZED (
                SELECT rate_bp FROM price WHERE merchant_id = :merchant AND provider = :provider AND effective_from <= :date
                ORDER BY effective_from DESC LIMIT 1),
            priced AS (
                SELECT currency, CASE WHEN %s = 'collected' THEN 'collected' WHEN charged IS NULL THEN 'direct' ELSE 'remitted' END AS arrangement,
                    moved_at,
                    reference AS order_no, store, kind, instruction_no AS source, NULL AS refund_no, amount, provider_fee,
                    rate_bp, coalesce(fee_at(amount, rate_bp), provider_fee) AS fee, charged, coupon
                FROM confirmed_worth confirmation, LATERAL (SELECT CASE
                    WHEN (TABLE rate) IS NOT NULL AND :instalments AND (
                        SELECT merchant_bears_instalments FROM payment WHERE merchant_id = :merchant AND order_no = reference)
                    THEN NULL ELSE (TABLE rate) END AS rate_bp) own
                WHERE merchant_id = :merchant AND bill_id = :bill AND kind = 'payment' AND NOT (
                    EXISTS (SELECT FROM settlement_lot WHERE merchant_id = :merchant AND bill_date = :date AND bill_id = :bill) AND %s))""".formatted(
                    ARRANGEMENT_AT.formatted(RECORDED_AT.formatted("confirmation.instruction_no")),
                    HAS_ITEM.formatted("confirmation.instruction_no")));

    // A refund follows its payment's price and arrangement. If that payment is still in no bill, the refund waits for
    // it, and its own bill stays unpriced. Release 0.1.0 stored collected sales as remitted too.
    private static final String REFUNDS = Lots.storing("""
            refund AS MATERIALIZED (
                SELECT c.*, i.refund_no, i.charge_no, paid.amount AS gross, paid.fee, paid.rate_bp,
                    CASE WHEN paid.arrangement = 'remitted' AND %s = 'collected' THEN 'collected' ELSE paid.arrangement END AS arrangement, (
                    SELECT coalesce(sum((SELECT -amount FROM settlement_item WHERE merchant_id = :merchant AND source = other.no)), 0)
                    FROM instruction other
                    WHERE other.merchant_id = :merchant AND other.reference = c.reference AND other.charge_no = i.charge_no
                    ) AS priced_before
                FROM confirmed_worth c
                CROSS JOIN LATERAL (SELECT * FROM instruction WHERE merchant_id = :merchant AND no = c.instruction_no OFFSET 0) i
                LEFT JOIN LATERAL (SELECT * FROM settlement_item WHERE merchant_id = :merchant AND source = i.charge_no OFFSET 0) paid ON true
                WHERE c.merchant_id = :merchant AND c.bill_id = :bill AND c.kind = 'refund' AND NOT %s),
            waiting AS (
                DELETE FROM priced_bill WHERE merchant_id = :merchant AND bill_id = :bill
                    AND EXISTS (SELECT FROM refund WHERE gross IS NULL)),
            priced AS (
                SELECT currency, arrangement, moved_at, reference AS order_no, store, kind, instruction_no AS source, refund_no,
                    -amount AS amount, provider_fee, rate_bp, CASE WHEN rate_bp IS NULL THEN provider_fee ELSE -fee_returned(fee, gross,
                        (priced_before + sum(amount) OVER (PARTITION BY charge_no ORDER BY instruction_no) - amount)::bigint, amount) END AS fee,
                    NULL::bigint AS charged, -coupon AS coupon
                FROM refund WHERE gross IS NOT NULL)""".formatted(
            ARRANGEMENT_AT.formatted(RECORDED_AT.formatted("i.charge_no")), HAS_ITEM.formatted("c.instruction_no")));

    private static final String CORRECTIONS = Lots.storing(
            """
            priced AS (
                SELECT c.currency, %s AS arrangement, c.resolved_at AS moved_at, c.reference AS order_no,
                    (SELECT store FROM payment WHERE merchant_id = :merchant AND order_no = c.reference),
                    'correction' AS kind, 'discrepancy/' || d.id AS source, NULL AS refund_no, c.amount, 0 AS provider_fee,
                    NULL::integer AS rate_bp, 0 AS fee, NULL::bigint AS charged, 0 AS coupon
                FROM merchant_correction c JOIN discrepancy d ON d.merchant_id = :merchant AND d.id = c.discrepancy_id
                WHERE c.merchant_id = :merchant AND d.bill_id = :bill AND NOT %s)""".formatted(ARRANGEMENT_AT.formatted(CORRECTION_TIME), HAS_ITEM.formatted("'discrepancy/' || d.id")));

    private Pricing() {}

    /** Prices whatever is new. The caller holds the merchant's lock. */
    static void catchUp(Handle handle, MerchantId merchant) {
        // Marked before it is read: what is resolved meanwhile is at worst looked at twice.
        List<Unpriced> bills = handle.createQuery(UNPRICED_BILLS)
                .bind("merchant", merchant.value())
                .map(Row.mapper(row -> new Unpriced(
                        row.number("id"),
                        row.date("date"),
                        row.text("provider"),
                        row.text("payee"),
                        row.flag("only_payments"),
                        row.flag("resolved"))))
                .list();
        price(handle, merchant, PAYMENTS, bills.stream());
        price(handle, merchant, REFUNDS, bills.stream().filter(bill -> bill.resolved() || !bill.onlyPayments()));
        price(handle, merchant, CORRECTIONS, bills.stream().filter(Unpriced::resolved));
    }

    private static void price(Handle handle, MerchantId merchant, String step, Stream<Unpriced> bills) {
        bills.forEach(bill -> Arrangement.bindProviders(handle.createUpdate(step))
                .bind("merchant", merchant.value())
                .bind("bill", bill.id())
                .bind("date", bill.date())
                .bind("provider", bill.provider())
                .bind("instalments", Provider.named(bill.provider()).takesCreditTerms())
                .bind("payee", bill.payee())
                .execute());
    }
}
