package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionTable;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.account.AccountId;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How transfers are stored. Concurrent reads share one statement. */
final class TransferTable {
    private static final String COLUMNS = "SELECT t.*, " + InstructionTable.COLUMNS + " FROM ";
    private static final String INSTRUCTION =
            " LEFT JOIN instruction i ON i.merchant_id = t.merchant_id AND i.no = t.instruction_no ";

    private static final Bulk<TransferId> SELECT = Bulk.of(TransferId.class)
            .bigint("merchant_id", TransferId::merchant)
            .text("transfer_no", TransferId::transferNo)
            .sql(COLUMNS + ":rows JOIN transfer t ON t.merchant_id = r.merchant_id AND t.transfer_no = r.transfer_no"
                    + INSTRUCTION);

    private static final Bulk<AccountId> FIRST_OPEN = Bulk.of(AccountId.class)
            .bigint("merchant_id", AccountId::merchant)
            .text("account_no", AccountId::accountNo)
            .sql(COLUMNS + """
                    :rows JOIN account a ON a.merchant_id = r.merchant_id AND a.account_no = r.account_no CROSS JOIN LATERAL (
                        SELECT * FROM transfer WHERE merchant_id = a.merchant_id AND from_account = a.account_no AND status = 'accepted'
                        ORDER BY has_turn DESC, id LIMIT 1) t""" + INSTRUCTION);

    private static final Bulk.Columns<Transfer> CHANGING = Bulk.of(Transfer.class)
            .bigint("merchant_id", t -> t.id().merchant())
            .text("transfer_no", t -> t.id().transferNo())
            .bigint("version", Transfer::version)
            .text("status", Transfer::status)
            .with("has_turn", "boolean", Transfer::hasTurn)
            .text("failure_code", t -> t.ending() == null ? null : t.ending().failureCode())
            .time("ended_at", t -> t.ending() == null ? null : t.ending().at());

    private static final Bulk<Transfer> INSERT = TransferTerms.columns(CHANGING, Transfer::terms)
            .text("peer_no", Transfer::peerNo)
            .text("instruction_no", Transfer::number)
            .time("accepted_at", Transfer::acceptedAt)
            .insertInto("transfer", "ON CONFLICT DO NOTHING RETURNING merchant_id, transfer_no");

    private static final Bulk<Transfer> UPDATE = CHANGING.sql("""
            UPDATE transfer t SET version = r.version, status = r.status, has_turn = r.has_turn,
                failure_code = r.failure_code, ended_at = r.ended_at
            FROM :rows WHERE t.merchant_id = r.merchant_id AND t.transfer_no = r.transfer_no AND t.version = r.version - 1
            RETURNING t.merchant_id, t.transfer_no""");

    private final Database database;
    private final Lookup<TransferId, Transfer> byNumber;
    private final Lookup<AccountId, Transfer> firstOpen;

    TransferTable(Database database) {
        this.database = database;
        byNumber = new Lookup<>(database, SELECT, TransferTable::readId, TransferTable::read);
        firstOpen = new Lookup<>(
                database,
                FIRST_OPEN,
                row -> new AccountId(row.merchant(), row.text("from_account")),
                TransferTable::read);
    }

    Optional<Transfer> find(TransferId id) {
        return byNumber.rows(id).stream().findFirst();
    }

    Transfer get(TransferId id) {
        return find(id).orElseThrow(() -> Refusal.notFound("transfer with that transfer_no"));
    }

    /** The account's transfer that has the turn, or else the earliest that has not ended. */
    Optional<Transfer> firstOpen(AccountId payer) {
        return firstOpen.rows(payer).stream().findFirst();
    }

    /** Newest first, starting below the cursor {@code before}. A null filter matches anything. */
    Page<Transfer> list(
            MerchantId merchant, Transfer.@Nullable Status status, @Nullable String peerNo, long before, int limit) {

        // The status is written out, so that the plan can use the index that leaves successes out.
        String select = COLUMNS + "transfer t" + INSTRUCTION;
        return new Conditions()
                .and(
                        "t.merchant_id = ?" + (status == null ? "" : " AND t.status = '" + Names.of(status) + "'"),
                        merchant)
                .and("t.peer_no = ?", peerNo)
                .newest(database, select, "t.id", before, limit, TransferTable::read);
    }

    static Change insert(Transfer transfer) {
        return Change.guardedBy(INSERT, transfer);
    }

    /** Also loses if it takes the account's turn, and another transfer has that. */
    static Change update(Transfer next) {
        return Change.guardedBy(UPDATE, next);
    }

    private static TransferId readId(Row row) throws SQLException {
        return new TransferId(row.merchant(), row.text("transfer_no"));
    }

    private static Transfer read(Row row) throws SQLException {
        String number = row.textOrNull("instruction_no");
        Instant endedAt = row.timeOrNull("ended_at");
        return new Transfer(
                readId(row),
                (int) row.number("version"),
                TransferTerms.read(row),
                row.textOrNull("peer_no"),
                number == null ? null : new InstructionNo(number),
                row.time("accepted_at"),
                row.textOrNull("no") == null ? null : InstructionTable.read(row),
                endedAt == null ? null : new Transfer.Ending(row.textOrNull("failure_code"), endedAt));
    }
}
