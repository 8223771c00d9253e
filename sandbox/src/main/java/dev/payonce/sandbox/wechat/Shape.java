package dev.payonce.sandbox.wechat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The form that a JSON value must have. An object may hold no undefined field and no null. */
@FunctionalInterface
interface Shape {
    record Field(String name, Shape shape, boolean required) {}

    /** For parts that the sandbox takes without reading. */
    Shape ANYTHING = (_, _) -> {};

    Shape FEN = that(
            value -> value.isIntegralNumber() && value.canConvertToLong() && value.asLong() >= 1,
            "a whole number of fen, at least 1");

    /** Throws a {@link Rejection} naming the first field that is wrong. */
    void check(String path, JsonNode value);

    static Shape that(Predicate<JsonNode> test, String expected) {
        return (path, value) -> {
            if (!test.test(value)) {
                throw WechatError.PARAM_ERROR.because(path + " must be " + expected);
            }
        };
    }

    static Shape text(Predicate<String> test, String expected) {
        return that(value -> value.isString() && test.test(value.asString()), expected);
    }

    static Shape text(int maxLength) {
        return text(
                text -> !text.isEmpty() && text.codePointCount(0, text.length()) <= maxLength,
                "text of 1 to " + maxLength + " characters");
    }

    static Shape matching(String regex) {
        return text(Pattern.compile(regex).asMatchPredicate(), "text matching " + regex);
    }

    static Shape list(Shape element) {
        Shape anArray = that(JsonNode::isArray, "an array");
        return (path, array) -> {
            anArray.check(path, array);
            for (int i = 0; i < array.size(); i++) {
                element.check(path + "/" + i, array.get(i));
            }
        };
    }

    static Field required(String name, Shape shape) {
        return new Field(name, shape, true);
    }

    static Field optional(String name, Shape shape) {
        return new Field(name, shape, false);
    }

    static Shape object(Field... fields) {
        return object(List.of(), fields);
    }

    static Shape object(List<Field> shared, Field... own) {
        Map<String, Field> fields = new LinkedHashMap<>();
        Stream.concat(shared.stream(), Stream.of(own)).forEach(field -> fields.put(field.name(), field));
        Shape anObject = that(JsonNode::isObject, "an object");
        return (path, object) -> {
            anObject.check(path, object);
            object.forEachEntry((name, value) -> {
                Field field = fields.get(name);
                if (field == null || value.isNull()) {
                    throw WechatError.PARAM_ERROR.because(
                            path + "/" + name + (field == null ? " is not defined" : " must not be null"));
                }
                field.shape().check(path + "/" + name, value);
            });
            for (Field field : fields.values()) {
                if (field.required() && !object.has(field.name())) {
                    throw WechatError.PARAM_ERROR.because(path + "/" + field.name() + " is required");
                }
            }
        };
    }
}
