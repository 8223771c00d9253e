package dev.payonce.gateway.openapi;

import static dev.payonce.gateway.openapi.Schemas.json;

import dev.payonce.gateway.core.api.Operation;
import dev.payonce.gateway.core.api.Produces;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.api.Upload;
import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.RecordField;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal.Kind;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Describes operations. */
record Paths(Javadocs docs, Schemas requests, Schemas answers, Components components) {
    private static final Map<Integer, String> MEANINGS = Map.of(
            200, "The answer.",
            201, "Recorded by this call.",
            202, "Taken, and not finished yet.",
            204, "Done.",
            503, "Not now.");

    ObjectNode describe(Operation operation) {
        Method method = operation.method();
        ObjectNode described = summarised(docs.of(method).text()).put("operationId", method.getName());
        described
                .putArray("tags")
                .add(method.getDeclaringClass().getAnnotation(Tag.class).value());
        ArrayNode security = described.putArray("security");
        operation
                .access()
                .scopes()
                .forEach(scope -> security.addObject().putArray("key").add(Names.of(scope)));
        if (operation.access().scopes().contains(Scope.ADMIN)) {
            described.set(
                    "x-roles",
                    Json.MAPPER.valueToTree(new TreeSet<>(operation.access().adminRoles())));
        }
        Stream.of(method.getParameters())
                .filter(operation::isInPath)
                .forEach(parameter -> described.withArray("parameters").add(inPath(method, parameter)));
        operation.queryParts().forEach(part -> components.asQuery(part, described.withArray("parameters")));
        if (operation.takes(TimeBudget.class)) {
            described.withArray("parameters").add(json("{'$ref':'#/components/parameters/timeout'}"));
        }
        addBody(operation, described);
        ObjectNode responses = described.putObject("responses");
        addAnswers(operation, responses);
        for (Kind kind : refusals(operation)) {
            responses.set(
                    kind == Kind.SHED ? "5XX" : "" + kind.status,
                    json("{'$ref':'#/components/responses/" + Names.of(kind) + "'}"));
        }
        return described;
    }

    /** The first sentence is the summary. */
    static ObjectNode summarised(String text) {
        String[] parts = text.split("\\.(\\s+|$)", 2);
        ObjectNode described = Json.MAPPER.createObjectNode().put("summary", parts[0]);
        return parts.length < 2 || parts[1].isEmpty() ? described : described.put("description", parts[1]);
    }

    private ObjectNode inPath(Method method, Parameter parameter) {
        DescribedAs as = parameter.getAnnotation(DescribedAs.class);
        Class<?> type = as == null ? parameter.getType() : as.value();
        String description = docs.of(method).parameters().get(parameter.getName());
        if (description == null) {
            description = parameter.getType() == MerchantId.class
                    ? "The merchant's id."
                    : shownAs(parameter.getName(), method.getGenericReturnType());
        }
        return json("{'in':'path','required':true}")
                .put("name", Json.nameOf(parameter.getName()))
                .put("description", description)
                .set("schema", requests.of(type));
    }

    /** What the answer says of its own field of this name. */
    private String shownAs(String name, Type answer) {
        if (answer instanceof ParameterizedType wrapper) {
            return shownAs(name, wrapper.getActualTypeArguments()[0]);
        }
        return ((Class<?>) answer).isRecord()
                ? docs.of((Class<?>) answer).parameters().getOrDefault(name, "")
                : "";
    }

    private void addBody(Operation operation, ObjectNode described) {
        List<Class<?>> parts = operation.bodyParts();
        if (operation.takes(Upload.class)) {
            described.set(
                    "requestBody",
                    json(
                            "{'required':true,'content':{'application/octet-stream':{'schema':{'type':'string','format':'binary'}}}}"));
        } else if (!parts.isEmpty()) {
            boolean required = parts.stream()
                    .flatMap(part -> Stream.of(part.getDeclaredFields()))
                    .anyMatch(field -> !Modifier.isStatic(field.getModifiers()) && !RecordField.isOptional(field));
            ObjectNode body = described.putObject("requestBody").put("required", required);
            body.putObject("content").putObject("application/json").set("schema", requests.of(parts.getFirst()));
            parts.stream().skip(1).forEach(part -> components.merge(part, parts.getFirst()));
        }
    }

    private void addAnswers(Operation operation, ObjectNode responses) {
        operation.statuses().forEach(status -> responses.set("" + status, answer(operation, MEANINGS.get(status))));
        if (operation.method().getReturnType() == Created.class) {
            boolean always = !responses.has("200");
            ObjectNode repeat = always
                    ? responses.putObject("200").setAll(answer(operation, "A repeat: the record as it stands now."))
                    : responses.withObject("200");
            repeat.putObject("headers")
                    .set(
                            "Idempotent-Replayed",
                            json("{'description':'Sent with a repeat.','schema':{'const':'true'}}")
                                    .put("required", always));
        }
    }

    private ObjectNode answer(Operation operation, String meaning) {
        ObjectNode response = Json.MAPPER.createObjectNode().put("description", meaning);
        Type type = operation.method().getGenericReturnType();
        if (type instanceof ParameterizedType wrapper && wrapper.getRawType() != Page.class) {
            type = wrapper.getActualTypeArguments()[0];
        }
        if (type != void.class && type != Download.class) {
            response.withObject("content").putObject("application/json").set("schema", answers.of(type));
        }
        Produces files = operation.method().getAnnotation(Produces.class);
        Stream.ofNullable(files)
                .flatMap(each -> Stream.of(each.value()))
                .forEach(media ->
                        response.withObject("content").set(media, json("{'schema':" + schemaOfFile(media) + "}")));
        return response;
    }

    private static String schemaOfFile(String media) {
        if (media.endsWith("json")) {
            return "{'type':'object'}";
        }
        return media.startsWith("text/plain") ? "{'type':'string'}" : "{'type':'string','format':'binary'}";
    }

    private static Set<Kind> refusals(Operation operation) {
        if (operation.isPublic()) {
            return Set.of(Kind.INVALID);
        }
        Set<Kind> kinds = EnumSet.of(Kind.INVALID, Kind.UNAUTHENTICATED, Kind.FORBIDDEN, Kind.SHED);
        if (operation.path().contains("{")) {
            kinds.add(Kind.NOT_FOUND);
        }
        if (!operation.reads()) {
            kinds.add(Kind.TOO_LARGE);
        } else if (!Scope.INSTALLATION.containsAll(operation.access().scopes())) {
            kinds.add(Kind.THROTTLED);
        }
        Stream.ofNullable(operation.method().getAnnotation(Refuses.class))
                .forEach(own -> kinds.addAll(List.of(own.value())));
        return kinds;
    }
}
