package dev.payonce.gateway.openapi;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.payonce.gateway.core.api.Operation;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.schema.Reflection;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Finds what the gateway's classes declare: operations, events, problem codes, and fields added to others' records. */
final class Declarations {
    record Constant<T>(Field field, T value) {
        Type argument() {
            return ((ParameterizedType) field.getGenericType()).getActualTypeArguments()[0];
        }
    }

    private static final List<Class<?>> CLASSES = new ClassFileImporter()
                    .withImportOption(new ImportOption.DoNotIncludeTests())
                    // The demo's own calls are no part of the API.
                    .withImportOption(location -> !location.contains("/gateway/app/"))
                    .importPackages("dev.payonce.gateway")
                    .stream()
                    .sorted(Comparator.comparing(JavaClass::getName))
                    .<Class<?>>map(JavaClass::reflect)
                    .toList();

    private Declarations() {}

    static List<Operation> operations() {
        return CLASSES.stream()
                .flatMap(type -> Operation.declaredIn(type).stream())
                .sorted(Comparator.comparing(Operation::path).thenComparing(Operation::verb))
                .toList();
    }

    /** The records that add fields to a request. */
    static List<Class<?>> additions() {
        return CLASSES.stream()
                .filter(type -> type.isAnnotationPresent(AddsTo.class))
                .toList();
    }

    static <T> List<Constant<T>> constants(Class<T> kind) {
        return CLASSES.stream()
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .filter(field -> Modifier.isStatic(field.getModifiers()) && kind.isAssignableFrom(field.getType()))
                .map(field -> {
                    field.setAccessible(true);
                    return new Constant<>(field, kind.cast(Reflection.make(() -> field.get(null))));
                })
                .toList();
    }
}
