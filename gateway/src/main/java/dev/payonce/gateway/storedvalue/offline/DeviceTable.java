package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.account.AccountId;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How devices are stored. Concurrent reads share one statement. */
public final class DeviceTable {
    private record Id(MerchantId merchant, String deviceNo) {}

    private record Step(Device before, Device after) {}

    private record Use(Device device, long amount, @Nullable Instant blockedAt) {}

    private static final Bulk<Id> SELECT = Bulk.of(Id.class)
            .bigint("merchant_id", Id::merchant)
            .text("device_no", Id::deviceNo)
            .sql("SELECT d.* FROM :rows JOIN offline_device d USING (merchant_id, device_no)");

    private static final Bulk<Device> INSERT = Bulk.of(Device.class)
            .bigint("merchant_id", Device::merchant)
            .text("device_no", Device::no)
            .text("account_no", device -> device.account().accountNo())
            .text("link_no", Device::linkNo)
            .text("certificate", device -> device.certificate().digits())
            .time("enrolled_at", Device::enrolledAt)
            .time("expires_at", device -> device.certificate().expiresAt())
            .time("release_at", Device::releaseAt)
            .bigint("held", Device::held)
            .insertInto("offline_device", "ON CONFLICT DO NOTHING RETURNING merchant_id, device_no");

    // A step sets one more of the three times, so counting them tells whether another step came first.
    private static final Bulk<Step> STEP = Bulk.of(Step.class)
            .bigint("merchant_id", step -> step.after().merchant())
            .text("device_no", step -> step.after().no())
            .bigint("was_held", step -> step.before().held())
            .bigint("held", step -> step.after().held())
            .time("release_at", step -> step.after().releaseAt())
            .time("retired_at", step -> step.after().ends().retiredAt())
            .time("revoked_at", step -> step.after().ends().revokedAt())
            .time("released_at", step -> step.after().ends().releasedAt())
            .sql("""
                    UPDATE offline_device d SET held = r.held, release_at = r.release_at, retired_at = r.retired_at,
                        revoked_at = r.revoked_at, released_at = r.released_at
                    FROM :rows WHERE d.merchant_id = r.merchant_id AND d.device_no = r.device_no AND d.held = r.was_held
                        AND num_nulls(d.retired_at, d.revoked_at, d.released_at)
                            = num_nulls(r.retired_at, r.revoked_at, r.released_at) + 1
                    RETURNING d.merchant_id, d.device_no""");

    // A batch updates each device once, in key order, and before any account.
    private static final Bulk<Use> USE = Bulk.of(Use.class)
            .bigint("merchant_id", use -> use.device().merchant())
            .text("device_no", use -> use.device().no())
            .bigint("amount", Use::amount)
            .time("blocked_at", Use::blockedAt)
            .sql("""
                    UPDATE offline_device d SET held = d.held - t.amount, spent = d.spent + t.amount,
                        blocked_at = coalesce(d.blocked_at, t.blocked_at)
                    FROM (SELECT merchant_id, device_no, sum(amount)::bigint AS amount, min(blocked_at) AS blocked_at
                          FROM :rows GROUP BY 1, 2 ORDER BY merchant_id, device_no COLLATE "C") t
                    WHERE d.merchant_id = t.merchant_id AND d.device_no = t.device_no""");

    private static final Bulk<Device> CERTIFY = Bulk.of(Device.class)
            .bigint("merchant_id", Device::merchant)
            .text("device_no", Device::no)
            .text("certificate", device -> device.certificate().digits())
            .sql("""
                    UPDATE offline_device d SET certificate = r.certificate
                    FROM (SELECT * FROM :rows ORDER BY merchant_id, device_no COLLATE "C") r
                    WHERE d.merchant_id = r.merchant_id AND d.device_no = r.device_no""");

    private static final String REFUSED = """
            SELECT device_no FROM offline_device WHERE merchant_id = :merchant AND stopped AND expires_at > :now
            UNION
            SELECT device_no FROM account a JOIN offline_device d USING (merchant_id, account_no)
            WHERE merchant_id = :merchant AND a.status <> 'active' AND a.status = 'frozen' AND d.expires_at > :now
            LIMIT :most""";

    private final Database database;
    private final Lookup<Id, Device> rows;

    public DeviceTable(Database database) {
        this.database = database;
        rows = new Lookup<>(database, SELECT, row -> new Id(row.merchant(), row.text("device_no")), DeviceTable::read);
    }

    Optional<Device> find(MerchantId merchant, String deviceNo) {
        return rows.rows(new Id(merchant, deviceNo)).stream().findFirst();
    }

    Device get(MerchantId merchant, String deviceNo) {
        return find(merchant, deviceNo).orElseThrow(DeviceTable::missing);
    }

    /** The account's devices whose allowances have not been released. */
    List<Device> unreleased(AccountId account) {
        return database.select(
                        "SELECT * FROM offline_device WHERE merchant_id = ? AND account_no = ? AND released_at IS NULL",
                        account.merchant(),
                        account.accountNo())
                .list(DeviceTable::read);
    }

    /** The link's devices that are not revoked, and that could still sign a code or hold an allowance. */
    List<String> ofLink(AccountId account, String linkNo, Instant now) {
        return database.with(handle -> handle.select("""
                        SELECT device_no FROM offline_device WHERE merchant_id = ? AND account_no = ? AND link_no = ?
                            AND revoked_at IS NULL AND (released_at IS NULL OR expires_at > ?)""", account.merchant().value(), account.accountNo(), linkNo, now)
                .mapTo(String.class)
                .list());
    }

    /** The numbers of the devices that a till must refuse although their certificates are good. */
    List<String> refused(MerchantId merchant, Instant now, int most) {
        return database.with(handle -> handle.createQuery(REFUSED)
                .bind("merchant", merchant.value())
                .bind("now", now)
                .bind("most", most)
                .mapTo(String.class)
                .list());
    }

    Page<Device> list(MerchantId merchant, @Nullable String accountNo, long before, int limit) {
        var filter = Conditions.of(merchant).and("account_no = ?", accountNo);
        return filter.newest(database, "SELECT * FROM offline_device", "serial", before, limit, DeviceTable::read);
    }

    /** Loses to a device of the same number. */
    static Change insert(Device device) {
        return Change.guardedBy(INSERT, device);
    }

    /** Loses to any other step, and to any spending. */
    static Change step(Device before, Device after) {
        return Change.guardedBy(STEP, new Step(before, after));
    }

    /** The change loses if that much is no longer held. */
    static void spend(Change change, Device device, long amount) {
        change.add(USE, new Use(device, amount, null));
    }

    static void certify(Change change, Device device) {
        change.add(CERTIFY, device);
    }

    static void block(Change change, Device device, Instant now) {
        change.add(USE, new Use(device, 0, now));
    }

    static Refusal missing() {
        return Refusal.notFound("device with that device_no");
    }

    private static Device read(Row row) throws SQLException {
        return new Device(
                new AccountId(row.merchant(), row.text("account_no")),
                row.textOrNull("link_no"),
                new Certificate(row.text("certificate")),
                row.time("enrolled_at"),
                row.time("release_at"),
                row.number("held"),
                row.number("spent"),
                new Device.Ends(
                        row.timeOrNull("blocked_at"),
                        row.timeOrNull("retired_at"),
                        row.timeOrNull("revoked_at"),
                        row.timeOrNull("released_at")));
    }
}
