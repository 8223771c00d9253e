package dev.payonce.gateway.infra.schema;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Refusal;
import java.lang.reflect.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One component of a request's record. It is optional if it is nullable, has a {@link Default}, or is a plain flag. */
public record RecordField(
        String name,
        Field declared,
        ValueReader reader,
        boolean optional,
        @Nullable Object ifAbsent) {
    static RecordField of(Field field) {
        Amount amount = field.getAnnotation(Amount.class);
        ValueReader typed =
                ValueReader.of(field.getGenericType(), amount == null ? "must be a whole number" : amount.message());
        Values values = field.getAnnotation(Values.class);
        ValueReader reader = values == null
                ? typed
                : (name, value) -> {
                    Text.indexIn(List.of(values.value()), name, value.isString() ? value.stringValue() : "");
                    return typed.read(name, value);
                };
        Default given = field.getAnnotation(Default.class);
        Object ifAbsent = null;
        if (!isNullable(field)) {
            ifAbsent = given == null
                    ? false
                    : reader.read(nameOf(field), ValueReader.spelled(field.getType(), given.value()));
        }
        return new RecordField(nameOf(field), field, reader, isOptional(field), ifAbsent);
    }

    public static String nameOf(Field field) {
        JsonProperty named = field.getAnnotation(JsonProperty.class);
        return named == null ? Json.nameOf(field.getName()) : named.value();
    }

    public static boolean isNullable(Field field) {
        return field.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    public static boolean isOptional(Field field) {
        return isNullable(field) || field.isAnnotationPresent(Default.class) || field.getType() == boolean.class;
    }

    /** A null is the same as an absent field. */
    @Nullable
    Object read(ObjectNode object, String prefix) {
        JsonNode value = object.get(name);
        if (value != null && !value.isNull()) {
            return reader.read(prefix.isEmpty() ? name : prefix + name, value);
        }
        if (!optional) {
            throw Refusal.invalid(prefix + name, "is required");
        }
        return ifAbsent;
    }
}
