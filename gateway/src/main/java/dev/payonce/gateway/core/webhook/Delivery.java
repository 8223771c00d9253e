package dev.payonce.gateway.core.webhook;

import java.time.Instant;

/**
 * One try at giving an event to an endpoint.
 *
 * @param eventId The event that was sent.
 * @param endpointId The endpoint that it was sent to.
 * @param sentAt When the try began.
 * @param endedAt When the endpoint answered, or the gateway stopped waiting.
 * @param delivered Whether the endpoint answered with a 2xx status.
 * @param result The HTTP status, or why there was none.
 */
public record Delivery(
        String eventId, String endpointId, Instant sentAt, Instant endedAt, boolean delivered, String result) {}
