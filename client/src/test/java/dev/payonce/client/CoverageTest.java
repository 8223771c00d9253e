package dev.payonce.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Calls every method of the client, and holds what it sends and what it returns to the OpenAPI document. */
class CoverageTest {
    private static final Description DESCRIPTION = new Description();
    private static final Map<String, JsonNode> OPERATIONS = DESCRIPTION.operations();
    private static final Map<String, Set<String>> SENT = new TreeMap<>();
    private static final Map<Method, String> CALLED = new HashMap<>();

    @BeforeAll
    static void callEverything(@TempDir Path folder) throws IOException, ReflectiveOperationException {
        var samples = new Samples(Files.createFile(folder.resolve("file")));
        try (var stub = new Proxy()) {
            stub.usually(Proxy.problem(403, "forbidden"));
            var client = new PayOnce(stub.url(), "key").withTimeout(Demo.LONG);
            for (Method feature : PayOnce.class.getDeclaredMethods()) {
                if (Modifier.isPublic(feature.getModifiers()) && feature.getParameterCount() == 0) {
                    callAll(feature.invoke(client), samples, stub);
                }
            }
        }
    }

    private static void callAll(Object feature, Samples samples, Proxy stub) throws ReflectiveOperationException {
        for (Method method : feature.getClass().getDeclaredMethods()) {
            for (Object[] arguments :
                    Modifier.isPublic(method.getModifiers()) ? samples.argumentsFor(method) : List.<Object[]>of()) {
                stub.seen.clear();
                try {
                    if (method.invoke(feature, arguments) instanceof Listing<?> listing) {
                        assertThatThrownBy(() -> listing.pageSize(1).page("x")).hasMessageContaining("forbidden");
                    }
                } catch (InvocationTargetException e) {
                    assertThat(e).as(method.toString()).hasCauseInstanceOf(PayOnceException.RefusedException.class);
                }
                note(method, stub.seen.get(0));
            }
        }
    }

    private static void note(Method method, Proxy.Seen request) {
        String line = request.method() + " " + request.target().getPath();
        String operation = OPERATIONS.keySet().stream()
                .filter(template -> line.matches(template.replaceAll("\\{\\w+}", "[^/]+")))
                .findFirst()
                .orElseThrow(() -> new AssertionError(line + " is not described"));
        CALLED.put(method, operation);
        Set<String> names = SENT.computeIfAbsent(operation, key -> new TreeSet<>());
        if (request.target().getQuery() != null) {
            Stream.of(request.target().getQuery().split("&", 0))
                    .forEach(pair -> names.add("?" + pair.split("=", 2)[0]));
        }
        Json.MAPPER.readTree(request.body()).forEachEntry((name, value) -> {
            names.add(name);
            value.propertyNames().forEach(part -> names.add(name + "." + part));
        });
    }

    @Test
    void everyOperationHasAMethod() {
        assertThat(OPERATIONS.keySet())
                .hasSizeGreaterThan(100)
                .filteredOn(operation -> !SENT.containsKey(operation))
                .isEmpty();
    }

    @Test
    void everyParameterAndFieldCanBeSentAndNoOther() {
        assertThat(SENT.keySet())
                .allSatisfy(operation -> assertThat(SENT.get(operation))
                        .as(operation)
                        .isEqualTo(DESCRIPTION.inputs(OPERATIONS.get(operation))));
    }

    @Test
    void everyMethodReturnsTheRecordOfItsOperationsAnswer() {
        assertThat(CALLED).allSatisfy((method, operation) -> {
            Type returned = method.getGenericReturnType() instanceof ParameterizedType generic
                    ? generic.getActualTypeArguments()[0]
                    : method.getReturnType();
            if (returned instanceof Class<?> type && type.isRecord()) {
                boolean isList = Set.of(Listing.class, List.class, Page.class).contains(method.getReturnType());
                assertThat(Stream.of(type.getRecordComponents()).map(Json::nameOf))
                        .as(method.toString())
                        .containsExactlyInAnyOrderElementsOf(answeredFields(OPERATIONS.get(operation), isList));
            }
        });
    }

    private static Set<String> answeredFields(JsonNode operation, boolean ofItems) {
        JsonNode answer = operation
                .required("responses")
                .propertyStream()
                .filter(response -> response.getKey().startsWith("2"))
                .map(response -> DESCRIPTION.json(response.getValue()))
                .findFirst()
                .orElseThrow();
        JsonNode schema = ofItems ? DESCRIPTION.resolve(answer.requiredAt("/properties/data/items")) : answer;
        Set<String> names = new TreeSet<>(schema.required("properties").propertyNames());
        // A day's report is also a page of its rows.
        if (names.remove("next")) {
            names.remove("data");
        }
        return names;
    }
}
