package dev.payonce.gateway.upgrade;

import static dev.payonce.gateway.upgrade.Caller.text;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds what a later OpenAPI description no longer accepts or answers. */
final class Compatibility {
    private static final List<String> LOWER_BOUNDS =
            List.of("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties");
    private static final List<String> UPPER_BOUNDS =
            List.of("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties");

    private enum Direction {
        REQUEST,
        ANSWER
    }

    private final Set<String> breaks = new TreeSet<>();
    private final JsonNode earlier;
    private final JsonNode later;

    private Compatibility(JsonNode earlier, JsonNode later) {
        this.earlier = earlier;
        this.later = later;
    }

    /** One line for each break. A fault in a named schema is told once, under that name. */
    static Set<String> breaks(JsonNode earlier, JsonNode later) {
        var comparison = new Compatibility(earlier, later);
        earlier.path("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry((method, was) -> comparison.operation(
                        method.toUpperCase(Locale.ROOT) + " " + path,
                        was,
                        later.path("paths").path(path).path(method))));
        earlier.path("webhooks")
                .forEachEntry((type, was) -> comparison.event(
                        "event " + type,
                        was.path("post"),
                        later.path("webhooks").path(type).path("post")));
        return comparison.breaks;
    }

    /** What a reference leads to, with the keywords that stand beside it. */
    static JsonNode resolve(JsonNode document, JsonNode node) {
        if (!node.has("$ref")) {
            return node;
        }
        JsonNode target =
                resolve(document, document.requiredAt(text(node, "$ref").substring(1)));
        return Caller.JSON
                .createObjectNode()
                .setAll((ObjectNode) target)
                .setAll((ObjectNode) node)
                .without("$ref");
    }

    private void operation(String where, JsonNode was, JsonNode is) {
        if (isGone(where, is)) {
            return;
        }
        Set<JsonNode> ways = values(is.path("security"));
        if (!ways.isEmpty() && !(was.path("security").size() > 0 && ways.containsAll(values(was.path("security"))))) {
            breaks.add(where + " needs " + scopes(is) + ", not " + scopes(was));
        }
        Map<String, JsonNode> given = parameters(earlier, was);
        Map<String, JsonNode> taken = parameters(later, is);
        given.forEach((name, parameter) -> {
            JsonNode now = taken.getOrDefault(name, MissingNode.getInstance());
            if (!isGone(where + " " + name, now)) {
                schema(where + " " + name, parameter.path("schema"), now.path("schema"), Direction.REQUEST);
            }
        });
        taken.forEach((name, parameter) ->
                newlyRequired(where + " " + name, given.getOrDefault(name, MissingNode.getInstance()), parameter));
        JsonNode body = resolve(earlier, was.path("requestBody"));
        JsonNode laterBody = resolve(later, is.path("requestBody"));
        newlyRequired(where + " body", body, laterBody);
        content(where + " body", body, laterBody, Direction.REQUEST);
        was.path("responses")
                .forEachEntry((status, response) -> response(
                        where + " " + status,
                        resolve(earlier, response),
                        resolve(later, is.path("responses").path(status))));
    }

    private void response(String where, JsonNode was, JsonNode is) {
        if (!isGone(where, is)) {
            was.path("headers")
                    .propertyNames()
                    .forEach(name ->
                            isGone(where + " " + name, is.path("headers").path(name)));
            content(where, was, is, Direction.ANSWER);
        }
    }

    private void event(String where, JsonNode was, JsonNode is) {
        if (!isGone(where, is)) {
            content(
                    where,
                    resolve(earlier, was.path("requestBody")),
                    resolve(later, is.path("requestBody")),
                    Direction.ANSWER);
        }
    }

    private void content(String where, JsonNode was, JsonNode is, Direction direction) {
        was.path("content").forEachEntry((type, media) -> {
            JsonNode now = is.path("content").path(type);
            if (!isGone(where + " " + type, now)) {
                schema(where, media.path("schema"), now.path("schema"), direction);
            }
        });
    }

    private void schema(String place, JsonNode earlierSchema, JsonNode laterSchema, Direction direction) {
        JsonNode was = resolve(earlier, earlierSchema);
        JsonNode is = resolve(later, laterSchema);
        boolean named = earlierSchema.has("$ref")
                && (was.has("properties") || !constants(was).isEmpty());
        String where = named ? text(earlierSchema, "$ref").replaceFirst(".*/", "") : place;

        Set<JsonNode> listed = constants(is);
        if (!listed.isEmpty()) {
            constants(was).stream()
                    .filter(value -> !listed.contains(value))
                    .forEach(value -> breaks.add(where + " lost " + value));
        }
        if (constants(was).isEmpty() && (was.has("oneOf") || is.has("oneOf"))) {
            alternatives(where, was, is, direction);
        } else if (direction == Direction.REQUEST) {
            stillAccepted(where, was, is);
        } else {
            stillAnswered(where, was, is);
        }
        if (was.has("oneOf") || is.has("oneOf")) {
            return;
        }
        was.path("properties").forEachEntry((name, property) -> {
            JsonNode now = is.path("properties").path(name);
            if (!isGone(where + "." + name, now)) {
                schema(where + "." + name, property, now, direction);
            }
        });
        for (String inner : List.of("items", "additionalProperties")) {
            if (was.path(inner).isObject()) {
                schema(where + "[]", was.get(inner), is.path(inner), direction);
            }
        }
    }

    /** Each earlier alternative must live on in a later one. If none fits, the closest one's breaks are told. */
    private void alternatives(String where, JsonNode was, JsonNode is, Direction direction) {
        for (JsonNode alternative : branches(was)) {
            branches(is).stream()
                    .map(candidate -> {
                        var trial = new Compatibility(earlier, later);
                        trial.schema(where, alternative, candidate, direction);
                        return trial.breaks;
                    })
                    .min(Comparator.comparingInt(Set::size))
                    .ifPresent(breaks::addAll);
        }
        if (direction == Direction.ANSWER && !was.has("oneOf")) {
            breaks.add(where + " may have another type");
        }
    }

    private void stillAccepted(String where, JsonNode was, JsonNode is) {
        if (is.has("type") && !(was.has("type") && values(is.get("type")).containsAll(values(was.get("type"))))) {
            breaks.add(where + " takes fewer types");
        }
        if (constants(was).isEmpty() && !constants(is).isEmpty()) {
            breaks.add(where + " takes only listed values");
        }
        for (String bound : LOWER_BOUNDS) {
            if (is.has(bound)
                    && !(was.has(bound)
                            && is.get(bound).asDouble() <= was.get(bound).asDouble())) {
                breaks.add(where + " has a tighter " + bound);
            }
        }
        for (String bound : UPPER_BOUNDS) {
            if (is.has(bound)
                    && !(was.has(bound)
                            && is.get(bound).asDouble() >= was.get(bound).asDouble())) {
                breaks.add(where + " has a tighter " + bound);
            }
        }
        for (String rule : List.of("pattern", "format", "multipleOf", "uniqueItems")) {
            if (is.has(rule) && !is.get(rule).equals(was.get(rule))) {
                breaks.add(where + " has another " + rule);
            }
        }
        if (was.has("default") && !was.get("default").equals(is.get("default"))) {
            breaks.add(where + " has another default");
        }
        if (is.path("additionalProperties").equals(BooleanNode.FALSE)
                && !BooleanNode.FALSE.equals(was.get("additionalProperties"))) {
            breaks.add(where + " takes only listed fields");
        }
        beyond(is.path("required"), was.path("required"))
                .forEach(name -> breaks.add(where + "." + name + " is now required"));
    }

    private void stillAnswered(String where, JsonNode was, JsonNode is) {
        if (was.has("type") && !(is.has("type") && values(was.get("type")).containsAll(values(is.get("type"))))) {
            breaks.add(where + " may have another type");
        }
        if (was.has("format") && !was.get("format").equals(is.get("format"))) {
            breaks.add(where + " has another format");
        }
        beyond(was.path("required"), is.path("required"))
                .forEach(name -> breaks.add(where + "." + name + " may be absent"));
    }

    private void newlyRequired(String where, JsonNode was, JsonNode is) {
        if (is.path("required").asBoolean(false) && !was.path("required").asBoolean(false)) {
            breaks.add(where + " is now required");
        }
    }

    private boolean isGone(String where, JsonNode node) {
        if (node.isMissingNode()) {
            breaks.add(where + " is gone");
        }
        return node.isMissingNode();
    }

    private static Map<String, JsonNode> parameters(JsonNode document, JsonNode operation) {
        return operation
                .path("parameters")
                .valueStream()
                .map(parameter -> resolve(document, parameter))
                .collect(toMap(parameter -> text(parameter, "in") + " " + text(parameter, "name"), identity()));
    }

    private static List<String> scopes(JsonNode operation) {
        return operation
                .path("security")
                .valueStream()
                .map(way -> way.at("/key/0").asString())
                .sorted()
                .toList();
    }

    /** The values that a schema lists: by {@code enum}, by {@code const}, or as alternatives that are constants. */
    private static Set<JsonNode> constants(JsonNode schema) {
        return branches(schema).stream()
                .flatMap(each -> Stream.concat(each.path("enum").valueStream(), each.optional("const").stream()))
                .collect(toSet());
    }

    private static List<JsonNode> branches(JsonNode schema) {
        return schema.has("oneOf") ? schema.get("oneOf").valueStream().toList() : List.of(schema);
    }

    private static Stream<String> beyond(JsonNode names, JsonNode others) {
        return names.valueStream()
                .filter(name -> !values(others).contains(name))
                .map(JsonNode::asString);
    }

    private static Set<JsonNode> values(JsonNode oneOrMany) {
        return oneOrMany.isValueNode()
                ? Set.of(oneOrMany)
                : oneOrMany.valueStream().collect(toSet());
    }
}
