package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.acquiring.payment.Payments;
import dev.payonce.gateway.core.degradation.AdmissionControl;
import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.InHouseAnswer;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.util.List;

/** The offline feature, wired. */
public final class Offline {
    private static final int MAX_REFUSED = 50_000;

    /**
     * All that a till needs in order to judge codes by itself. None of it can make one.
     *
     * @param now the gateway's clock, by which the till corrects its own
     * @param takeUntil when the till stops taking IOUs, unless it has asked again
     */
    public record TillTerms(
            Instant now,
            Instant takeUntil,
            String issuerKey,
            long windowSeconds,
            long paymentLimit,
            long tillTotal,
            List<String> refusedDevices) {}

    public final Devices devices;
    public final IouClearing clearing;
    public final IouTable ious;
    public final Debts debts;
    public final CertifyingKeys issuers;

    private final DeviceTable table;
    private final Dependencies around;

    // A device's own step locks it before any spending does. In a batch with spending, that would break the one order
    // in which devices are locked, so such changes have batches of their own.

    public Offline(Dependencies around, Payments payments, AdmissionControl admissionControl) {
        this.around = around;
        around.switches().define(OfflineTerms.SWITCH);
        var apart = new Commits(around.database());
        table = new DeviceTable(around.database());
        issuers = new CertifyingKeys(around);
        ious = new IouTable(around.database());
        debts = new Debts(around);
        devices = new Devices(table, issuers, debts, around, apart);
        clearing = new IouClearing(ious, table, debts, payments, admissionControl, around);
    }

    /** The wallet's answer to a signed code from a till that is online. */
    public InHouseAnswer answer(Dispatch draft) {
        return new SignedCodePayments(table, around).answer(draft);
    }

    /** A list that had to be cut short would let a stopped device through, so with one the till takes nothing. */
    public TillTerms tillTerms(MerchantId merchant) {
        OfflineTerms terms = around.terms(merchant);
        Instant now = around.clock().instant();
        List<String> refused = table.refused(merchant, now, MAX_REFUSED + 1);
        boolean whole = refused.size() <= MAX_REFUSED;
        return new TillTerms(
                now,
                whole ? terms.heardBy(now) : now,
                issuers.get(merchant).issuerKey(),
                SignedCode.WINDOW.toSeconds(),
                terms.paymentLimit(),
                terms.tillTotal(),
                whole ? refused : List.of());
    }
}
