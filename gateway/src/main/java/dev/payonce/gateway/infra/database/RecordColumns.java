package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a record from the columns that are named like its components. {@link Row#as} states the rules. */
final class RecordColumns {
    private interface Column {
        @Nullable
        Object read(Row row, String name) throws SQLException;
    }

    private record Component(String name, boolean nullable, Column column) {
        static Component of(RecordComponent component) {
            return new Component(
                    Json.nameOf(component.getName()),
                    component.getAnnotatedType().isAnnotationPresent(Nullable.class),
                    columnOf(component.getType()));
        }

        @Nullable
        Object read(Row row) throws SQLException {
            return nullable && row.textOrNull(name) == null ? null : column.read(row, name);
        }
    }

    private static final Map<Class<?>, Column> BY_TYPE = Map.ofEntries(
            Map.entry(String.class, Row::text),
            Map.entry(long.class, Row::number),
            Map.entry(Long.class, Row::number),
            Map.entry(int.class, (row, name) -> (int) row.number(name)),
            Map.entry(boolean.class, Row::flag),
            Map.entry(Instant.class, Row::time),
            Map.entry(LocalDate.class, Row::date),
            Map.entry(YearMonth.class, (row, name) -> YearMonth.parse(row.text(name))),
            Map.entry(BigDecimal.class, (row, name) -> new BigDecimal(row.text(name))),
            Map.entry(Currency.class, (row, name) -> Currency.getInstance(row.text(name))),
            Map.entry(Money.class, Row::money),
            Map.entry(MerchantId.class, (row, _) -> row.merchant()));

    static final ClassValue<RecordColumns> OF = new ClassValue<>() {
        @Override
        protected RecordColumns computeValue(Class<?> type) {
            return new RecordColumns(type);
        }
    };

    private final List<Component> components;
    private final Constructor<?> constructor;

    private RecordColumns(Class<?> type) {
        List<RecordComponent> declared = List.of(type.getRecordComponents());
        components = declared.stream().map(Component::of).toList();
        try {
            constructor = type.getDeclaredConstructor(
                    declared.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(e);
        }
        constructor.setAccessible(true);
    }

    private static Column columnOf(Class<?> type) {
        if (BY_TYPE.containsKey(type)) {
            return BY_TYPE.get(type);
        }
        if (type.isEnum()) {
            return (row, name) -> constant(type, row.text(name));
        }
        if (type.isRecord()) {
            return (row, _) -> OF.get(type).read(row, Map.of());
        }
        return (_, name) -> {
            throw new IllegalArgumentException("The value of " + name + " must be given: no column is a " + type);
        };
    }

    private boolean hasComponent(String name) {
        return components.stream().anyMatch(component -> component.name().equals(name));
    }

    private static Object constant(Class<?> type, String name) {
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> Names.of((Enum<?>) constant).equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(type + " has no constant " + name));
    }

    Object read(Row row, Map<String, @Nullable Object> given) throws SQLException {
        if (!given.keySet().stream().allMatch(this::hasComponent)) {
            throw new IllegalArgumentException(constructor.getName() + " lacks one of " + given.keySet());
        }
        @Nullable Object[] values = new @Nullable Object[components.size()];
        for (int i = 0; i < values.length; i++) {
            Component component = components.get(i);
            values[i] = given.containsKey(component.name()) ? given.get(component.name()) : component.read(row);
        }
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof RuntimeException refused ? refused : new IllegalStateException(e);
        }
    }
}
