package dev.payonce.gateway.core.server;

import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.core.metrics.Metrics;
import dev.payonce.gateway.infra.value.LogContext;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.http.HeaderName;
import io.helidon.http.HeaderNames;
import io.helidon.webserver.http.Filter;
import io.helidon.webserver.http.FilterChain;
import io.helidon.webserver.http.RoutingRequest;
import io.helidon.webserver.http.RoutingResponse;
import java.time.Duration;
import java.util.regex.Pattern;

/** Gives every request its deadline, and times it. */
public record Timekeeper(Metrics metrics) implements Filter {
    private static final HeaderName TIMEOUT = HeaderNames.create("PayOnce-Timeout-Ms");
    private static final Pattern MILLIS = Pattern.compile("[0-9]{1,7}");
    private static final Duration SHORTEST = TimeBudget.MARGIN.multipliedBy(2);

    @Override
    public void filter(FilterChain chain, RoutingRequest request, RoutingResponse response) {
        long startNanos = System.nanoTime();
        Duration timeout =
                request.headers().first(TIMEOUT).map(Timekeeper::parse).orElse(null);
        try {
            TimeBudget.deadline(timeout).run(chain::proceed);
        } finally {
            LogContext.clear();
            // Only a route's own pattern becomes a label, so no caller can add to them.
            String route = request.matchingPattern().orElse("");
            metrics.request(
                    route.isEmpty() ? "other" : request.prologue().method().text() + " " + route,
                    response.status().code(),
                    System.nanoTime() - startNanos);
        }
    }

    private static Duration parse(String millis) {
        if (!MILLIS.matcher(millis).matches() || Long.parseLong(millis) < SHORTEST.toMillis()) {
            throw Refusal.invalid(
                    TIMEOUT.defaultCase(), "must be whole milliseconds, from " + SHORTEST.toMillis() + " to 9999999");
        }
        return Duration.ofMillis(Long.parseLong(millis));
    }
}
