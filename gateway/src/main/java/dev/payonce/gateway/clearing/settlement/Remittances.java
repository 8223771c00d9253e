package dev.payonce.gateway.clearing.settlement;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Providers pay out only yuan, so a net in another currency is paid through the operator's bank. This takes the
 * operator's word that it has been, once for each settlement. It moves no money.
 */
public record Remittances(Database database, Commits commits, JobQueue jobs) {

    /**
     * The operator's record that a settlement was paid through a bank.
     *
     * @param merchant The id of the merchant that was paid.
     * @param settlement The settlement's id.
     * @param reference The bank's reference for the payment.
     * @param cost The fen that the bank took for the net.
     * @param recordedBy The key or the user that recorded it.
     * @param recordedAt When it was recorded.
     */
    public record Remittance(
            long merchant, String settlement, String reference, long cost, String recordedBy, Instant recordedAt) {}

    /**
     * A settlement in a foreign currency that waits for its remittance.
     *
     * @param merchant The id of the merchant that is to be paid.
     * @param collected False if the yuan are in the merchant's own account. The operator then pays nothing, and only records the merchant's exchange.
     * @param collectedNet What the operator owes: the net, or 0. It is a part only where release 0.1.0 settled collected and direct sales together.
     * @param settlement The settlement and its totals.
     */
    public record Payable(long merchant, boolean collected, long collectedNet, Statement settlement) {}

    private static final Bulk<Remittance> SETTLE = Bulk.of(Remittance.class)
            .bigint("merchant_id", Remittance::merchant)
            .text("id", Remittance::settlement)
            .text("reference", Remittance::reference)
            .bigint("cost", Remittance::cost)
            .text("recorded_by", Remittance::recordedBy)
            .time("recorded_at", Remittance::recordedAt)
            .sql("""
                    UPDATE settlement s SET status = 'settled', settled_at = r.recorded_at, remittance_ref = r.reference,
                        remittance_cost = r.cost, remitted_by = r.recorded_by
                    FROM :rows WHERE s.merchant_id = r.merchant_id AND s.id = r.id AND s.status = 'payable'
                    RETURNING s.merchant_id, s.id""");

    public Created<Remittance> record(Remittance paid) {
        var merchant = new MerchantId(paid.merchant());
        Statement statement = new Statements(database).get(merchant, paid.settlement());
        if (statement.status() == Statement.Status.PAYABLE && commits.commit(settling(merchant, statement, paid))) {
            return new Created<>(paid, false);
        }
        Remittance known = find(merchant, statement.id())
                .orElseThrow(() -> SettlementProblems.NOT_PAYABLE.refuse(
                        "Only a payable settlement is remitted. This one is " + Names.of(statement.status()) + "."));
        Refusal.unlessSame("reference", known.reference(), paid.reference());
        Refusal.unlessSame("cost", known.cost(), paid.cost());
        return new Created<>(known, true);
    }

    private Change settling(MerchantId merchant, Statement statement, Remittance paid) {
        Change change = Change.guardedBy(SETTLE, paid);
        String subject = "remittance/" + statement.id();
        var net = new Money(statement.net(), Currency.getInstance(statement.currency()));
        new Entry(merchant, subject, Entry.Kind.FX_REMITTED, null, net, paid.recordedAt()).post(change);
        new Entry(merchant, subject, Entry.Kind.FX_BOUGHT, null, Money.fen(paid.cost()), paid.recordedAt())
                .post(change);
        jobs.schedule(change, FollowUps.job(merchant, statement.id(), "remitted"), Duration.ZERO);
        return change;
    }

    public Optional<Remittance> find(MerchantId merchant, String id) {
        return database.with(handle -> handle.select(
                        "SELECT * FROM settlement WHERE merchant_id = ? AND id = ? AND remittance_ref IS NOT NULL",
                        merchant.value(),
                        id)
                .map(Row.mapper(row -> new Remittance(
                        merchant.value(),
                        id,
                        row.text("remittance_ref"),
                        row.number("remittance_cost"),
                        row.text("remitted_by"),
                        row.time("settled_at"))))
                .findOne());
    }

    /** What has yet to be remitted, for all merchants, oldest first. */
    public Page<Payable> payable(@Nullable String cursor, int limit) {
        List<Payable> rows = database.with(handle -> handle.select("""
                        SELECT s.*, arrangement = 'collected' AS collected,
                            CASE arrangement WHEN 'collected' THEN net ELSE coalesce(collected_net, 0) END AS owed
                        FROM settlement s WHERE status = 'payable' AND id > ? ORDER BY id LIMIT ?""", requireNonNullElse(cursor, ""), limit + 1)
                .map(Row.mapper(row -> new Payable(
                        row.number("merchant_id"), row.flag("collected"), row.number("owed"), Statements.read(row))))
                .list());
        return Page.of(rows, limit, payable -> payable.settlement().id());
    }
}
