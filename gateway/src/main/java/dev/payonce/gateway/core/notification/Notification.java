package dev.payonce.gateway.core.notification;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.alert.AlertView;
import dev.payonce.gateway.core.webhook.Event;
import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Names;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing that a destination has yet to be told. A test has no alert. */
record Notification(
        long id, Cause cause, Instant at, @Nullable AlertView alert) {
    /** To the operator's destinations: something needs a person. */
    static final EventType<AlertView> ALERT_RAISED = new EventType<>("alert.raised");

    /** To the operator's destinations: an alert is over. */
    static final EventType<AlertView> ALERT_RESOLVED = new EventType<>("alert.resolved");

    /** To the operator's destinations: a test, with empty data. */
    @Keywords("{'$ref':null,'oneOf':[{'$ref':'#/components/schemas/Alert'},{'type':'object','maxProperties':0}]}")
    static final EventType<AlertView> ALERT_TEST = new EventType<>("alert.test");

    enum Cause {
        RAISED,
        RESOLVED,
        TEST
    }

    /** The same on every try, and for every destination. */
    String messageId() {
        return (alert == null ? "alr_" + id : alert.id()) + "_" + Names.of(cause);
    }

    String payload() {
        EventType<AlertView> type = switch (cause) {
            case RAISED -> ALERT_RAISED;
            case RESOLVED -> ALERT_RESOLVED;
            case TEST -> ALERT_TEST;
        };
        return Json.write(new Event.Payload<>(type.name(), at, requireNonNullElse(alert, Map.of())));
    }
}
