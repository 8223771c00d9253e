package dev.payonce.generator;

import static java.util.Objects.requireNonNull;
import static javax.lang.model.element.Modifier.ABSTRACT;
import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.SEALED;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.payonce.generator.DataType.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The Java source of records, builders, enums and events. */
final class Sources {
    private static final ClassName EVENT = Names.client("Event");

    /** The hand-written superclasses of builders with the fields that they set. The first that fits is used. */
    private static final List<Superclass> SUPERCLASSES = List.of(
            new Superclass("RuleChange.Revertible", List.of("reason", "alert", "if_version", "revert_at")),
            new Superclass("RuleChange", List.of("reason", "alert", "if_version")),
            new Superclass("Fields", List.of()));

    private record Superclass(String name, List<String> fields) {}

    private final Types types;

    Sources(List<DataType> table) {
        types = new Types(table);
    }

    /** The top-level types, with the others inside them. */
    List<TypeSpec> all(Map<String, Schema> events) {
        Map<ClassName, TypeSpec.Builder> sources = new LinkedHashMap<>();
        sources.put(EVENT, events(events));
        // The list grows while it is read.
        for (int i = 0; i < types.all.size(); i++) {
            DataType type = types.all.get(i);
            if (type.kind() != Kind.ENUM) {
                sources.put(type.name(), finish(type, type.kind() == Kind.RECORD ? record(type) : builder(type)));
            }
        }
        // Only now is it known which enums are in answers.
        types.all.stream()
                .filter(type -> type.kind() == Kind.ENUM)
                .forEach(type -> sources.put(type.name(), finish(type, enumeration(type))));

        sources.forEach((name, source) -> {
            if (name.enclosingClassName() != null) {
                requireNonNull(
                                sources.get(name.enclosingClassName()),
                                () -> "The table lacks the outer type of " + name)
                        .addType(source.addModifiers(STATIC).build());
            }
        });
        sources.keySet().removeIf(name -> name.enclosingClassName() != null);
        return sources.values().stream().map(TypeSpec.Builder::build).toList();
    }

    private static TypeSpec.Builder finish(DataType type, TypeSpec.Builder source) {
        Conveniences.addTo(source, type.name());
        String javadoc = type.javadoc().isEmpty() ? Names.javadoc(type.schema().text()) : type.javadoc();
        return source.addModifiers(PUBLIC).addJavadoc("$L", javadoc);
    }

    private TypeSpec.Builder record(DataType type) {
        List<ParameterSpec> components =
                type.members().stream().map(field -> parameter(type, field)).toList();
        TypeSpec.Builder source = TypeSpec.recordBuilder(type.name())
                .recordConstructor(MethodSpec.constructorBuilder()
                        .addParameters(components)
                        .build());
        int count = 0;
        for (List<String> release : type.releases()) {
            count += release.size();
            if (count < components.size()) {
                source.addMethod(olderConstructor(components, count));
            }
        }
        return source;
    }

    private static MethodSpec olderConstructor(List<ParameterSpec> components, int count) {
        List<String> arguments = new ArrayList<>();
        components.subList(0, count).forEach(older -> arguments.add(older.name()));
        components.subList(count, components.size()).forEach(newer -> arguments.add(nothing(newer.type())));
        return MethodSpec.constructorBuilder()
                .addJavadoc("As in an earlier release. Newer fields are null, zero, false or empty.\n")
                .addModifiers(PUBLIC)
                .addParameters(components.subList(0, count))
                .addStatement("this($L)", String.join(", ", arguments))
                .build();
    }

    private static String nothing(TypeName type) {
        if (type.isPrimitive()) {
            return type.equals(TypeName.BOOLEAN) ? "false" : "0";
        }
        return type instanceof ParameterizedTypeName collection && !type.isAnnotated()
                ? collection.rawType().simpleName() + ".of()"
                : "null";
    }

    private TypeSpec.Builder builder(DataType type) {
        Superclass superclass = SUPERCLASSES.stream()
                .filter(each -> type.members().containsAll(each.fields()))
                .findFirst()
                .orElseThrow();
        TypeSpec.Builder source = TypeSpec.classBuilder(type.name())
                .addModifiers(FINAL)
                .superclass(Conveniences.superclassOf(type.name())
                        .orElse(ParameterizedTypeName.get(Names.client(superclass.name()), type.name())));
        MethodSpec.Builder constructor = MethodSpec.constructorBuilder().addModifiers(PUBLIC);
        for (String field : type.members()) {
            ParameterSpec value = parameter(type, field);
            if (type.released().contains(field) || type.schema().requires(field)) {
                constructor.addParameter(value).addStatement("set($S, $N)", field, value);
            } else if (!superclass.fields().contains(field)) {
                source.addMethod(MethodSpec.methodBuilder(value.name())
                        .addJavadoc(value.javadoc())
                        .addModifiers(PUBLIC)
                        .returns(type.name())
                        .addParameter(value.type(), value.name())
                        .addStatement("return set($S, $N)", field, value)
                        .build());
            }
        }
        return source.addMethod(constructor.build());
    }

    private ParameterSpec parameter(DataType owner, String field) {
        return ParameterSpec.builder(types.ofField(owner, field), Names.member(field))
                .addJavadoc(Names.javadoc(owner.schema().field(field).text()).replace("$", "$$"))
                .build();
    }

    private TypeSpec.Builder enumeration(DataType type) {
        TypeSpec.Builder source = TypeSpec.enumBuilder(type.name());
        type.members().forEach(value -> source.addEnumConstant(value.toUpperCase(Locale.ROOT)));
        return types.isInAnswers(type) ? source.addEnumConstant("UNRECOGNISED") : source;
    }

    private TypeSpec.Builder events(Map<String, Schema> events) {
        TypeSpec.Builder source = TypeSpec.interfaceBuilder(EVENT)
                .addJavadoc("Something that has happened, with its subject as it stood then."
                        + " Events can repeat, and come in any order.\n")
                .addModifiers(PUBLIC, SEALED)
                .addMethod(accessor(Types.STRING, "id", "The same on every repeat."))
                .addMethod(accessor(Types.INSTANT, "timestamp", "When it happened."));
        events.forEach((type, data) -> {
            var event = new DataType(Kind.RECORD, EVENT.nestedClass(Names.type(type)), data);
            source.addType(event(
                    event.name(),
                    "The event {@code " + type + "}.",
                    ParameterSpec.builder(types.of(event, "data", data), "data").build()));
        });
        return source.addType(event(
                EVENT.nestedClass("Unrecognised"),
                "A type that is newer than this client. Answer 2xx, or it is sent again.",
                ParameterSpec.builder(Types.STRING, "type").build(),
                ParameterSpec.builder(Types.JSON_OBJECT, "data").build()));
    }

    private static TypeSpec event(ClassName name, String javadoc, ParameterSpec... rest) {
        return TypeSpec.recordBuilder(name)
                .addJavadoc("$L\n", javadoc)
                .addModifiers(PUBLIC, STATIC)
                .addSuperinterface(EVENT)
                .recordConstructor(MethodSpec.constructorBuilder()
                        .addParameter(Types.STRING, "id")
                        .addParameter(Types.INSTANT, "timestamp")
                        .addParameters(List.of(rest))
                        .build())
                .build();
    }

    private static MethodSpec accessor(TypeName type, String name, String javadoc) {
        return MethodSpec.methodBuilder(name)
                .addJavadoc("$L\n", javadoc)
                .addModifiers(PUBLIC, ABSTRACT)
                .returns(type)
                .build();
    }
}
