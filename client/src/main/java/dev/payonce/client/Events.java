package dev.payonce.client;

import java.util.Arrays;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Reads events as their records. */
final class Events {
    private Events() {}

    static Optional<Event> of(SentEvent sent) {
        return Optional.ofNullable(sent.payload().get("data"))
                .map(kept -> read(sent.id(), Json.MAPPER.valueToTree(sent.payload())));
    }

    static Event read(String id, ObjectNode payload) {
        return (Event) Json.MAPPER.treeToValue(
                payload.put("id", id), recordOf(payload.required("type").asString()));
    }

    /** It goes by name: {@code top_up.succeeded} is {@link Event.TopUpSucceeded}. */
    static Class<?> recordOf(String type) {
        String name = type.replaceAll("[._]", "");
        return Arrays.stream(Event.class.getPermittedSubclasses())
                .filter(known -> known.getSimpleName().equalsIgnoreCase(name))
                .findFirst()
                .orElse(Event.Unrecognised.class);
    }
}
