package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.bill.BillKind;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The reconciled bills. */
public record BillTable(Database database) {
    private static final String OF_ACCOUNT =
            "SELECT * FROM bill WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee AND kind = :kind";

    public Bill get(MerchantId merchant, long id) {
        return database.select("SELECT * FROM bill WHERE merchant_id = ? AND id = ?", merchant, id)
                .find(BillTable::read)
                .orElseThrow(() -> Refusal.notFound("such bill"));
    }

    /** The latest imported first, starting below the id {@code before}. */
    public Page<Bill> list(MerchantId merchant, @Nullable LocalDate date, long before, int limit) {
        return database.select("""
                        SELECT * FROM bill WHERE merchant_id = ? AND date = coalesce(?::date, date) AND id < ?
                        ORDER BY id DESC""", merchant, Objects.toString(date, null), before)
                .page(limit, BillTable::read, bill -> Long.toString(bill.id()));
    }

    /** Tells which of the merchant's bills also hold other merchants' trades. */
    public Predicate<Bill> shared(MerchantId merchant) {
        Set<ProviderAccount> shared = database.with(handle -> AccountOwnership.shared(handle, merchant));
        return bill -> shared.contains(new ProviderAccount(merchant, bill.provider(), bill.account()));
    }

    /** The file exactly as it came. */
    public InputStream original(MerchantId merchant, Bill bill) throws IOException {
        return OriginalFile.open(database, merchant, bill.id());
    }

    Optional<Bill> ofDay(ProviderAccount account, BillKind kind, LocalDate date) {
        return database.with(handle -> ofDay(handle, account, kind, date));
    }

    /** The day's bill: the one with rows, if the day was first taken to be empty. */
    static Optional<Bill> ofDay(Handle handle, ProviderAccount account, BillKind kind, LocalDate date) {
        return account.bind(handle.createQuery(OF_ACCOUNT + " AND date = :date ORDER BY row_count DESC"))
                .bind("kind", Names.of(kind))
                .bind("date", date)
                .map(Row.mapper(BillTable::read))
                .findFirst();
    }

    static Optional<Bill> withRows(Handle handle, ProviderAccount account, BillKind kind, long fingerprint) {
        return account.bind(handle.createQuery(OF_ACCOUNT + " AND fingerprint = :fingerprint AND row_count > 0"))
                .bind("kind", Names.of(kind))
                .bind("fingerprint", fingerprint)
                .map(Row.mapper(BillTable::read))
                .findFirst();
    }

    static long nextId(Handle handle) {
        return handle.select("SELECT nextval('bill_id_seq')").mapTo(Long.class).one();
    }

    static void insert(Handle handle, ProviderAccount account, Bill bill, long fingerprint) {
        account.bind(handle.createUpdate("""
                        INSERT INTO bill (merchant_id, id, provider, payee, kind, date, source, file_name, file_bytes,
                            fingerprint, row_count, payments, payments_total, refunds, refunds_total, fees, currency,
                            confirmed, differing, imported_at, serves_as_funds)
                        VALUES (:merchant, :b.id, :provider, :payee, :kind, :b.date, :b.source, :b.fileName, :b.fileBytes,
                            :fingerprint, :b.rows, :b.payments, :b.paymentsTotal, :b.refunds, :b.refundsTotal, :b.fees,
                            :b.currency, :b.confirmed, :b.differing, :b.importedAt, :servesAsFunds)"""))
                .bindMethods("b", bill)
                .bind("kind", Names.of(bill.kind()))
                .bind("fingerprint", fingerprint)
                .bind("servesAsFunds", account.provider().tradeBillShowsFunds())
                .execute();
    }

    private static Bill read(Row row) throws SQLException {
        return row.with("provider", Provider.named(row.text("provider")))
                .with("account", row.text("payee"))
                .with("rows", row.number("row_count"))
                .as(Bill.class);
    }
}
