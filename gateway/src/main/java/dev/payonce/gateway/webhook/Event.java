package dev.payonce.gateway.webhook;

import dev.payonce.gateway.value.Json;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.Tokens;
import java.time.Instant;

/** Something that happened, frozen as the exact text that endpoints are sent. */
public record Event(MerchantId merchant, String id, String type, String reference, String payload, Instant at) {
    private record Payload(String type, Instant timestamp, Object data) {}

    public static Event of(MerchantId merchant, String type, String reference, Instant at, Object data) {
        return new Event(
                merchant, "evt_" + Tokens.ordered(at), type, reference, Json.write(new Payload(type, at, data)), at);
    }
}
