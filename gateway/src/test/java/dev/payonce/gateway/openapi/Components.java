package dev.payonce.gateway.openapi;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Gathers the named schemas, and does what must wait until all of them are known. */
final class Components {
    private final Schemas requests;
    private final Schemas answers;
    private final ObjectNode schemas;
    private final List<Runnable> pending = new ArrayList<>();

    Components(Schemas requests, Schemas answers, ObjectNode schemas) {
        this.requests = requests;
        this.answers = answers;
        this.schemas = schemas;
    }

    /** Adds the fields of one request's record to another's. */
    void merge(Class<?> part, Class<?> into) {
        ObjectNode from = requests.of(part);
        ObjectNode to = requests.of(into);
        later(() -> merge(resolve(from), resolve(to)));
    }

    void asQuery(Class<?> part, ArrayNode parameters) {
        ObjectNode reference = requests.of(part);
        later(() -> {
            ObjectNode record = resolve(reference);
            record.path("properties").forEachEntry((name, property) -> {
                ObjectNode schema = (ObjectNode) property.deepCopy();
                parameters
                        .addObject()
                        .put("name", name)
                        .put("in", "query")
                        .put(
                                "required",
                                record.path("required")
                                        .valueStream()
                                        .anyMatch(each -> each.asString().equals(name)))
                        .set("description", schema.remove("description"))
                        .set("schema", schema);
            });
        });
    }

    void later(Runnable step) {
        pending.add(step);
    }

    ObjectNode resolve(JsonNode reference) {
        return (ObjectNode)
                schemas.required(reference.required("$ref").asString().replaceFirst(".*/", ""));
    }

    void finish() {
        for (ObjectNode collected : List.of(requests.collect(), answers.collect())) {
            collected.findParents("allOf").forEach(wrapper -> unwrap((ObjectNode) wrapper));
            collected.forEachEntry((name, schema) -> {
                JsonNode other = schemas.replace(name, schema);
                if (other != null && !other.equals(schema)) {
                    throw new IllegalStateException(name + " differs between a request and an answer: use two records");
                }
            });
        }
        schemas.forEach(schema -> inlineUnwrapped((ObjectNode) schema));
        pending.forEach(Runnable::run);
    }

    private static void unwrap(ObjectNode wrapper) {
        wrapper.setAll((ObjectNode) wrapper.remove("allOf").get(0));
        wrapper.findParents("allOf").forEach(inner -> unwrap((ObjectNode) inner));
    }

    private void inlineUnwrapped(ObjectNode schema) {
        for (String name : List.copyOf(schema.path("properties").propertyNames())) {
            if (schema.get("properties").get(name).has(Schemas.UNWRAPPED)) {
                merge(resolve(schema.withObject("properties").remove(name)), schema);
                schema.withArray("required").removeIf(each -> each.asString().equals(name));
            }
        }
    }

    private static void merge(ObjectNode from, ObjectNode into) {
        from.path("required")
                .forEach(name ->
                        into.withArray("required").removeIf(name::equals).add(name));
        into.withObject("properties").setAll(from.withObject("properties"));
    }
}
