package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** How vouchers are stored. A code is kept as a keyed hash, and in a batch also sealed. */
public final class VoucherTable {
    private static final String COLUMNS = """
            v.*, v.disabled OR coalesce((
                SELECT disabled FROM voucher_batch WHERE merchant_id = v.merchant_id AND batch_no = v.batch_no), false) AS off
            """;

    record Draft(
            MerchantId merchant, Voucher voucher, @Nullable String sealedCode) {
        Offer offer() {
            return voucher.offer();
        }
    }

    /** Writes those whose code is new. */
    static final Bulk<Draft> INSERT = Bulk.of(Draft.class)
            .bigint("merchant_id", Draft::merchant)
            .text("id", d -> d.voucher().id())
            .text("hint", d -> d.voucher().hint())
            .text("sealed_code", Draft::sealedCode)
            .text("batch_no", d -> d.voucher().batchNo())
            .text("name", d -> d.offer().name())
            .bigint("amount", d -> d.offer().amount())
            .text("currency", d -> d.offer().currency())
            .bigint("min_spend", d -> d.offer().minSpend())
            .time("valid_from", d -> d.offer().validFrom())
            .time("expires_at", d -> d.offer().expiresAt())
            .bigint("max_uses", d -> d.offer().maxUses())
            .bigint("max_uses_per_payer", d -> d.offer().maxUsesPerPayer())
            .time("created_at", d -> d.voucher().createdAt())
            .insertInto("voucher", "ON CONFLICT DO NOTHING RETURNING merchant_id, id");

    private record Key(
            MerchantId merchant, String id, @Nullable String payerRef) {}

    /** A voucher, how often one payer has used it, and whether its code is one of our random ones. */
    record Standing(Voucher voucher, long usedByPayer, boolean generated) {}

    /** A voucher of a batch, with its code. */
    public record Issued(Code code, Voucher voucher) {}

    private static final Bulk<Key> FIND = Bulk.of(Key.class)
            .bigint("merchant_id", Key::merchant)
            .text("id", Key::id)
            .text("payer_ref", Key::payerRef)
            .sql("SELECT r.payer_ref, " + COLUMNS + """
                    , (SELECT used FROM voucher_payer
                        WHERE merchant_id = v.merchant_id AND scope = payer_scope(v.batch_no, v.id) AND payer_ref = r.payer_ref) AS used_by_payer,
                    coalesce((SELECT source = 'generated' FROM voucher_batch
                              WHERE merchant_id = v.merchant_id AND batch_no = v.batch_no), false) AS generated
                    FROM :rows JOIN voucher v USING (merchant_id, id)""");

    private final Database database;
    private final Vault vault;
    private final Lookup<Key, Standing> lookup;

    VoucherTable(Database database, Vault vault) {
        this.database = database;
        this.vault = vault;
        lookup = new Lookup<>(
                database,
                FIND,
                row -> new Key(row.merchant(), row.text("id"), row.textOrNull("payer_ref")),
                row -> new Standing(read(row), row.number("used_by_payer"), row.flag("generated")));
    }

    public String id(Code code) {
        return code.id(vault);
    }

    Draft draft(MerchantId merchant, Code code, Offer offer, @Nullable String batchNo, Instant now) {
        var voucher = new Voucher(id(code), code.hint(), batchNo, offer, 0, false, now);
        return new Draft(merchant, voucher, batchNo == null ? null : vault.seal(code.text(), voucher.id()));
    }

    Optional<Standing> find(MerchantId merchant, String id, @Nullable String payerRef) {
        return lookup.rows(new Key(merchant, id, payerRef)).stream().findFirst();
    }

    /** Newest first. */
    public Page<Voucher> list(MerchantId merchant, @Nullable String batchNo, long before, int limit) {
        return Conditions.of(merchant)
                .and("batch_no = ?", batchNo)
                .newest(database, "SELECT " + COLUMNS + "FROM voucher v", "serial", before, limit, VoucherTable::read);
    }

    /** In the order in which they were issued. */
    public Stream<Issued> ofBatch(Handle snapshot, MerchantId merchant, String batchNo) {
        return snapshot
                .select(
                        "SELECT " + COLUMNS + "FROM voucher v WHERE merchant_id = ? AND batch_no = ? ORDER BY serial",
                        merchant.value(),
                        batchNo)
                .map(Row.mapper(
                        row -> new Issued(new Code(vault.unseal(row.text("sealed_code"), row.text("id"))), read(row))))
                .stream();
    }

    void setDisabled(MerchantId merchant, String id, boolean disabled) {
        database.execute("UPDATE voucher SET disabled = ? WHERE merchant_id = ? AND id = ?", disabled, merchant, id);
    }

    private static Voucher read(Row row) throws SQLException {
        var offer = new Offer(
                row.textOrNull("name"),
                row.number("amount"),
                row.currency(),
                row.number("min_spend"),
                row.timeOrNull("valid_from"),
                row.timeOrNull("expires_at"),
                row.number("max_uses"),
                row.numberOrNull("max_uses_per_payer"));
        return new Voucher(
                row.text("id"),
                row.text("hint"),
                row.textOrNull("batch_no"),
                offer,
                row.number("used"),
                row.flag("off"),
                row.time("created_at"));
    }
}
