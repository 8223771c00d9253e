package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** How accounts are stored. Concurrent reads share one statement. */
public final class AccountTable {
    private static final Bulk<AccountId> SELECT = Bulk.of(AccountId.class)
            .bigint("merchant_id", AccountId::merchant)
            .text("account_no", AccountId::accountNo)
            .sql(
                    "SELECT a.* FROM :rows JOIN account a ON a.merchant_id = r.merchant_id AND a.account_no = r.account_no");

    private static final Bulk<Account> INSERT = Bulk.of(Account.class)
            .bigint("merchant_id", a -> a.id().merchant())
            .text("account_no", a -> a.id().accountNo())
            .text("currency", Account::currency)
            .time("opened_at", Account::openedAt)
            .text("first_limits", a -> Json.write(a.limits()))
            .bigint("credit_limit", a -> a.limits().credit())
            .bigint("payment_limit", a -> a.limits().payment())
            .bigint("daily_limit", a -> a.limits().daily())
            .insertInto("account", "ON CONFLICT DO NOTHING RETURNING merchant_id, account_no");

    /** Part of every write that takes no money, so that the rules for taking money do not bind it. */
    static final String ASKS_NOTHING = "largest_payment = 0, needs_standing = false, needs_balance = false";

    private record Step(Account before, Account after) {}

    private static final Bulk<Step> SET_STATUS = Bulk.of(Step.class)
            .bigint("merchant_id", step -> step.after().id().merchant())
            .text("account_no", step -> step.after().id().accountNo())
            .text("was", step -> step.before().status())
            .text("status", step -> step.after().status())
            .bigint("handed_back", step -> step.after().handedBack())
            .sql("""
                    UPDATE account a SET status = r.status, handed_back = r.handed_back, %s FROM :rows
                    WHERE a.merchant_id = r.merchant_id AND a.account_no = r.account_no AND a.status = r.was
                        AND (r.handed_back IS NULL OR (a.paid_in - a.paid_out = r.handed_back AND a.held = 0))
                    RETURNING a.merchant_id, a.account_no""".formatted(ASKS_NOTHING));

    private record Serial(MerchantId merchant, long value) {}

    private static final Bulk<Serial> SELECT_BY_SERIAL = Bulk.of(Serial.class)
            .bigint("merchant_id", Serial::merchant)
            .bigint("serial", Serial::value)
            .sql("SELECT a.* FROM :rows JOIN account a ON a.merchant_id = r.merchant_id AND a.serial = r.serial");

    private final Database database;
    private final Lookup<AccountId, Account> rows;
    private final Lookup<Serial, Account> bySerial;

    public AccountTable(Database database) {
        this.database = database;
        rows = new Lookup<>(database, SELECT, AccountTable::readId, AccountTable::read);
        bySerial = new Lookup<>(
                database,
                SELECT_BY_SERIAL,
                row -> new Serial(row.merchant(), row.number("serial")),
                AccountTable::read);
    }

    /** The account, as read after this call began. */
    public Optional<Account> find(AccountId id) {
        return rows.rows(id).stream().findFirst();
    }

    /** Each of the accounts, in the order asked for, in one round trip. */
    public List<Optional<Account>> find(List<AccountId> ids) {
        return rows.rows(ids).stream().map(found -> found.stream().findFirst()).toList();
    }

    public Optional<Account> find(MerchantId merchant, long serial) {
        return bySerial.rows(new Serial(merchant, serial)).stream().findFirst();
    }

    public Account get(AccountId id) {
        return find(id).orElseThrow(AccountTable::missing);
    }

    /** Newest first. */
    public Page<Account> list(MerchantId merchant, AccountView.@Nullable Status status, long before, int limit) {
        String filter = switch (status) {
            case null -> "true";
            case ACTIVE -> "status = 'active' AND paid_in >= fallen_due";
            case OVERDUE -> "status = 'active' AND paid_in < fallen_due AND fallen_due > 0";
            case FROZEN -> "status = 'frozen'";
            case CLOSED -> "status = 'closed'";
        };
        return new Conditions()
                .and("merchant_id = ? AND " + filter, merchant)
                .newest(database, "SELECT * FROM account", "serial", before, limit, AccountTable::read);
    }

    Account.Limits firstLimits(AccountId id) {
        String json = database.select(
                        "SELECT first_limits FROM account WHERE merchant_id = ? AND account_no = ?",
                        id.merchant(),
                        id.accountNo())
                .value(String.class);
        return Json.MAPPER.readValue(json, Account.Limits.class);
    }

    static Refusal missing() {
        return Refusal.notFound("account with that account_no");
    }

    /** Loses if the status has changed. A closing also loses to any change in what is left or held. */
    static Change setStatus(Account before, Account after) {
        return Change.guardedBy(SET_STATUS, new Step(before, after));
    }

    /** Reads the account and keeps it from changing until the transaction ends. */
    static Account lock(Handle transaction, AccountId id) {
        return Select.on(
                        transaction,
                        "SELECT * FROM account WHERE merchant_id = ? AND account_no = ? FOR UPDATE",
                        id.merchant(),
                        id.accountNo())
                .find(AccountTable::read)
                .orElseThrow(AccountTable::missing);
    }

    static void setLimits(Handle transaction, AccountId id, Account.Limits limits) {
        transaction
                .createUpdate("""
                        UPDATE account SET credit_limit = :credit, payment_limit = :payment, daily_limit = :daily, %s
                        WHERE merchant_id = :merchant AND account_no = :account""".formatted(ASKS_NOTHING))
                .bindMethods(limits)
                .bind("merchant", id.merchant().value())
                .bind("account", id.accountNo())
                .execute();
    }

    /** Loses to an account of the same number. */
    static Change insert(Account account) {
        return Change.guardedBy(INSERT, account);
    }

    static AccountId readId(Row row) throws SQLException {
        return new AccountId(row.merchant(), row.text("account_no"));
    }

    public static Account read(Row row) throws SQLException {
        return new Account(
                readId(row),
                row.number("serial"),
                row.currency(),
                row.time("opened_at"),
                row.constant("status", Account.Status.class),
                row.numberOrNull("handed_back"),
                new Account.Limits(
                        row.number("credit_limit"), row.numberOrNull("payment_limit"), row.numberOrNull("daily_limit")),
                row.number("paid_in") - row.number("paid_out"),
                row.number("bonus"),
                row.number("held"),
                Math.max(row.number("fallen_due") - row.number("paid_in"), 0),
                row.date("spent_on"),
                row.number("spent"));
    }
}
