package dev.payonce.generator;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.WildcardTypeName;
import dev.payonce.generator.DataType.Kind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Chooses each field's Java type. An object that no known type fits gets a new one, which joins {@link #all}. */
final class Types {
    static final TypeName STRING = ClassName.get(String.class);
    static final TypeName INSTANT = ClassName.get(Instant.class);
    static final TypeName JSON_OBJECT = ParameterizedTypeName.get(Map.class, String.class, Object.class);
    private static final TypeName ANY_JSON = ClassName.get(JsonNode.class);
    private static final Map<String, TypeName> CHOICES = Map.of(
            "String", STRING, "YearMonth", ClassName.get(YearMonth.class), "Map", JSON_OBJECT, "JsonNode", ANY_JSON);

    final List<DataType> all;
    private final Set<ClassName> inAnswers = new HashSet<>();

    Types(List<DataType> table) {
        all = new ArrayList<>(table);
    }

    /** Whether a record has asked for this enum so far. */
    boolean isInAnswers(DataType type) {
        return inAnswers.contains(type.name());
    }

    /** A builder takes no null, since its caller leaves the field out. */
    TypeName ofField(DataType owner, String field) {
        Schema schema = owner.schema().field(field);
        TypeName type = of(owner, field, schema);
        boolean mayBeNull = schema.allowsNull() || !owner.schema().requires(field);
        return owner.kind() == Kind.RECORD && mayBeNull ? nullable(type) : type;
    }

    TypeName of(DataType owner, String field, Schema schema) {
        if (schema.type().equals("array")) {
            TypeName item = of(owner, field, schema.element()).box();
            return ParameterizedTypeName.get(
                    ClassName.get(List.class), schema.element().allowsNull() ? nullable(item) : item);
        }
        String chosen = owner.chosenTypes().get(field);
        if (chosen != null) {
            return Optional.ofNullable(CHOICES.get(chosen))
                    .or(() -> named(owner, chosen).map(type -> use(owner, type)))
                    .orElseThrow(() -> new IllegalArgumentException("The table has no type " + chosen));
        }
        if (!schema.fieldNames().isEmpty()) {
            return object(owner, field, schema);
        }
        if (!schema.values().isEmpty()) {
            return named(owner, Names.type(field))
                    .filter(type -> type.kind() == Kind.ENUM && type.members().containsAll(schema.values()))
                    .map(type -> use(owner, type))
                    .orElse(STRING);
        }
        if (schema.is("x-decimal")) {
            return ClassName.get(BigDecimal.class);
        }
        return switch (schema.type()) {
            case "string" -> schema.is("x-secret") && owner.kind() == Kind.RECORD ? Names.client("Secret") : STRING;
            case "integer" -> TypeName.LONG;
            case "number" -> ClassName.get(BigDecimal.class);
            case "boolean" -> TypeName.BOOLEAN;
            case "date" -> ClassName.get(LocalDate.class);
            case "date-time" -> INSTANT;
            case "object" ->
                ParameterizedTypeName.get(ClassName.get(Map.class), STRING, mapValue(owner, field, schema));
            default -> ANY_JSON;
        };
    }

    private TypeName mapValue(DataType owner, String field, Schema map) {
        TypeName anything = ClassName.get(Object.class);
        return map.child("additionalProperties")
                .filter(value -> !value.type().isEmpty())
                .map(value -> of(owner, field, value).box())
                .orElse(owner.kind() == Kind.BUILDER ? WildcardTypeName.subtypeOf(anything) : anything);
    }

    /** A new type is named for its place: {@code Payment.Split} for a payment's, {@code Payment.RequestSplit} for its request's. */
    private TypeName object(DataType owner, String field, Schema schema) {
        for (DataType known : all) {
            if (known.kind() == owner.kind() && known.schema().fieldNames().equals(schema.fieldNames())) {
                return known.name();
            }
        }
        ClassName outer = owner.name().topLevelClassName();
        String prefix = outer.equals(owner.name()) ? "" : owner.name().simpleName();
        var added = new DataType(owner.kind(), outer.nestedClass(prefix + Names.type(field)), schema);
        all.add(added);
        return added.name();
    }

    /** As in Java, a nested type of the owner's file comes before one of the package. */
    private Optional<DataType> named(DataType owner, String simpleName) {
        return find(owner.name().topLevelClassName().nestedClass(simpleName)).or(() -> find(Names.client(simpleName)));
    }

    private Optional<DataType> find(ClassName name) {
        return all.stream().filter(type -> type.name().equals(name)).findFirst();
    }

    private TypeName use(DataType owner, DataType type) {
        if (owner.kind() == Kind.RECORD) {
            inAnswers.add(type.name());
        }
        return type.name();
    }

    private static TypeName nullable(TypeName type) {
        return type.box().annotated(AnnotationSpec.builder(Nullable.class).build());
    }
}
