package dev.payonce.gateway.upgrade;

import static dev.payonce.gateway.upgrade.Caller.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.dialect.Dialects;
import dev.payonce.gateway.upgrade.Caller.Answer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The release's OpenAPI description, as a program that was written to it reads answers: it ignores new fields. */
final class Contract {
    private static final String LOCATION = "urn:payonce:released";
    private static final String JSON_SCHEMA = "/content/application~1json/schema";

    private final Map<String, Schema> schemas = new HashMap<>();
    private final Set<String> succeeded = new HashSet<>();
    private final JsonNode document;
    private final List<Operation> operations;
    private final SchemaRegistry registry;

    record Operation(String method, String template, Pattern paths, JsonNode description) {
        String name() {
            return method + " " + template;
        }
    }

    Contract(JsonNode document) {
        this.document = document;
        var found = new ArrayList<Operation>();
        document.required("paths")
                .forEachEntry((template, methods) ->
                        methods.forEachEntry((method, description) -> found.add(new Operation(
                                method.toUpperCase(Locale.ROOT),
                                template,
                                Pattern.compile(template.replaceAll("\\{\\w+}", "[^/]+")),
                                description))));
        operations = List.copyOf(found);
        // Once objects are open, a value can fit several alternatives.
        String lenient = document.toString()
                .replace("\"additionalProperties\":false", "\"additionalProperties\":true")
                .replace("\"oneOf\":", "\"anyOf\":");
        registry = SchemaRegistry.withDefaultDialect(
                Dialects.getOpenApi31(),
                builder -> builder.schemas(Map.of(LOCATION, lenient))
                        .schemaRegistryConfig(SchemaRegistryConfig.builder()
                                .formatAssertionsEnabled(true)
                                .build()));
    }

    JsonNode document() {
        return document;
    }

    List<Operation> operations() {
        return operations;
    }

    Optional<Operation> find(String method, String path) {
        return operations.stream()
                .filter(each -> each.method().equals(method)
                        && each.paths().matcher(path).matches())
                .findFirst();
    }

    /** Fails unless the answer is one that the release described. Pages are not described, and pass. */
    void check(String method, String path, byte[] request, Answer answer) {
        find(method, path).ifPresent(operation -> {
            JsonNode responses = operation.description().required("responses");
            String status = responses.has("" + answer.status()) ? "" + answer.status() : answer.status() / 100 + "XX";
            assertThat(responses.propertyNames()).as("%s", answer).contains(status);
            JsonNode content =
                    Compatibility.resolve(document, responses.get(status)).path("content");
            String type = answer.headers().firstValue("Content-Type").orElse("").replaceFirst(";.*", "");
            if (!content.isMissingNode()) {
                assertThat(content.propertyNames()).as(answer.request()).contains(type);
            }
            if (type.endsWith("json")) {
                validate(content.path(type).path("schema"), answer.body(), answer.request());
            }
            if (answer.status() / 100 == 2) {
                JsonNode taken = operation.description().at("/requestBody" + JSON_SCHEMA);
                if (request.length > 0 && taken.has("$ref")) {
                    validate(taken, Caller.JSON.readTree(request), "the test's own " + answer.request());
                }
                succeeded.add(operation.name());
            }
        });
    }

    void checkEvent(JsonNode event) {
        JsonNode described = document.required("webhooks").path(text(event, "type"));
        validate(described.at("/post/requestBody" + JSON_SCHEMA), event, "an event");
    }

    private void validate(JsonNode reference, JsonNode value, String what) {
        if (reference.has("$ref")) {
            Schema schema = schemas.computeIfAbsent(
                    text(reference, "$ref"), pointer -> registry.getSchema(SchemaLocation.of(LOCATION + pointer)));
            assertThat(schema.validate(value)).as("%s: %s", what, value).isEmpty();
        }
    }

    /** The operations that have not succeeded since the last call of this. */
    List<String> takeUntried() {
        List<String> untried = operations.stream()
                .map(Operation::name)
                .filter(name -> !succeeded.contains(name))
                .toList();
        succeeded.clear();
        return untried;
    }
}
