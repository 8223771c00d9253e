package dev.payonce.generator;

import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A JSON schema. It reads the same whether it is written in place, referred to, or wrapped to allow null. */
record Schema(Description description, JsonNode node) {
    /** The JSON type, or its format if it has one that is a date. Empty if the value can be anything. */
    String type() {
        String format = first("format").map(JsonNode::asString).orElse("");
        return format.startsWith("date")
                ? format
                : strings("type")
                        .filter(type -> !type.equals("null"))
                        .findFirst()
                        .orElse("");
    }

    boolean allowsNull() {
        return strings("type").anyMatch("null"::equals)
                || layers().flatMap(Schema::alternatives).anyMatch(Schema::isNull);
    }

    /** Whether an extension such as {@code x-secret} is true. */
    boolean is(String extension) {
        return first(extension).map(JsonNode::asBoolean).orElse(false);
    }

    String text() {
        return first("description").map(JsonNode::asString).orElse("");
    }

    /** Empty unless it is a choice of strings. */
    List<String> values() {
        return strings("enum").toList();
    }

    SortedSet<String> fieldNames() {
        return all("properties")
                .flatMap(fields -> fields.propertyNames().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    Schema field(String name) {
        return all("properties")
                .flatMap(fields -> fields.optional(name).stream())
                .map(field -> new Schema(description, field))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No field " + name + " among " + fieldNames()));
    }

    boolean requires(String field) {
        return strings("required").anyMatch(field::equals);
    }

    /** An array's items, or else this. */
    Schema element() {
        return child("items").orElse(this);
    }

    Optional<Schema> child(String keyword) {
        return first(keyword).filter(JsonNode::isObject).map(child -> new Schema(description, child));
    }

    private Optional<JsonNode> first(String keyword) {
        return all(keyword).findFirst();
    }

    private Stream<String> strings(String keyword) {
        return all(keyword)
                .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
                .filter(JsonNode::isString)
                .map(JsonNode::asString);
    }

    private Stream<JsonNode> all(String keyword) {
        return layers().flatMap(layer -> layer.optional(keyword).stream());
    }

    /** This node, and then each node that also describes the value. */
    private Stream<JsonNode> layers() {
        List<JsonNode> choices =
                alternatives(node).filter(choice -> !isNull(choice)).toList();
        Stream<JsonNode> inner = node.has("$ref")
                ? Stream.of(description.resolve(node))
                : choices.size() == 1 ? choices.stream() : node.path("allOf").valueStream();
        return Stream.concat(Stream.of(node), inner.flatMap(each -> new Schema(description, each).layers()));
    }

    private static Stream<JsonNode> alternatives(JsonNode node) {
        return node.path(node.has("oneOf") ? "oneOf" : "anyOf").valueStream();
    }

    private static boolean isNull(JsonNode node) {
        return node.path("type").asString("").equals("null");
    }
}
