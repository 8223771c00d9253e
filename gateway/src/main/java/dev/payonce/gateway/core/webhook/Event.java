package dev.payonce.gateway.core.webhook;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Tokens;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Something that happened, frozen as the exact text that endpoints are sent. Once {@code pruned}, that has no data. */
public record Event(
        MerchantId merchant, String id, String type, String reference, String payload, Instant at, boolean pruned) {
    private static final String ID_PREFIX = "evt_";

    /**
     * What an endpoint is sent.
     *
     * @param type What happened.
     * @param timestamp When it happened.
     * @param data The event's subject, as it stood then.
     */
    public record Payload<T extends @Nullable Object>(String type, Instant timestamp, T data) {}

    static Event of(MerchantId merchant, String type, String reference, Instant at, Object data) {
        return new Event(merchant, idAt(at), type, reference, Json.write(new Payload<>(type, at, data)), at, false);
    }

    static Event stored(
            MerchantId merchant, String id, String type, String reference, @Nullable String payload, Instant at) {
        String text = payload == null ? Json.write(new Payload<@Nullable Object>(type, at, null)) : payload;
        return new Event(merchant, id, type, reference, text, at, payload == null);
    }

    /** A new id, which sorts among those of that time. */
    public static String idAt(Instant time) {
        return ID_PREFIX + Tokens.ordered(time);
    }

    /** A text that sorts before every id of that time, and after every earlier one. */
    public static String idBefore(Instant time) {
        return ID_PREFIX + Tokens.orderedPrefix(time);
    }
}
