package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.NamedField;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;

/** What a sale carries for its {@link PaymentExtension extensions}. Each is stored with the payment, and shown as a field of it. */
public record Extras(Map<String, JsonNode> byName) {
    public static final Extras NONE = new Extras(Map.of());
    private static final String HIDDEN = "_";
    private static final TypeReference<Map<String, JsonNode>> STORED = new TypeReference<>() {};

    /** An extra's name in the API, and the record that it is read as. */
    public record Key<T>(String name, Class<T> type) implements NamedField {
        /** An extra that is stored, but is not the merchant's to see. */
        public static <T> Key<T> hidden(String name, Class<T> type) {
            return new Key<>(HIDDEN + name, type);
        }
    }

    Map<String, JsonNode> shown() {
        var shown = new TreeMap<>(byName);
        shown.keySet().removeIf(name -> name.startsWith(HIDDEN));
        return shown;
    }

    public <T> Optional<T> get(Key<T> key) {
        JsonNode value = byName.get(key.name());
        return value == null ? Optional.empty() : Optional.of(Json.MAPPER.treeToValue(value, key.type()));
    }

    public <T> Extras with(Key<T> key, T value) {
        var more = new TreeMap<>(byName);
        more.put(key.name(), Json.MAPPER.valueToTree(value));
        return new Extras(Collections.unmodifiableMap(more));
    }

    /** For what a request brings that must not be stored, such as a secret code. */
    public Extras without(Key<?> key) {
        var fewer = new TreeMap<>(byName);
        fewer.remove(key.name());
        return new Extras(Collections.unmodifiableMap(fewer));
    }

    static Extras read(@Nullable String json) {
        return json == null ? NONE : new Extras(Json.MAPPER.readValue(json, STORED));
    }
}
