package dev.payonce.gateway.api;

import dev.payonce.gateway.infra.value.Json;
import java.io.InputStream;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** The API's OpenAPI document. Each feature has a file, which adds to the paths and schemas of those before it. */
public final class Description {
    private static final List<String> FILES = List.of(
            "core",
            "store",
            "webhook",
            "verdict",
            "account",
            "wallet",
            "transfer",
            "voucher",
            "funding",
            "fx",
            "compliance",
            "offline",
            "change",
            "admin",
            "alert",
            "handover",
            "retreat",
            "backup",
            "metrics",
            "staff",
            "console");

    public static final String JSON = Json.write(merged());

    private Description() {}

    private static ObjectNode merged() {
        ObjectNode document = Json.MAPPER.createObjectNode();
        for (String name : FILES) {
            InputStream file = Description.class.getResourceAsStream("/openapi/" + name + ".json");
            if (file != null) {
                Json.MAPPER.readerForUpdating(document).readValue(file);
            }
        }
        document.required("paths").forEachEntry((path, operations) -> {
            // A merchant's reads share one rate limit.
            if (path.startsWith("/v1/")
                    && !path.startsWith("/v1/admin/")
                    && operations.at("/get/responses") instanceof ObjectNode responses) {
                responses.putObject("429").put("$ref", "#/components/responses/RateLimited");
            }
        });
        // Untagged, openapi-generator writes the webhooks over the file that has the calls.
        document.required("webhooks")
                .forEach(event -> event.withArray("/post/tags").add("Incoming webhooks"));
        return document;
    }
}
