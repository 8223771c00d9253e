package dev.payonce.gateway.core.webhook;

import java.time.Instant;

/** One try at giving an event to an endpoint. {@code result} is the HTTP status, or why there was none. */
public record Delivery(
        String eventId, String endpointId, Instant sentAt, Instant endedAt, boolean delivered, String result) {}
