package dev.payonce.gateway.api;

import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.value.Json;
import io.helidon.http.HeaderValues;
import io.helidon.webserver.http.HttpRouting;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.util.Map;

/** What load balancers and operators ask: health, readiness and the API's description. */
public record OperatorRoutes(Database database) {
    public void register(HttpRouting.Builder routing) {
        routing.get("/health", (_, response) -> status(response, 200, "alive"))
                .get("/ready", this::ready)
                .get("/openapi.json", OperatorRoutes::describe);
    }

    private void ready(ServerRequest request, ServerResponse response) {
        boolean writable = database.acceptsWrites();
        status(response, writable ? 200 : 503, writable ? "ready" : "no_database");
    }

    private static void describe(ServerRequest request, ServerResponse response) {
        response.header(HeaderValues.CONTENT_TYPE_JSON).send(Description.JSON);
    }

    private static void status(ServerResponse response, int code, String status) {
        response.status(code).header(HeaderValues.CONTENT_TYPE_JSON).send(Json.write(Map.of("status", status)));
    }
}
