package dev.payonce.gateway.infra.schema;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads one JSON value as one Java type, with no coercion. {@code field} is its whole path, such as {@code ious[3].amount}. */
@FunctionalInterface
public interface ValueReader {
    Object read(String field, JsonNode value);

    /** {@code wholeRule} is what a caller is told of a value that is no whole number. */
    static ValueReader of(Type type, String wholeRule) {
        if (type instanceof ParameterizedType collection) {
            ValueReader list = list(of(collection.getActualTypeArguments()[0], wholeRule));
            return collection.getRawType() == Set.class ? (f, v) -> Set.copyOf((List<?>) list.read(f, v)) : list;
        }
        Class<?> raw = (Class<?>) type;
        if (raw == long.class || raw == Long.class) {
            return (f, v) -> checked(f, v, v.isIntegralNumber() && v.canConvertToLong(), wholeRule)
                    .longValue();
        }
        if (raw == int.class || raw == Integer.class) {
            // The field's own range then refuses a number that is too large, and says what the range is.
            return (f, v) -> checked(f, v, v.isIntegralNumber(), wholeRule).canConvertToInt()
                    ? v.intValue()
                    : v.bigIntegerValue().signum() * Integer.MAX_VALUE;
        }
        if (raw == boolean.class || raw == Boolean.class) {
            return (f, v) ->
                    checked(f, v, v.isBoolean(), "must be true or false").booleanValue();
        }
        if (raw == MerchantId.class) {
            return (f, v) -> new MerchantId(
                    (long) of(long.class, "must be a merchant's id").read(f, v));
        }
        if (raw == JsonNode.class) {
            return (_, v) -> v;
        }
        if (raw == ObjectNode.class) {
            return (f, v) -> checked(f, object(f, v), StrictJson.isStorable(v), "must not hold NUL or broken Unicode");
        }
        BiFunction<String, String, Object> text = ofText(raw);
        return text == null
                ? (f, v) -> RecordReader.of(raw).readWhole(object(f, v), f + ".")
                : (f, v) -> text.apply(
                        f, checked(f, v, v.isString(), "must be a string").stringValue());
    }

    /** The JSON value that a query or a path means by this text, for a field of this type. */
    static JsonNode spelled(Class<?> type, String text) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (List.of(long.class, Long.class, int.class, Integer.class, MerchantId.class)
                        .contains(type)
                && !text.isEmpty()
                && text.chars().allMatch(c -> c >= '0' && c <= '9')) {
            return nodes.numberNode(new BigInteger(text));
        }
        if ((type == boolean.class || type == Boolean.class) && text.matches("true|false")) {
            return nodes.booleanNode(text.equals("true"));
        }
        // The plus sign of an offset arrives as a space unless it was encoded.
        return nodes.stringNode(type == Instant.class ? text.replace(' ', '+') : text);
    }

    /** Null for a type that is not written as text. */
    private static @Nullable BiFunction<String, String, Object> ofText(Class<?> type) {
        for (Method method : type.getDeclaredMethods()) {
            if (method.isAnnotationPresent(ReadsText.class)) {
                method.setAccessible(true);
                return (field, text) -> Reflection.make(() -> method.invoke(null, field, text));
            }
        }
        if (type.isEnum()) {
            return (field, text) -> Text.choice(field, text, type.asSubclass(Enum.class));
        }
        return Map.<Class<?>, BiFunction<String, String, Object>>of(
                        String.class, (_, text) -> text,
                        Instant.class, Text::time,
                        LocalDate.class, Text::date,
                        YearMonth.class, Text::month,
                        Currency.class, Text::currency)
                .get(type);
    }

    private static ValueReader list(ValueReader item) {
        return (field, value) -> IntStream.range(
                        0,
                        checked(field, value, value.isArray(), "must be a list").size())
                .mapToObj(i -> item.read(value.get(i).isObject() ? field + "[" + i + "]" : field, value.get(i)))
                .toList();
    }

    private static ObjectNode object(String field, JsonNode value) {
        return (ObjectNode) checked(field, value, value.isObject(), "must be a JSON object");
    }

    private static JsonNode checked(String field, JsonNode value, boolean good, String rule) {
        if (!good) {
            throw Refusal.invalid(field, rule);
        }
        return value;
    }
}
