package dev.payonce.gateway.core.alert;

import dev.payonce.gateway.app.Areas;

/** For tests on the shared stage, whose clock cannot be moved to the alert monitor's next run. */
public final class MonitorRun {
    private MonitorRun() {}

    public static void once(Areas areas) {
        areas.core.alertMonitor.lookAtData(areas.infra.clock.instant());
    }
}
