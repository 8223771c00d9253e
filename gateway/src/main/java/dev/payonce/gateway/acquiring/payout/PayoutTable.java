package dev.payonce.gateway.acquiring.payout;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.instruction.InstructionTable;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Recipient;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How payouts are stored. A recipient is sealed to its payout. */
public record PayoutTable(Database database, Vault vault) {
    private static final String SELECT = "SELECT p.*, i.currency, " + InstructionTable.COLUMNS
            + " FROM payout p JOIN instruction i ON i.merchant_id = p.merchant_id AND i.no = p.instruction_no ";

    private record Draft(
            Payout payout, String sealedRecipient, @Nullable Long draw) {}

    private static final Bulk<Draft> INSERT = Bulk.of(Draft.class)
            .bigint("merchant_id", d -> d.payout().id().merchant())
            .text("payout_no", d -> d.payout().id().payoutNo())
            .text("instruction_no", d -> d.payout().instruction().no())
            .bigint("draw", Draft::draw)
            .text("recipient", Draft::sealedRecipient)
            .text("remark", d -> d.payout().remark())
            .insertInto("payout", "ON CONFLICT DO NOTHING RETURNING merchant_id, payout_no");

    private static final Bulk<Payout> UPDATE = Bulk.of(Payout.class)
            .bigint("merchant_id", p -> p.id().merchant())
            .text("payout_no", p -> p.id().payoutNo())
            .bigint("version", Payout::version)
            .time("succeeded_at", Payout::succeededAt)
            .sql("""
                    UPDATE payout p SET version = r.version, succeeded_at = r.succeeded_at FROM :rows
                    WHERE p.merchant_id = r.merchant_id AND p.payout_no = r.payout_no AND p.version = r.version - 1
                    RETURNING p.merchant_id, p.payout_no""");

    public Optional<Payout> find(PayoutId id) {
        return database.select(SELECT + "WHERE p.merchant_id = ? AND p.payout_no = ?", id.merchant(), id.payoutNo())
                .find(this::read);
    }

    public Payout get(PayoutId id) {
        return find(id).orElseThrow(() -> Refusal.notFound("payout with that payout_no"));
    }

    /** Newest first. */
    public Page<Payout> list(MerchantId merchant, @Nullable String cursor, int limit) {
        return database.select(
                        SELECT + "WHERE p.merchant_id = ? AND p.instruction_no < ? ORDER BY p.instruction_no DESC",
                        merchant,
                        requireNonNullElse(cursor, "~"))
                .page(limit, this::read, payout -> payout.instruction().no().value());
    }

    /** Loses to a payout of the same number, and one from a balance to another that takes its place in the count. */
    Change insert(Payout payout) {
        String sealed = vault.seal(Json.write(payout.recipient()), owner(payout.id()));
        Long draw =
                payout.funding() == PayoutSource.BALANCE ? nextDraw(payout.id().merchant()) : null;
        return Change.guardedBy(INSERT, new Draft(payout, sealed, draw));
    }

    private Long nextDraw(MerchantId merchant) {
        return database.select("SELECT coalesce(max(draw), 0) + 1 FROM payout WHERE merchant_id = ?", merchant)
                .value(Long.class);
    }

    static Change update(Payout next) {
        return Change.guardedBy(UPDATE, next);
    }

    private Payout read(Row row) throws SQLException {
        var id = new PayoutId(row.merchant(), row.text("payout_no"));
        return new Payout(
                id,
                (int) row.number("version"),
                row.textOrNull("draw") == null ? PayoutSource.OWN_ACCOUNT : PayoutSource.BALANCE,
                Json.MAPPER.readValue(vault.unseal(row.text("recipient"), owner(id)), Recipient.class),
                row.text("remark"),
                InstructionTable.read(row),
                row.timeOrNull("succeeded_at"));
    }

    private static String owner(PayoutId id) {
        return "payout " + id.payoutNo() + " of merchant " + id.merchant();
    }
}
