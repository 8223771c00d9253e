package dev.payonce.gateway.core.webhook;

import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;

/**
 * A kind of event, whose data is a {@code T}. Each is declared as a constant of its feature, whose Javadoc the API's
 * description shows.
 */
public record EventType<T>(String name) {
    public Event of(MerchantId merchant, String reference, Instant at, T data) {
        return Event.of(merchant, name, reference, at, data);
    }
}
