package dev.payonce.gateway.operations;

import dev.payonce.gateway.acquiring.Acquiring;
import dev.payonce.gateway.core.Core;
import dev.payonce.gateway.core.server.SignedInUsers;
import dev.payonce.gateway.infra.Infra;
import dev.payonce.gateway.operations.console.ConsoleApi;
import dev.payonce.gateway.operations.console.ConsolePage;
import dev.payonce.gateway.operations.console.Inquiries;
import dev.payonce.gateway.operations.console.LedgerEntries;
import dev.payonce.gateway.operations.console.Search;
import dev.payonce.gateway.operations.console.Totals;
import dev.payonce.gateway.operations.handover.HandoverApi;
import dev.payonce.gateway.operations.handover.Handovers;
import dev.payonce.gateway.operations.history.History;
import dev.payonce.gateway.operations.onboarding.MerchantApi;
import dev.payonce.gateway.operations.staff.ApprovalApi;
import dev.payonce.gateway.operations.staff.Browsers;
import dev.payonce.gateway.operations.staff.DualApproval;
import dev.payonce.gateway.operations.staff.SessionRoutes;
import dev.payonce.gateway.operations.staff.Staff;
import dev.payonce.gateway.operations.staff.UserApi;

/** Wires what people run the gateway with. */
public final class Operations {
    public final Staff staff;
    public final SignedInUsers signedInUsers;

    public final Totals totals;

    public Operations(Infra infra, Core core, Acquiring acquiring) {
        staff = new Staff(infra.database, infra.vault, core.changes, core.switches, infra.clock);
        var browsers = new Browsers(staff.sessions, core.publicUrl);
        signedInUsers = new DualApproval(browsers, staff.approvals);
        totals = new Totals(infra.database, infra.jobs, infra.clock);
        History.keepWith(infra.database, core.switches, infra.jobs, infra.clock);

        var inquiries = new Inquiries(acquiring.lifecycle, acquiring.payoutLifecycle);
        core.routes.addApi(
                new UserApi(staff.users, core.merchants),
                new ApprovalApi(staff.approvals),
                new MerchantApi(core.merchants, acquiring.stores),
                new HandoverApi(new Handovers(infra.database, core.switches, totals, infra.clock)),
                new ConsoleApi(
                        totals,
                        new Search(infra.database),
                        new LedgerEntries(infra.database),
                        inquiries,
                        acquiring.table,
                        acquiring.payoutTable));
        core.routes.add(new SessionRoutes(staff.signIn, staff.sessions, browsers, core.merchants)::register);
        core.routes.add(ConsolePage::register);
    }
}
