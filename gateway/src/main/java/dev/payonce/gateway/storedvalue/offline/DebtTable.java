package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.account.AccountId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How debts are stored. */
record DebtTable(Database database) {
    /** {@code part} is how much this change recovers. */
    private record Write(MerchantId merchant, Debt debt, long part) {}

    private static final Bulk.Columns<Write> KEY = Bulk.of(Write.class)
            .bigint("merchant_id", Write::merchant)
            .text("order_no", write -> write.debt().orderNo());

    private static final Bulk<Write> INSERT = KEY.text(
                    "account_no", write -> write.debt().accountNo())
            .text("device_no", write -> write.debt().deviceNo())
            .bigint("amount", write -> write.debt().amount())
            .text("currency", write -> write.debt().currency())
            .time("recorded_at", write -> write.debt().recordedAt())
            .insertInto("offline_debt");

    private static final Bulk<Write> UPDATE = KEY.bigint("part", Write::part)
            .bigint("recovered", write -> write.debt().recovered())
            .text("status", write -> write.debt().status())
            .time("ended_at", write -> write.debt().endedAt())
            .text("written_off_by", write -> write.debt().writtenOffBy())
            .text("note", write -> write.debt().note())
            .sql("""
                    UPDATE offline_debt d SET recovered = r.recovered, status = r.status, ended_at = r.ended_at,
                        written_off_by = r.written_off_by, note = r.note
                    FROM :rows WHERE d.merchant_id = r.merchant_id AND d.order_no = r.order_no
                        AND d.ended_at IS NULL AND d.recovered = r.recovered - r.part
                    RETURNING d.merchant_id, d.order_no""");

    Optional<Debt> find(MerchantId merchant, String orderNo) {
        return database.select("SELECT * FROM offline_debt WHERE merchant_id = ? AND order_no = ?", merchant, orderNo)
                .find(Row.into(Debt.class));
    }

    Debt get(MerchantId merchant, String orderNo) {
        return find(merchant, orderNo).orElseThrow(() -> Refusal.notFound("debt with that order_no"));
    }

    /** Newest first. */
    Page<Debt> list(
            MerchantId merchant, Debt.@Nullable Status status, @Nullable String accountNo, long before, int limit) {
        return Conditions.of(merchant)
                .and("status = ?", status)
                .and("account_no = ?", accountNo)
                .newest(database, "SELECT * FROM offline_debt", "serial", before, limit, Row.into(Debt.class));
    }

    boolean anyOpen(AccountId account) {
        return !list(account.merchant(), Debt.Status.OPEN, account.accountNo(), Long.MAX_VALUE, 1)
                .data()
                .isEmpty();
    }

    static void insert(Change change, MerchantId merchant, Debt debt) {
        change.add(INSERT, new Write(merchant, debt, 0));
    }

    /** Loses to any other recovery, and to any ending. */
    static Change update(MerchantId merchant, Debt next, long recoveredNow) {
        return Change.guardedBy(UPDATE, new Write(merchant, next, recoveredNow));
    }
}
