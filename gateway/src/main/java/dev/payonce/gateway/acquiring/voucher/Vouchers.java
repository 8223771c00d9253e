package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.acquiring.payment.PaymentExtension;
import dev.payonce.gateway.core.Core;
import dev.payonce.gateway.core.degradation.AdmissionControl;
import dev.payonce.gateway.infra.Infra;

/** The feature's wiring. */
public final class Vouchers {
    public final Issuing issuing;
    public final PaymentExtension extension;

    public Vouchers(Infra infra, Core core) {
        AdmissionControl admission = core.degradation.admissionControl;
        var table = new VoucherTable(infra.database, infra.vault);
        var batchTable = new BatchTable(infra.database);
        var redemptions = new RedemptionTable(infra.database);
        var guesses = new Guesses(infra.database, infra.commits);
        var batches = new Batches(infra.database, batchTable, table, admission, infra.clock);
        var redeeming =
                new Redeeming(table, redemptions, guesses, infra.commits, core.webhooks, admission, infra.clock);
        issuing = new Issuing(table, guesses, infra.commits, admission, infra.clock);
        extension = new VoucherExtension(table, redeeming, core.webhooks);
        core.routes.addApi(
                new VoucherApi(table, issuing, infra.clock),
                new BatchApi(batchTable, batches, new VoucherCodes(table, batchTable, infra.snapshots, infra.clock)),
                new RedemptionApi(redemptions, redeeming));
    }
}
