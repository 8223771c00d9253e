package dev.payonce.gateway.operations;

import dev.payonce.gateway.acquiring.Acquiring;
import dev.payonce.gateway.api.Browsers;
import dev.payonce.gateway.api.DualApproval;
import dev.payonce.gateway.api.Guard;
import dev.payonce.gateway.core.Core;
import dev.payonce.gateway.infra.Infra;
import dev.payonce.gateway.operations.console.ConsolePage;
import dev.payonce.gateway.operations.console.Inquiries;
import dev.payonce.gateway.operations.console.Totals;
import dev.payonce.gateway.operations.handover.Handovers;
import dev.payonce.gateway.operations.history.History;
import dev.payonce.gateway.operations.staff.Staff;

/** Wires what people run the gateway with. */
public final class Operations {
    public final Staff staff;
    public final Browsers browsers;
    public final Guard guard;
    public final Totals totals;
    public final Handovers handovers;
    public final Inquiries inquiries;

    public Operations(Infra infra, Core core, Acquiring acquiring) {
        staff = new Staff(infra.database, infra.vault, core.changes, core.switches, infra.clock);
        browsers = new Browsers(staff.sessions, core.merchants, core.publicUrl);
        guard = new Guard(
                core.keys, browsers, new DualApproval(staff.approvals), core.degradation.admissionControl, infra.clock);
        totals = new Totals(infra.database, infra.jobs, infra.clock);
        History.keepWith(infra.database, core.switches, infra.jobs, infra.clock);
        handovers = new Handovers(infra.database, core.switches, totals, infra.clock);
        inquiries = new Inquiries(acquiring.lifecycle, acquiring.payoutLifecycle);
        core.routes.add(ConsolePage::register);
    }
}
