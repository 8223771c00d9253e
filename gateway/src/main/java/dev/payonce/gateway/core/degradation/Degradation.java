package dev.payonce.gateway.core.degradation;

import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.core.metrics.Metrics;
import dev.payonce.gateway.core.metrics.Sampler;
import dev.payonce.gateway.infra.database.Database;

/** Wires the retreat, and the sampling that it and the overview rest on. */
public final class Degradation implements AutoCloseable {
    public final AdmissionControl admissionControl;
    public final PaymentQueue line;
    public final Controller controller;
    public final Sampler sampler;

    public Degradation(Switches switches, Database database, Alerts alerts, Metrics metrics) {
        var settings = new DegradationSwitches(switches);
        settings.define();
        line = new PaymentQueue(settings, metrics);
        admissionControl = new AdmissionControl(settings, line, metrics);
        sampler = new Sampler(metrics, database, () -> settings.level().number(), line::length);
        controller = new Controller(settings, database, alerts, () -> line.takePressure(sampler.unknownPercent()));
    }

    public void start() {
        line.start();
        sampler.start();
        controller.start();
    }

    @Override
    public void close() {
        line.close();
        controller.close();
        sampler.close();
    }
}
