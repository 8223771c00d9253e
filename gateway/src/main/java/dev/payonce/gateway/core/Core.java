package dev.payonce.gateway.core;

import dev.payonce.gateway.core.alert.AlertApi;
import dev.payonce.gateway.core.alert.AlertMonitor;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.core.change.ChangeApi;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.SwitchApi;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.core.degradation.Degradation;
import dev.payonce.gateway.core.degradation.DegradationApi;
import dev.payonce.gateway.core.merchant.ApiKeys;
import dev.payonce.gateway.core.merchant.KeyApi;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.core.metrics.Metrics;
import dev.payonce.gateway.core.metrics.MonitoringApi;
import dev.payonce.gateway.core.metrics.Overview;
import dev.payonce.gateway.core.notification.DestinationApi;
import dev.payonce.gateway.core.notification.Destinations;
import dev.payonce.gateway.core.notification.Notifications;
import dev.payonce.gateway.core.notification.OutageAlerts;
import dev.payonce.gateway.core.server.NodeApi;
import dev.payonce.gateway.core.server.ReferencePage;
import dev.payonce.gateway.core.server.Routes;
import dev.payonce.gateway.core.webhook.EndpointApi;
import dev.payonce.gateway.core.webhook.Endpoints;
import dev.payonce.gateway.core.webhook.EventApi;
import dev.payonce.gateway.core.webhook.EventLog;
import dev.payonce.gateway.core.webhook.Targets;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.Infra;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.outbound.Outbound;
import java.net.URI;

/** Wires the core. */
public final class Core {
    /** How providers and payers reach the gateway. */
    public final URI publicUrl;

    public final Targets webhookTargets;
    public final Outbound toProviders;
    public final Outbound toMerchants;
    public final Metrics metrics = new Metrics();
    public final Changes changes;
    public final Switches switches;
    public final Alerts alerts;
    public final AlertMonitor alertMonitor;

    public final Degradation degradation;
    public final Merchants merchants;
    public final ApiKeys keys;
    public final Endpoints endpoints;
    public final EventLog events;
    public final Webhooks webhooks;
    public final Routes routes;

    public Core(Infra infra, URI publicUrl, Targets webhookTargets) {
        this.publicUrl = publicUrl;
        this.webhookTargets = webhookTargets;
        Database database = infra.database;
        toProviders = infra.own(new Outbound(_ -> true), Outbound::close);
        toMerchants = infra.own(new Outbound(webhookTargets::allows), Outbound::close);
        // Running jobs use the connections above, so the queue closes before them.
        infra.own(infra.jobs, JobQueue::close);
        metrics.gauge(
                "hearing", "1 while this node hears the others' changes", () -> infra.broadcasts.isHearing() ? 1 : 0);

        changes = new Changes(database, infra.vault, infra.jobs, infra.commits, infra.clock);
        switches = infra.own(new Switches(database, changes), Switches::close);
        alerts = new Alerts(database, infra.clock);
        degradation = infra.own(new Degradation(switches, database, alerts, metrics), Degradation::close);
        alertMonitor =
                infra.own(new AlertMonitor(alerts, database, switches, infra.jobs, infra.clock), AlertMonitor::close);
        alertMonitor.watchNode(degradation.controller::alerts);
        var destinations = new Destinations(database, changes, infra.vault);
        Notifications.sendFrom(infra.jobs, infra.commits, destinations, database, toMerchants, infra.clock);
        var outageAlerts = infra.own(new OutageAlerts(infra, destinations, alerts, toMerchants), OutageAlerts::close);

        merchants = new Merchants(database, changes);
        keys = new ApiKeys(database, infra.broadcasts, changes, infra.vault, infra.clock);
        endpoints = new Endpoints(database, infra.broadcasts, changes, infra.vault, webhookTargets, infra.clock);
        events = new EventLog(database);
        webhooks = new Webhooks(endpoints, events, toMerchants, infra.commits, infra.jobs, metrics, infra.clock);

        routes = new Routes(keys, merchants, degradation.admissionControl, infra.clock);
        routes.add(ReferencePage::register);
        routes.addApi(
                new NodeApi(infra.readiness),
                new ChangeApi(changes),
                new SwitchApi(switches),
                new AlertApi(alerts),
                new DestinationApi(destinations, webhookTargets),
                new DegradationApi(degradation.admissionControl, degradation.controller),
                new MonitoringApi(metrics, new Overview(database)),
                new KeyApi(keys, merchants),
                new EndpointApi(endpoints),
                new EventApi(events, webhooks));

        infra.onStart(degradation::start);
        infra.onStart(infra.jobs::start);
        infra.onStart(alertMonitor::start);
        infra.onStart(outageAlerts::start);
    }
}
