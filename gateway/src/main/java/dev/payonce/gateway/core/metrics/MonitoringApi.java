package dev.payonce.gateway.core.metrics;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.METRICS;
import static dev.payonce.gateway.core.api.Scope.READ;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Produces;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Roles;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.schema.Default;
import dev.payonce.gateway.infra.value.MerchantId;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/** How the gateway is doing. */
@Tag("Monitoring")
public record MonitoringApi(Metrics metrics, Overview overview) {
    /**
     * How far back an overview goes.
     *
     * @param minutes How many of the last minutes to show.
     */
    @Query
    record Period(
            @Default("5") @Range(min = 1, max = Sampler.KEPT_MINUTES)
            int minutes) {}

    /**
     * Whose figures are shown.
     *
     * @param merchant Only this merchant's figures.
     */
    @Query
    record Filter(@Nullable MerchantId merchant) {}

    /** Read this node's metrics, in Prometheus's text format. Only a key may call this. */
    @Http("GET /metrics")
    @Allow({METRICS, ADMIN})
    @Roles({})
    @Produces("text/plain")
    Download scrapeMetrics() {
        return Download.inline(
                "text/plain; version=0.0.4; charset=utf-8", metrics.scrape().getBytes(UTF_8));
    }

    /** Read the last minutes of all nodes. */
    @Http("GET /v1/admin/overview")
    @Allow(ADMIN)
    OverviewView getOverview(Period period, Filter filter) {
        return overview.of(filter.merchant(), period.minutes());
    }

    /** Read the merchant's last minutes. */
    @Http("GET /v1/overview")
    @Allow(READ)
    OverviewView getOwnOverview(MerchantId merchant, Period period) {
        return overview.of(merchant, period.minutes());
    }
}
