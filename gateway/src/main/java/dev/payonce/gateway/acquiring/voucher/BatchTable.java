package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.util.Currency;
import org.jdbi.v3.core.Handle;
import tools.jackson.databind.node.ObjectNode;

/** How batches are stored, each with the terms that a repeat is compared with. */
public final class BatchTable {
    private static final String SELECT = "SELECT * FROM voucher_batch";

    private final Database database;

    BatchTable(Database database) {
        this.database = database;
    }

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
        return select(merchant, batchNo, BatchTable::read);
    }

    String terms(MerchantId merchant, String batchNo) {
        return select(merchant, batchNo, row -> row.text("terms"));
    }

    /** Newest first. */
    public Page<Batch> list(MerchantId merchant, long before, int limit) {
        return new Conditions()
                .and("merchant_id = ?", merchant.value())
                .newest(database, SELECT, "serial", before, limit, BatchTable::read);
    }

    /** Stops or allows new uses of all its vouchers. One that was disabled by itself stays so. */
    public Batch setDisabled(MerchantId merchant, String batchNo, boolean disabled) {
        database.with(handle -> handle.execute(
                "UPDATE voucher_batch SET disabled = ? WHERE merchant_id = ? AND batch_no = ?",
                disabled,
                merchant.value(),
                batchNo));
        return get(merchant, batchNo);
    }

    private <T> T select(MerchantId merchant, String batchNo, Row.Reader<T> reader) {
        return database.with(handle -> handle.select(
                                SELECT + " WHERE merchant_id = ? AND batch_no = ?", merchant.value(), batchNo)
                        .map(Row.mapper(reader))
                        .findOne())
                .orElseThrow(() -> Refusal.notFound("batch with that batch_no"));
    }

    private static Batch read(Row row) throws SQLException {
        return new Batch(
                row.text("batch_no"),
                row.constant("source", Batch.Source.class),
                row.textOrNull("name"),
                row.number("count"),
                row.number("total"),
                Currency.getInstance(row.text("currency")),
                row.flag("disabled"),
                row.time("created_at"));
    }
}
