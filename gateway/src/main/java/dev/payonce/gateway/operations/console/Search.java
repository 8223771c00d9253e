package dev.payonce.gateway.operations.console;

import dev.payonce.gateway.clearing.settlement.Statements;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.operations.staff.Approvals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds whatever has exactly this number. Every kind is looked up by an index that starts with the merchant. */
public record Search(Database database) {
    private static final int MOST_HITS = 50;

    /**
     * A record that has the number that was searched for.
     *
     * @param merchant The merchant that the record belongs to.
     * @param kind What the record is, such as `payment`, `refund` or `payout`.
     * @param number The record's own number or id, whichever of its numbers was searched for.
     */
    @SchemaName(value = "SearchHit", page = "SearchHits")
    public record Hit(long merchant, String kind, String number) {}

    /** The payment or payout that an instruction's reference stands for. */
    private static final String OWNER = """
            CASE WHEN reference LIKE '%#%' THEN split_part(reference, '#', 1) ELSE 'payment' END,
            split_part(reference, '#', -1)""";

    private static final List<String> ANY_NUMBER = List.of(
            by("payment", "order_no"),
            "'refund', refund_no FROM instruction WHERE refund_no = :number",
            by("payout", "payout_no"),
            OWNER + " FROM evidence WHERE provider_ref = :number",
            "'discrepancy', id::text FROM discrepancy WHERE number = :number",
            by("account", "account_no"),
            "'account', account_no FROM account_adjustment WHERE subject IN ('top_up/' || :number, 'withdrawal/' || :number)",
            "'account', account_no FROM account_hold WHERE hold_no = :number",
            by("transfer", "transfer_no"),
            by("incoming_transfer", "id"),
            by("peer", "peer_no"),
            "'peer', peer_no FROM settle_up WHERE settle_up_no = :number",
            by("voucher", "id"),
            by("voucher_batch", "batch_no"),
            by("redemption", "no"),
            by("review", "id"));

    private static final int PROVIDER_NUMBER_LENGTH = 30;
    private static final List<String> PROVIDER_NUMBER = List.of(
            OWNER + " FROM instruction WHERE no = :number AND refund_no IS NULL",
            "'refund', refund_no FROM instruction WHERE no = :number AND refund_no IS NOT NULL");

    private static final Map<String, String> TABLE_OF_PREFIX =
            Map.of("evt_", "event", Statements.ID_PREFIX, "settlement", Approvals.ID_PREFIX, "approval");

    public List<Hit> within(MerchantId merchant, String number) {
        return hits("merchant_id = :merchant", merchant, number);
    }

    /** All merchants' records, and alerts. It costs a few look-ups for each merchant. */
    public List<Hit> everywhere(String number) {
        List<Hit> alerts = database.select("SELECT * FROM alert WHERE id = ?", number)
                .list(row -> new Hit(row.number("merchant_id"), "alert", number));
        return alerts.isEmpty() ? hits("true", MerchantId.INSTALLATION, number) : alerts;
    }

    private List<Hit> hits(String whose, MerchantId merchant, String number) {
        String sql = lookUps(number).stream()
                .map(lookUp -> """
                        SELECT merchant_id, kind, number FROM home m,
                        LATERAL (SELECT %s AND merchant_id = m.merchant_id LIMIT %d) hit (kind, number) WHERE %s
                        """.formatted(lookUp, MOST_HITS, whose))
                .collect(Collectors.joining(" UNION ", "", " LIMIT " + MOST_HITS));
        return database.with(handle -> handle.createQuery(sql)
                .bind("merchant", merchant.value())
                .bind("number", number)
                .map(Row.mapper(row -> new Hit(row.number("merchant_id"), row.text("kind"), row.text("number"))))
                .list());
    }

    /** A search of every merchant is spared those that the number's form rules out. */
    private static List<String> lookUps(String number) {
        var lookUps = new ArrayList<>(ANY_NUMBER);
        if (number.length() == PROVIDER_NUMBER_LENGTH) {
            lookUps.addAll(PROVIDER_NUMBER);
        }
        TABLE_OF_PREFIX.forEach((prefix, table) -> {
            if (number.startsWith(prefix)) {
                lookUps.add(by(table, "id"));
            }
        });
        return lookUps;
    }

    private static String by(String table, String column) {
        return "'%1$s', %2$s FROM %1$s WHERE %2$s = :number".formatted(table, column);
    }
}
