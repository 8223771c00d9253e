package dev.payonce.client;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A request or a filter that is being put together: the constructor takes what is required, and each method sets one
 * optional field and returns the same object. It prints its fields' names, and never their values.
 */
public abstract class Fields<T extends Fields<T>> {
    private final Map<String, Object> values = new LinkedHashMap<>();

    Fields() {}

    @SuppressWarnings("unchecked")
    final T set(String name, Object value) {
        values.put(name, requireNonNull(value, name));
        return (T) this;
    }

    /** Adds an item to a field that is a list. */
    @SuppressWarnings("unchecked")
    final T append(String name, Fields<?> item) {
        List<Object> items = (List<Object>) values.getOrDefault(name, new ArrayList<>());
        items.add(requireNonNull(item, name));
        return set(name, items);
    }

    final Map<String, Object> values() {
        return values;
    }

    @Override
    public final String toString() {
        return getClass().getSimpleName() + values.keySet();
    }
}
