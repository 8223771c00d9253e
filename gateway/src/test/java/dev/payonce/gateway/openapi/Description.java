package dev.payonce.gateway.openapi;

import static dev.payonce.gateway.openapi.Schemas.json;

import dev.payonce.gateway.core.alert.AlertView;
import dev.payonce.gateway.core.api.Operation;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.webhook.Event;
import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.infra.http.Problem;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.NamedField;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.openapi.Declarations.Constant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the API's OpenAPI description from what the source declares. {@code ./payonce describe} runs this. */
public final class Description {
    public static final Path FILE = Path.of("src/main/resources/openapi.json");

    private final Javadocs docs = new Javadocs();
    private final Schemas requests = new Schemas(true, docs);
    private final Schemas answers = new Schemas(false, docs);
    private final ObjectNode document =
            (ObjectNode) Json.MAPPER.readTree(Path.of("src/test/resources/openapi-frame.json"));
    private final ObjectNode schemas = document.withObject("/components/schemas");
    private final Components components = new Components(requests, answers, schemas);

    private Description() {}

    public static void main(String[] arguments) throws IOException {
        Files.writeString(FILE, text());
    }

    public static String text() {
        return generate().toPrettyString().replace("\" : ", "\": ") + "\n";
    }

    public static ObjectNode generate() {
        var description = new Description();
        description.addOperations();
        description.addEvents();
        description.addProblems();
        description.addFields();
        description.components.finish();
        description.dropUnused();
        return description.document;
    }

    private void addOperations() {
        var paths = new Paths(docs, requests, answers, components);
        var tags = new TreeMap<String, String>();
        for (Operation operation : Declarations.operations()) {
            document.withObject("paths")
                    .withObjectProperty(operation.path())
                    .set(operation.verb().toLowerCase(Locale.ROOT), paths.describe(operation));
            Class<?> api = operation.method().getDeclaringClass();
            tags.putIfAbsent(api.getAnnotation(Tag.class).value(), docs.of(api).text());
        }
        // The frame names the tags that come first.
        document.withArray("tags")
                .forEach(tag -> Optional.ofNullable(tags.remove(tag.get("name").asString()))
                        .ifPresent(text -> ((ObjectNode) tag).put("description", text)));
        tags.forEach((name, text) ->
                document.withArray("tags").addObject().put("name", name).put("description", text));
    }

    private void addEvents() {
        var kinds = new LinkedHashSet<ObjectNode>();
        for (Constant<?> event : Declarations.constants(EventType.class)) {
            String name = ((EventType<?>) event.value()).name();
            ObjectNode payload = answers.of(Event.Payload.class, event.argument());
            ObjectNode post = document.withObject("webhooks").putObject(name).putObject("post");
            post.setAll(Paths.summarised(docs.of(event.field()).text()))
                    .put(
                            "operationId",
                            "on"
                                    + Pattern.compile("(?:^|[._])(.)")
                                            .matcher(name)
                                            .replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT)))
                    .setAll((ObjectNode) document.get("x-webhook").deepCopy())
                    .withObject("/requestBody/content/application~1json")
                    .set("schema", payload);
            components.later(() -> {
                ObjectNode schema = components.resolve(payload);
                schema.withArray("/properties/type/enum").add(name);
                Constraints.addKeywords(schema.withObject("/properties/data"), event.field());
                // Alerts go to the operator's destinations, and are never among a merchant's events.
                if (event.argument() != AlertView.class) {
                    kinds.add(payload);
                }
            });
        }
        document.remove("x-webhook");
        components.later(() -> schemas.findParents("x-any-event").forEach(any -> {
            ArrayNode choices = ((ObjectNode) any).retain("description").putArray("oneOf");
            kinds.forEach(choices::add);
            choices.add(json("{'$ref':'#/components/schemas/PrunedEvent'}"));
        }));
    }

    private void addProblems() {
        var meanings = new TreeMap<String, String>();
        for (Constant<ProblemCode> code : Declarations.constants(ProblemCode.class)) {
            meanings.merge(
                    code.value().code(),
                    code.value().kind().status + ": " + docs.of(code.field()).text(),
                    (a, b) -> a + " " + b);
        }
        ArrayNode codes = schemas.withArray("/ProblemCode/oneOf");
        meanings.forEach((code, meaning) -> codes.addObject().put("const", code).put("description", meaning));
        ObjectNode problem = answers.of(Problem.class);
        document.at("/components/responses")
                .forEach(response -> ((ObjectNode) response)
                        .withObject("/content/application~1problem+json")
                        .set("schema", problem));
    }

    private void addFields() {
        Declarations.additions()
                .forEach(part ->
                        components.merge(part, part.getAnnotation(AddsTo.class).value()));
        for (Constant<NamedField> added : Declarations.constants(NamedField.class)) {
            AddsTo to = added.field().getAnnotation(AddsTo.class);
            if (to != null) {
                DescribedAs as = added.field().getAnnotation(DescribedAs.class);
                ObjectNode owner = answers.of(to.value());
                ObjectNode schema = answers.of(as == null ? added.argument() : as.value());
                components.later(() -> {
                    Constraints.add(schema, added.field());
                    schema.put("description", docs.of(added.field()).text());
                    components
                            .resolve(owner)
                            .withObject("properties")
                            .set(added.value().name(), schema);
                });
            }
        }
    }

    /** Such as the records of queries, whose fields became parameters. */
    private void dropUnused() {
        for (int before = 0; before != schemas.size(); ) {
            before = schemas.size();
            schemas.retain(document.findValuesAsString("$ref").stream()
                    .map(to -> to.replaceFirst(".*/schemas/", ""))
                    .toList());
        }
        var sorted = new TreeMap<String, JsonNode>();
        schemas.forEachEntry(sorted::put);
        schemas.removeAll().setAll(sorted);
    }
}
