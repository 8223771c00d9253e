package dev.payonce.client;

import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.deser.DeserializationProblemHandler;
import tools.jackson.databind.json.JsonMapper;

/** JSON as the gateway speaks it. A field or an enum's value that is newer than this client is no error. */
final class Json {
    static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .addHandler(new NewerValues())
            .build();

    private Json() {}

    /** Throws {@link tools.jackson.core.JacksonException} unless the body has each field that the record requires. */
    static JsonNode whole(byte[] body, Class<?> record) {
        JsonNode json = MAPPER.readTree(body);
        for (RecordComponent field : record.getRecordComponents()) {
            if (!field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                json.required(nameOf(field));
            }
        }
        return json;
    }

    static String nameOf(RecordComponent field) {
        return field.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
    }

    /** A field's value as the API spells it. */
    static Object plain(Object value) {
        if (value instanceof Fields<?> nested) {
            return plainFields(nested.values());
        }
        if (value instanceof List<?> items) {
            return items.stream().map(Json::plain).toList();
        }
        return value instanceof Enum<?> constant ? constant.name().toLowerCase(Locale.ROOT) : value;
    }

    static Map<String, Object> plainFields(Map<String, ?> fields) {
        Map<String, Object> plain = new LinkedHashMap<>();
        fields.forEach((name, value) -> plain.put(name, plain(value)));
        return plain;
    }

    private static final class NewerValues extends DeserializationProblemHandler {
        @Override
        public Object handleWeirdStringValue(DeserializationContext context, Class<?> type, String value, String why) {
            return type.isEnum() ? MAPPER.convertValue("unrecognised", type) : NOT_HANDLED;
        }
    }
}
