package dev.payonce.gateway.api;

import dev.payonce.gateway.merchant.ApiKey;
import dev.payonce.gateway.merchant.ApiKeys;
import dev.payonce.gateway.merchant.RequestSignature;
import dev.payonce.gateway.merchant.Scope;
import dev.payonce.gateway.payment.Budget;
import dev.payonce.gateway.value.Names;
import dev.payonce.gateway.value.Refusal;
import io.helidon.http.HeaderName;
import io.helidon.http.HeaderNames;
import io.helidon.http.Method;
import io.helidon.webserver.http.Handler;
import io.helidon.webserver.http.ServerRequest;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Lets a request through only with a key in force, one of the route's scopes, and a signature if the key needs one. */
public final class Guard {
    private static final HeaderName SIGNATURE = HeaderNames.create(RequestSignature.HEADER);
    private static final String BEARER = "Bearer ";

    private final ApiKeys keys;
    private final InstantSource clock;

    public Guard(ApiKeys keys, InstantSource clock) {
        this.keys = keys;
        this.clock = clock;
    }

    public Handler allow(Consumer<Call> route, Scope... anyOf) {
        List<Scope> scopes = List.of(anyOf);
        return (request, response) -> {
            var budget = new Budget(clock);
            byte[] body = Call.read(request);
            ApiKey key = authenticate(request, body);
            if (Collections.disjoint(key.scopes(), scopes)) {
                String needed = scopes.stream().map(Names::of).collect(Collectors.joining(" or "));
                throw new Refusal(
                        Refusal.Kind.FORBIDDEN, "forbidden", "This call needs a key with the scope " + needed + ".");
            }
            var call = new Call(request, response, key, body, budget);
            if (!request.prologue().method().equals(Method.GET)) {
                call.query();
            }
            route.accept(call);
        };
    }

    private ApiKey authenticate(ServerRequest request, byte[] body) {
        ApiKey key = request.headers()
                .first(HeaderNames.AUTHORIZATION)
                .filter(value -> value.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .flatMap(value -> keys.authenticate(value.substring(BEARER.length())))
                .orElseThrow(() -> new Refusal(
                        Refusal.Kind.UNAUTHENTICATED,
                        "unauthenticated",
                        "Send Authorization: Bearer KEY, with a key that is in force."));
        if (key.signingSecret() != null) {
            String query = request.query().rawValue();
            RequestSignature.verify(
                    key.signingSecret(),
                    request.headers().first(SIGNATURE).orElse(""),
                    request.prologue().method().text(),
                    request.prologue().uriPath().rawPath() + (query.isEmpty() ? "" : "?" + query),
                    body,
                    clock.instant());
        }
        return key;
    }
}
