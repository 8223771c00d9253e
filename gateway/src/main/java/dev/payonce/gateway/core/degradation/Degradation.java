package dev.payonce.gateway.core.degradation;

import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.core.metrics.Metrics;
import dev.payonce.gateway.core.metrics.Sampler;
import dev.payonce.gateway.infra.database.Database;

/** Wires load shedding, and the sampling that it and the overview rest on. */
public final class Degradation implements AutoCloseable {
    public final AdmissionControl admissionControl;
    public final PaymentQueue queue;
    public final Controller controller;
    public final Sampler sampler;

    public Degradation(Switches switches, Database database, Alerts alerts, Metrics metrics) {
        var settings = new DegradationSwitches(switches);
        settings.define();
        queue = new PaymentQueue(settings, metrics);
        admissionControl = new AdmissionControl(settings, queue, metrics);
        sampler = new Sampler(metrics, database, () -> settings.level().number(), queue::length);
        controller = new Controller(settings, database, alerts, () -> queue.takePressure(sampler.unknownPercent()));
    }

    public void start() {
        queue.start();
        sampler.start();
        controller.start();
    }

    @Override
    public void close() {
        queue.close();
        controller.close();
        sampler.close();
    }
}
