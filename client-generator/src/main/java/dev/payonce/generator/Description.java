package dev.payonce.generator;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The API's OpenAPI document. */
record Description(JsonNode document) {
    static Description read(Path file) {
        return new Description(JsonMapper.shared().readTree(file));
    }

    /** The schema at a path such as {@code Payment.attempts.flow} or {@code listApprovals.show}. */
    Schema find(String path) {
        String[] steps = path.split("\\.", -1);
        Schema schema = Character.isUpperCase(path.charAt(0))
                ? schema(document.requiredAt("/components/schemas/" + steps[0]))
                : query(steps[0]);
        for (int i = 1; i < steps.length; i++) {
            schema = schema.field(steps[i]).element();
        }
        return schema;
    }

    /** The data of each type of event that a merchant gets. Alerts go to the operator. */
    Map<String, Schema> events() {
        Map<String, Schema> events = new TreeMap<>();
        document.required("webhooks").forEachEntry((type, item) -> {
            if (!type.startsWith("alert.")) {
                JsonNode body = resolve(item.requiredAt("/post/requestBody"));
                events.put(
                        type,
                        schema(body.requiredAt("/content/application~1json/schema"))
                                .field("data"));
            }
        });
        return events;
    }

    /** An operation's query parameters as the fields of an object, without those of paging. */
    private Schema query(String operationId) {
        JsonNode operation = document.required("paths").findParents("operationId").stream()
                .filter(each -> each.required("operationId").asString().equals(operationId))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The description has no operation " + operationId));
        ObjectNode object = JsonMapper.shared().createObjectNode();
        ObjectNode fields = object.putObject("properties");
        ArrayNode required = object.putArray("required");
        operation.path("parameters").valueStream().map(this::resolve).forEach(parameter -> {
            String name = parameter.required("name").asString();
            if (parameter.required("in").asString().equals("query") && !name.matches("cursor|limit")) {
                ObjectNode field = fields.putObject(name);
                field.putArray("allOf").add(parameter.required("schema"));
                parameter.optional("description").ifPresent(text -> field.set("description", text));
                if (parameter.path("required").asBoolean(false)) {
                    required.add(name);
                }
            }
        });
        return schema(object);
    }

    private Schema schema(JsonNode node) {
        return new Schema(this, node);
    }

    /** What the node refers to, or the node itself. */
    JsonNode resolve(JsonNode node) {
        return node.has("$ref")
                ? document.requiredAt(node.required("$ref").asString().substring(1))
                : node;
    }
}
