package dev.payonce.gateway.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.dialect.Dialects;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Http.Answer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds real traffic to {@code openapi.json}. {@link Http} and {@link Receiver} do so without the test asking. */
public final class OpenApi {
    public static final JsonNode DOCUMENT = Json.MAPPER.readTree(OpenApi.class.getResourceAsStream("/openapi.json"));

    /** Every described operation under {@code /v1}. */
    public static final List<Operation> OPERATIONS = DOCUMENT.required("paths")
            .propertyStream()
            .filter(path -> path.getKey().startsWith("/v1/"))
            .flatMap(path -> path.getValue()
                    .propertyStream()
                    .map(each -> new Operation(each.getKey().toUpperCase(Locale.ROOT), path.getKey(), each.getValue())))
            .toList();

    private static final String LOCATION = "urn:payonce:openapi";
    private static final String PARAMETER = "\\{\\w+}";
    private static final Map<String, Schema> SCHEMAS = new ConcurrentHashMap<>();
    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(
            Dialects.getOpenApi31(),
            registry -> registry.schemas(Map.of(LOCATION, DOCUMENT.toString()))
                    .schemaRegistryConfig(SchemaRegistryConfig.builder()
                            .formatAssertionsEnabled(true)
                            .build()));

    public record Operation(String method, String template, JsonNode description) {
        /** The path, with this value for each of its parameters. */
        public String path(String value) {
            return template.replaceAll(PARAMETER, value);
        }

        /** A key needs any one of these. */
        public List<String> scopes() {
            return description
                    .required("security")
                    .valueStream()
                    .map(way -> way.at("/key/0").asString())
                    .toList();
        }

        @Override
        public String toString() {
            return method + " " + template;
        }
    }

    private OpenApi() {}

    /** Fails unless the answer is a described one, and a request that was taken is a described one too. */
    public static void checkExchange(String method, String path, byte[] request, Answer answer) {
        String what = method + " " + path + " answered " + answer.status() + " " + answer.text();
        Operation operation = OPERATIONS.stream()
                .filter(each -> each.method().equals(method) && path.matches(each.path("[^/]+")))
                .findFirst()
                .orElse(null);
        if (operation == null) {
            assertThat(answer.status()).as("not in openapi.json, yet %s", what).isIn(400, 404);
            checkAnswer(DOCUMENT.at("/components/responses/not_found"), answer, what);
            return;
        }
        JsonNode responses = operation.description().required("responses");
        String status = responses.has("" + answer.status()) ? "" + answer.status() : answer.status() / 100 + "XX";
        assertThat(responses.propertyNames()).as(what).contains(status);
        checkAnswer(resolve(responses.get(status)), answer, what);

        JsonNode taken = operation.description().at("/requestBody/content/application~1json/schema");
        if (answer.status() / 100 == 2 && request.length > 0 && !taken.isMissingNode()) {
            var fields = (ObjectNode) Json.MAPPER.readTree(request);
            check(taken, fields.removeNulls(), operation + " took " + new String(request, UTF_8));
        }
    }

    public static void checkEvent(String body) {
        JsonNode event = Json.MAPPER.readTree(body);
        JsonNode webhooks = DOCUMENT.required("webhooks");
        String type = event.path("type").asString();
        assertThat(webhooks.propertyNames()).as(body).contains(type);
        check(webhooks.get(type).at("/post/requestBody/content/application~1json/schema"), event, body);
    }

    private static void checkAnswer(JsonNode response, Answer answer, String what) {
        response.path("headers").forEachEntry((name, header) -> {
            if (resolve(header).path("required").asBoolean(false)) {
                assertThat(answer.headers().firstValue(name))
                        .as("%s of %s", name, what)
                        .isPresent();
            }
        });
        if (!response.has("content")) {
            assertThat(answer.text()).as(what).isEmpty();
            return;
        }
        String type = answer.headers().firstValue("Content-Type").orElse("").replaceFirst(";.*", "");
        assertThat(response.get("content").propertyNames()).as(what).contains(type);
        if (type.endsWith("json")) {
            check(response.get("content").get(type).required("schema"), answer.json(), what);
        }
    }

    /** A body's schema must be a reference to one of the components. */
    private static void check(JsonNode reference, JsonNode value, String what) {
        Schema schema = SCHEMAS.computeIfAbsent(
                reference.required("$ref").asString(),
                pointer -> REGISTRY.getSchema(SchemaLocation.of(LOCATION + pointer)));
        assertThat(schema.validate(value)).as("against openapi.json: %s", what).isEmpty();
    }

    private static JsonNode resolve(JsonNode node) {
        return node.has("$ref")
                ? DOCUMENT.requiredAt(node.get("$ref").asString().substring(1))
                : node;
    }
}
