package dev.payonce.gateway.core.change;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.infra.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A rule, locked in a transaction, and what has been done to it there. */
public final class RuleEdit {
    /** {@code onLasting} makes a partial change to the JSON of the rule's lasting value. It is null for a whole one. */
    record Step(
            @Nullable Object from,
            @Nullable Object to,
            @Nullable UnaryOperator<String> onLasting) {}

    private final Handle handle;
    private final Author author;
    private final List<Step> steps = new ArrayList<>();

    RuleEdit(Handle handle, Author author) {
        this.author = author;
        this.handle = handle;
    }

    public Handle handle() {
        return handle;
    }

    /**
     * States the change as two values that can be written as JSON. Null is a rule that does not exist. A value with
     * secrets must be {@link Masked}. A step between equal values is recorded only if it moves the rule's expiry.
     */
    public <V> void record(@Nullable V from, @Nullable V to) {
        steps.add(new Step(from, to, null));
    }

    /**
     * As {@link #record}, for a change that names only some parts of the value. If the value is temporary, its other
     * parts still expire: {@code onLasting} makes the same change to the value that then comes back.
     */
    public <V> void recordPartial(V from, V to, Class<V> type, Function<Optional<V>, Optional<V>> onLasting) {
        steps.add(new Step(
                from,
                to,
                json -> Json.MAPPER.writeValueAsString(onLasting
                        .apply(Optional.ofNullable(Json.MAPPER.readValue(json, type)))
                        .orElse(null))));
    }

    /**
     * For a record that is always sent whole. A caller who names the version that it read has changed only the fields
     * that differ, so that change is {@link #recordPartial partial}.
     */
    public <V extends Record> void recordFields(@Nullable V from, V to) {
        if (from == null || author.ifVersion() == null || author.undoes() != null) {
            record(from, to);
            return;
        }
        JsonNode before = Json.MAPPER.valueToTree(from);
        ObjectNode changed = Json.MAPPER.valueToTree(to);
        before.forEachEntry((name, value) -> {
            if (value.equals(changed.get(name))) {
                changed.remove(name);
            }
        });
        steps.add(new Step(
                from,
                to,
                json -> Json.MAPPER.readTree(json) instanceof ObjectNode lasting
                        ? lasting.setAll(changed).toString()
                        : json));
    }

    List<Step> steps() {
        return steps;
    }
}
