package dev.payonce.gateway.core.alert;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Names;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing that a destination has yet to be told. A test has no alert. */
record Notification(
        long id, Event event, Instant at, @Nullable AlertView alert) {
    enum Event {
        RAISED,
        RESOLVED,
        TEST
    }

    /** The same on every try, and for every destination. */
    String messageId() {
        return (alert == null ? "alr_" + id : alert.id()) + "_" + Names.of(event);
    }

    String payload() {
        record Body(String type, Instant timestamp, Object data) {}
        return Json.write(new Body("alert." + Names.of(event), at, requireNonNullElse(alert, Map.of())));
    }
}
