package dev.payonce.gateway.infra.http;

import dev.payonce.gateway.infra.limit.Pacer;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.webserver.http.Filter;
import io.helidon.webserver.http.FilterChain;
import io.helidon.webserver.http.RoutingRequest;
import io.helidon.webserver.http.RoutingResponse;
import java.util.List;

/**
 * Paces every request that needs no key. Health checks, providers and browsers each have a rate of their own, so a flood
 * of one kind does not delay another. Beyond its rate, a kind is served merchant by merchant.
 */
public final class KeylessRequests implements Filter {
    private final Pacer healthChecks = new Pacer(500);
    private final Pacer providers = new Pacer(1000);
    private final Pacer pages = new Pacer(250);

    @Override
    public void filter(FilterChain chain, RoutingRequest request, RoutingResponse response) {
        String path = request.prologue().uriPath().path();
        if (!path.startsWith("/v1/") && !pass(List.of(path.split("/", 4)))) {
            throw Refusal.shed("Too many requests for this address are waiting.");
        }
        chain.proceed();
    }

    /** The second part of a path such as {@code /checkout/7/...} is the merchant. */
    private boolean pass(List<String> parts) {
        Pacer pacer = switch (parts.size() > 1 ? parts.get(1) : "") {
            case "health", "ready", "metrics" -> healthChecks;
            case "callbacks", "peers" -> providers;
            default -> pages;
        };
        return pacer.pass(parts.subList(0, Math.min(3, parts.size())));
    }
}
