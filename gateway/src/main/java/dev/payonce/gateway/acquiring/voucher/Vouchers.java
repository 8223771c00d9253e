package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.acquiring.payment.PaymentExtension;
import dev.payonce.gateway.core.degradation.AdmissionControl;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Vault;
import java.time.InstantSource;

/** The package's wiring. */
public final class Vouchers {
    public final VoucherTable table;
    public final BatchTable batchTable;
    public final RedemptionTable redemptions;
    public final Issuing issuing;
    public final Batches batches;
    public final Redeeming redeeming;
    public final PaymentExtension extension;

    public Vouchers(
            Database database,
            Commits commits,
            Vault vault,
            Webhooks webhooks,
            AdmissionControl admissionControl,
            InstantSource clock) {
        table = new VoucherTable(database, vault);
        batchTable = new BatchTable(database);
        redemptions = new RedemptionTable(database);
        var guesses = new Guesses(database, commits);
        issuing = new Issuing(table, guesses, commits, admissionControl, clock);
        batches = new Batches(database, batchTable, table, admissionControl, clock);
        redeeming = new Redeeming(table, redemptions, guesses, commits, webhooks, admissionControl, clock);
        extension = new VoucherExtension(table, redeeming, webhooks);
    }
}
