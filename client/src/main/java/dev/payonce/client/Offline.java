package dev.payonce.client;

import java.util.Map;

/** Paying from a stored-value account with no network: the devices, the IOUs that tills took, and the debts left. */
public final class Offline {
    private static final String DEVICES = "offline-devices";
    private static final String IOUS = "ious";
    private static final String DEBTS = "offline-debts";

    private final Api api;

    Offline(Api api) {
        this.api = api;
    }

    /** Certifies a device's key, and puts its allowance on hold. */
    public Result<OfflineDevice> enrol(OfflineDevice.Request request) {
        return api.send(Call.post(DEVICES).body(request), OfflineDevice.class);
    }

    public Result<OfflineDevice> revoke(String deviceNo) {
        return api.send(Call.post(DEVICES, deviceNo, "revoke"), OfflineDevice.class);
    }

    public OfflineDevice device(String deviceNo) {
        return api.read(Call.get(DEVICES, deviceNo), OfflineDevice.class);
    }

    /** Newest first. */
    public Listing<OfflineDevice> devices() {
        return api.list(Call.get(DEVICES), OfflineDevice.class);
    }

    public Listing<OfflineDevice> devicesOf(String accountNo) {
        return api.list(Call.get(DEVICES).query("account_no", accountNo), OfflineDevice.class);
    }

    public OfflineTerms terms() {
        return api.read(Call.get("offline-terms"), OfflineTerms.class);
    }

    public OfflineKey key() {
        return api.read(Call.get("offline-key"), OfflineKey.class);
    }

    /** Replaces the key that certifies devices, as after a leak. */
    public Result<OfflineKey> rotateKey(OfflineKey.Rotation rotation) {
        return api.send(Call.post("offline-key", "rotate").body(rotation), OfflineKey.class);
    }

    /** Success means only that each IOU was judged. Its receipt's status says whether it cleared. */
    public Result<Iou.Receipts> upload(Iou.Batch batch) {
        return api.send(Call.post(IOUS).body(batch), Iou.Receipts.class);
    }

    public Iou iou(String orderNo) {
        return api.read(Call.get(IOUS, orderNo), Iou.class);
    }

    /** The last uploaded first. */
    public Listing<Iou> ious(Iou.Filter filter) {
        return api.list(Call.get(IOUS).query(filter), Iou.class);
    }

    public OfflineDebt debt(String orderNo) {
        return api.read(Call.get(DEBTS, orderNo), OfflineDebt.class);
    }

    /** Newest first. */
    public Listing<OfflineDebt> debts(OfflineDebt.Filter filter) {
        return api.list(Call.get(DEBTS).query(filter), OfflineDebt.class);
    }

    /** Gives up what is left of a debt. */
    public Result<OfflineDebt> writeOff(String orderNo, String note) {
        return api.send(Call.post(DEBTS, orderNo, "write-off").body(Map.of("note", note)), OfflineDebt.class);
    }
}
