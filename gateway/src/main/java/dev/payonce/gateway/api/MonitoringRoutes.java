package dev.payonce.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.degradation.Degradation;
import dev.payonce.gateway.core.metrics.Metrics;
import dev.payonce.gateway.core.metrics.Overview;
import io.helidon.http.HeaderNames;
import io.helidon.webserver.http.HttpRouting;

/** How the gateway is doing: for Prometheus, for the overview's charts, and for a till that explains the level. */
public record MonitoringRoutes(Metrics metrics, Overview overview, Degradation degradation) {
    private static final int USUAL_MINUTES = 5;

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.get("/metrics", guard.allow(this::scrape, Scope.METRICS, Scope.ADMIN))
                .get("/v1/admin/overview", guard.allow(this::overviewOfAll, Scope.ADMIN))
                .get("/v1/admin/retreat", guard.allow(this::controller, Scope.ADMIN))
                .get("/v1/overview", guard.allow(this::ownOverview, Scope.READ))
                .get("/v1/service-level", guard.allow(this::level, Scope.PAY, Scope.READ));
    }

    private void scrape(Call call) {
        call.query();
        call.response()
                .header(HeaderNames.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
                .send(metrics.scrape().getBytes(UTF_8));
    }

    private void overviewOfAll(Call call) {
        Query query = call.query("merchant", "minutes");
        call.answer(overview.of(query.merchant(), minutes(query)));
    }

    private void ownOverview(Call call) {
        call.answer(overview.of(call.merchant(), minutes(call.query("minutes"))));
    }

    private void controller(Call call) {
        call.query();
        call.answer(degradation.controller.view());
    }

    private void level(Call call) {
        call.query();
        call.answer(degradation.admissionControl.notice(call.merchant()));
    }

    private static int minutes(Query query) {
        return query.fromOne("minutes", USUAL_MINUTES, Overview.MAX_MINUTES);
    }
}
