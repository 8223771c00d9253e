package dev.payonce.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** A program that was written for the client of release 0.1.0 compiles against this one, and means the same. */
class ReleasedClientTest {
    @Test
    void everyPublicSignatureIsKept() throws IOException, ReflectiveOperationException {
        Path libraries = releasedLibraries();
        var softly = new SoftAssertions();
        int compared = 0;
        try (var jar = new JarFile(
                        libraries.resolve("client-0.1.0-SNAPSHOT.jar").toFile());
                var loader = new URLClassLoader(jarsIn(libraries), ClassLoader.getPlatformClassLoader())) {
            for (String file : jar.stream()
                    .map(JarEntry::getName)
                    .filter(name -> name.endsWith(".class"))
                    .toList()) {
                Class<?> released = loader.loadClass(file.replace(".class", "").replace('/', '.'));
                if (Modifier.isPublic(released.getModifiers())) {
                    List<String> lost = signatures(released);
                    lost.removeAll(signatures(Class.forName(released.getName())));
                    softly.assertThat(lost)
                            .as("lost from %s", released.getName())
                            .isEmpty();
                    compared++;
                }
            }
        }
        softly.assertAll();
        assertThat(compared).isGreaterThan(200);
    }

    private static List<String> signatures(Class<?> type) throws ReflectiveOperationException {
        List<String> all = new ArrayList<>();
        all.add(type.toGenericString());
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            if (Modifier.isPublic(each.getModifiers())) {
                all.add("extends " + each.getName());
            }
        }
        Stream.of(type.getGenericInterfaces()).forEach(each -> all.add("implements " + each.getTypeName()));
        for (Constructor<?> constructor : type.getConstructors()) {
            all.add("new " + parameters(constructor) + orderOfFields(constructor));
        }
        for (Method method : type.getMethods()) {
            all.add(Modifier.toString(method.getModifiers() & Modifier.STATIC) + " "
                    + withNullness(method.getAnnotatedReturnType()) + " " + method.getName() + parameters(method)
                    + Arrays.toString(method.getExceptionTypes()));
        }
        if (type.isEnum()) {
            Object[] constants = type.getEnumConstants();
            for (int i = 0; i < constants.length; i++) {
                // It stays last when the API gains a value.
                all.add(constants[i].toString().equals("UNRECOGNISED") ? "UNRECOGNISED" : constants[i] + " at " + i);
            }
        }
        return all;
    }

    private static String withNullness(AnnotatedType type) {
        return Arrays.toString(type.getAnnotations()) + type.getType().getTypeName();
    }

    /** A parameter may widen from a map of objects to a map of anything. */
    private static String parameters(Executable executable) {
        return Stream.of(executable.getGenericParameterTypes())
                .map(Type::getTypeName)
                .toList()
                .toString()
                .replace("java.lang.String, ?>", "java.lang.String, java.lang.Object>");
    }

    /** Tells apart parameters of the same type. A record's have names, and a request prints the fields that it set. */
    private static Object orderOfFields(Constructor<?> constructor) throws ReflectiveOperationException {
        Class<?> type = constructor.getDeclaringClass();
        if (type.isRecord()) {
            return Stream.of(type.getRecordComponents())
                    .limit(constructor.getParameterCount())
                    .map(RecordComponent::getName)
                    .toList();
        }
        boolean isRequest =
                type.getMethod("toString").getDeclaringClass().getSimpleName().equals("Fields");
        return isRequest ? constructor.newInstance(new Samples(Path.of("file")).plainArguments(constructor)) : "";
    }

    private static Path releasedLibraries() {
        String jar = System.getenv("RELEASED_GATEWAY_JAR");
        String reason = "RELEASED_GATEWAY_JAR does not name the jar of release 0.1.0, which ./payonce test builds.";
        assertThat(jar != null || System.getenv("CI") == null).as(reason).isTrue();
        assumeTrue(jar != null, reason);
        return Path.of(jar).resolveSibling("lib");
    }

    private static URL[] jarsIn(Path folder) throws IOException {
        List<URL> urls = new ArrayList<>();
        try (Stream<Path> jars = Files.list(folder)) {
            for (Path jar : jars.toList()) {
                urls.add(jar.toUri().toURL());
            }
        }
        return urls.toArray(URL[]::new);
    }
}
