package dev.payonce.gateway.infra.schema;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Refusal;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Reads a JSON object as a record, and holds it to the record's constraints. A refusal names the first field at fault. */
public final class RecordReader<R> {
    private static final Validator VALIDATOR = Validation.byDefaultProvider()
            .configure()
            .ignoreXmlConfiguration()
            .messageInterpolator(new ParameterMessageInterpolator())
            .buildValidatorFactory()
            .getValidator();
    private static final Map<Class<?>, RecordReader<?>> READERS = new ConcurrentHashMap<>();

    private final Class<R> type;
    private final List<RecordField> fields;
    private final Set<String> names;
    private final Constructor<?> constructor;

    private RecordReader(Class<R> type) {
        this.type = type;
        fields = Stream.of(type.getRecordComponents())
                .map(component ->
                        RecordField.of((Field) Reflection.make(() -> type.getDeclaredField(component.getName()))))
                .toList();
        names = fields.stream().map(RecordField::name).collect(Collectors.toUnmodifiableSet());
        Class<?>[] types = Stream.of(type.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        constructor = (Constructor<?>) Reflection.make(() -> type.getDeclaredConstructor(types));
        constructor.setAccessible(true);
    }

    @SuppressWarnings("unchecked")
    public static <R> RecordReader<R> of(Class<R> type) {
        return (RecordReader<R>) READERS.computeIfAbsent(type, RecordReader::new);
    }

    public Set<String> names() {
        return names;
    }

    /** Passes over the fields that the record does not name. */
    public R read(ObjectNode object) {
        return read(object, "");
    }

    /** Refuses the fields that the record does not name. */
    public R read(byte[] body) {
        return readWhole(StrictJson.parse(body), "");
    }

    /** Reads the parameters of a query, each of which is one short line. */
    public R read(Map<String, String> parameters) {
        ObjectNode object = Json.MAPPER.createObjectNode();
        for (RecordField field : fields) {
            String text = parameters.get(field.name());
            if (text != null) {
                object.set(
                        field.name(),
                        ValueReader.spelled(field.declared().getType(), Text.line(field.name(), text, 128)));
            }
        }
        return read(object, "");
    }

    public static void refuseOthers(ObjectNode object, Set<String> known, String prefix) {
        for (String name : object.propertyNames()) {
            if (!known.contains(name)) {
                throw Refusal.invalid(prefix + name, "is not a field of this request");
            }
        }
    }

    R readWhole(ObjectNode object, String prefix) {
        refuseOthers(object, names, prefix);
        return read(object, prefix);
    }

    private R read(ObjectNode object, String prefix) {
        @Nullable Object[] values = new Object[fields.size()];
        Arrays.setAll(values, i -> fields.get(i).read(object, prefix));
        R record = type.cast(Reflection.make(() -> constructor.newInstance(values)));
        // Nothing that was left out can break a constraint.
        Set<ConstraintViolation<R>> violations = object.isEmpty() ? Set.of() : VALIDATOR.validate(record);
        for (RecordField field : violations.isEmpty() ? List.<RecordField>of() : fields) {
            for (ConstraintViolation<R> violation : violations) {
                if (violation
                        .getPropertyPath()
                        .iterator()
                        .next()
                        .getName()
                        .equals(field.declared().getName())) {
                    throw Refusal.invalid(prefix + field.name(), violation.getMessage());
                }
            }
        }
        return record;
    }
}
