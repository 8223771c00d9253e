package dev.payonce.gateway.infra.http;

import dev.payonce.gateway.infra.limit.Pacer;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.webserver.http.Filter;
import io.helidon.webserver.http.FilterChain;
import io.helidon.webserver.http.RoutingRequest;
import io.helidon.webserver.http.RoutingResponse;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Paces every request that needs no key. Health checks, providers and browsers each have a rate of their own, so a flood
 * of one kind does not delay another. Beyond its rate, a kind is served merchant by merchant.
 */
public final class KeylessRequests implements Filter {
    private static final Set<String> HEALTH_CHECKS = Set.of("/health", "/ready", "/metrics");
    private static final Pattern ABOUT_MERCHANT =
            Pattern.compile("/(?:(?<provider>callbacks|peers)|checkout|pay)/[1-9][0-9]{0,5}/");

    private final Pacer healthChecks = new Pacer(500);
    private final Pacer providers = new Pacer(1000);
    private final Pacer pages = new Pacer(250);

    @Override
    public void filter(FilterChain chain, RoutingRequest request, RoutingResponse response) {
        String path = request.prologue().uriPath().path();
        if (!path.startsWith("/v1/") && !pass(path)) {
            throw Refusal.shed("Too many requests for this address are waiting.");
        }
        chain.proceed();
    }

    /** The second part of a path such as {@code /checkout/7/...} is the merchant. Made-up paths all wait together. */
    private boolean pass(String path) {
        if (HEALTH_CHECKS.contains(path)) {
            return healthChecks.pass(path);
        }
        Matcher about = ABOUT_MERCHANT.matcher(path);
        if (!about.lookingAt()) {
            return pages.pass(path.startsWith("/assets/") ? "assets" : "other");
        }
        return (about.group("provider") == null ? pages : providers).pass(about.group());
    }
}
