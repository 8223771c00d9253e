package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import org.jdbi.v3.core.Handle;
import tools.jackson.databind.node.ObjectNode;

/** How batches are stored, each with the terms that a repeat is compared with. */
public record BatchTable(Database database) {
    private static final String SELECT = "SELECT * FROM voucher_batch";

    /** False if its number is taken. A twin waits on the key until the transaction ends. */
    static boolean insert(Handle handle, MerchantId merchant, Batch batch, ObjectNode terms) {
        int inserted = handle.createUpdate("""
                        INSERT INTO voucher_batch (merchant_id, batch_no, source, terms, name, count, total, currency, created_at)
                        VALUES (:merchant, :batchNo, lower(:source), :terms, :name, :count, :total,
                            :currency.getCurrencyCode, :createdAt)
                        ON CONFLICT DO NOTHING""")
                .bindMethods(batch)
                .bind("merchant", merchant.value())
                .bind("terms", terms.toString())
                .execute();
        return inserted == 1;
    }

    public Batch get(MerchantId merchant, String batchNo) {
        return select(merchant, batchNo, Row.into(Batch.class));
    }

    String terms(MerchantId merchant, String batchNo) {
        return select(merchant, batchNo, row -> row.text("terms"));
    }

    /** Newest first. */
    public Page<Batch> list(MerchantId merchant, long before, int limit) {
        return Conditions.of(merchant).newest(database, SELECT, "serial", before, limit, Row.into(Batch.class));
    }

    /** Stops or allows new uses of all its vouchers. One that was disabled by itself stays so. */
    public Batch setDisabled(MerchantId merchant, String batchNo, boolean disabled) {
        database.execute(
                "UPDATE voucher_batch SET disabled = ? WHERE merchant_id = ? AND batch_no = ?",
                disabled,
                merchant,
                batchNo);
        return get(merchant, batchNo);
    }

    private <T> T select(MerchantId merchant, String batchNo, Row.Reader<T> reader) {
        return database.select(SELECT + " WHERE merchant_id = ? AND batch_no = ?", merchant, batchNo)
                .find(reader)
                .orElseThrow(() -> Refusal.notFound("batch with that batch_no"));
    }
}
