package dev.payonce.gateway.core.server;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Produces;
import dev.payonce.gateway.core.api.Responds;
import dev.payonce.gateway.core.api.Response;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.database.Readiness;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.http.Assets;
import java.io.IOException;

/** What a load balancer asks of a node, and the API's description. None of these needs a key. */
@Tag("Node")
public record NodeApi(Readiness readiness) {
    enum State {
        ALIVE,
        READY,
        NO_DATABASE
    }

    /**
     * How a node is.
     *
     * @param status `no_database` if the node's database takes no writes.
     */
    record Health(State status) {}

    /** Whether the process is alive. */
    @Http("GET /health")
    @Allow({})
    Health getHealth() {
        return new Health(State.ALIVE);
    }

    /** Whether this node can take payments. The answer is 503 if it cannot. */
    @Http("GET /ready")
    @Allow({})
    @Responds({200, 503})
    Response<Health> getReadiness() {
        return readiness.fault().isEmpty()
                ? new Response.Json<>(200, new Health(State.READY))
                : new Response.Json<>(503, new Health(State.NO_DATABASE));
    }

    /** This document, in OpenAPI 3.1. */
    @Http("GET /openapi.json")
    @Allow({})
    @Produces("application/json")
    Download getOpenApi() throws IOException {
        return Download.inline("application/json", Assets.read("/openapi.json"));
    }
}
