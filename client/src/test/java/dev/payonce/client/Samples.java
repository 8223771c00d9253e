package dev.payonce.client;

import static java.util.Map.entry;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Arguments for any method of the client. Between them, they set every field that can be set. */
record Samples(Path file) {
    /** One list of arguments for each optional field of each request among the parameters. */
    List<Object[]> argumentsFor(Executable executable) throws ReflectiveOperationException {
        List<Object[]> all = new ArrayList<>();
        all.add(plainArguments(executable));
        Class<?>[] types = executable.getParameterTypes();
        for (int i = 0; i < types.length; i++) {
            for (Method setter : setters(types[i])) {
                Object[] arguments = plainArguments(executable);
                setter.invoke(arguments[i], filledArguments(setter));
                all.add(arguments);
            }
        }
        return all;
    }

    private static List<Method> setters(Class<?> type) {
        return Stream.of(type.getMethods())
                .filter(method -> Fields.class.isAssignableFrom(method.getReturnType()))
                .toList();
    }

    /** An argument that is itself a request has its optional fields set too. */
    private Object[] filledArguments(Method method) throws ReflectiveOperationException {
        Object[] arguments = plainArguments(method);
        for (Object argument : arguments) {
            for (Method setter : setters(argument.getClass())) {
                setter.invoke(argument, plainArguments(setter));
            }
        }
        return arguments;
    }

    Object[] plainArguments(Executable executable) throws ReflectiveOperationException {
        List<Object> arguments = new ArrayList<>();
        for (Class<?> type : executable.getParameterTypes()) {
            arguments.add(sample(type));
        }
        return arguments.toArray();
    }

    private Object sample(Class<?> type) throws ReflectiveOperationException {
        Map<Class<?>, Object> simple = Map.ofEntries(
                entry(String.class, "x"),
                entry(long.class, 1L),
                entry(int.class, 1),
                entry(boolean.class, true),
                entry(BigDecimal.class, BigDecimal.ONE),
                entry(Duration.class, Duration.ZERO),
                entry(Instant.class, Instant.EPOCH),
                entry(LocalDate.class, LocalDate.EPOCH),
                entry(YearMonth.class, YearMonth.of(2030, 1)),
                entry(List.class, List.of()),
                entry(Map.class, Map.of()),
                entry(Path.class, file));
        if (simple.containsKey(type)) {
            return simple.get(type);
        }
        if (type.isEnum()) {
            return type.getEnumConstants()[0];
        }
        Constructor<?> constructor = type.getConstructors()[0];
        return constructor.newInstance(plainArguments(constructor));
    }
}
