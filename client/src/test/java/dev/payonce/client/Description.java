package dev.payonce.client;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/** The API's OpenAPI document, from which the client's data types are generated. */
final class Description {
    static final Path FILE = Path.of("../gateway/src/main/resources/openapi.json");

    private final JsonNode document = Json.MAPPER.readTree(FILE);

    /** Each operation that a merchant's key can call, as "GET /v1/payments/{order_no}". */
    Map<String, JsonNode> operations() {
        Map<String, JsonNode> all = new TreeMap<>();
        document.required("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) -> {
                    if (path.startsWith("/v1/") && !path.startsWith("/v1/admin/")) {
                        all.put(method.toUpperCase(Locale.ROOT) + " " + path, operation);
                    }
                }));
        // Only a signed-in user can.
        all.remove("POST /v1/approvals/{id}/rejection");
        return all;
    }

    /** What the node refers to. A choice between a schema and null gives that schema. */
    JsonNode resolve(JsonNode node) {
        JsonNode choices = node.path(node.has("oneOf") ? "oneOf" : "anyOf");
        if (choices.at("/1/type").asString("").equals("null")) {
            return resolve(choices.required(0));
        }
        return node.has("$ref")
                ? resolve(document.requiredAt(node.required("$ref").asString().substring(1)))
                : node;
    }

    /** The query's parameters as "?name", and the body's fields as "name" or "name.part". */
    Set<String> inputs(JsonNode operation) {
        Set<String> names = new TreeSet<>();
        operation
                .path("parameters")
                .valueStream()
                .map(this::resolve)
                .filter(parameter -> parameter.required("in").asString().equals("query"))
                .forEach(parameter -> names.add("?" + parameter.required("name").asString()));
        json(operation.path("requestBody")).path("properties").forEachEntry((name, schema) -> {
            names.add(name);
            resolve(schema).path("properties").propertyNames().forEach(part -> names.add(name + "." + part));
        });
        return names;
    }

    /** The JSON schema of a request body or a response. */
    JsonNode json(JsonNode holder) {
        return resolve(resolve(holder).at("/content/application~1json/schema"));
    }
}
