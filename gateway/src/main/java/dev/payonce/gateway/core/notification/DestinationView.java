package dev.payonce.gateway.core.notification;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.infra.schema.OmitIfNull;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.schema.Secret;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Somewhere that alerts are sent, and how sending is going.
 *
 * @param name Your own name for the destination.
 * @param format `standard` is a signed webhook. The others are chat bots.
 * @param origin The URL's scheme and host. The rest of it is never shown.
 * @param secret What a standard webhook is signed with. Shown only to the call that adds the destination.
 * @param signed Whether its messages are signed.
 * @param kinds The kinds of alert that it is sent. Empty for all.
 * @param enabled Whether new alerts are sent to it.
 * @param waiting How many notifications it has yet to be sent.
 * @param failures How many tries in a row have failed.
 * @param lastError Why the latest try failed, if it did.
 * @param lastSentAt When it last took a message. Null if it never has.
 * @param version The id of the destination's latest change. Send it back as `if_version`.
 */
@SchemaName("AlertDestination")
record DestinationView(
        String name,
        Destination.Format format,
        String origin,
        @Secret @OmitIfNull @Nullable String secret,
        boolean signed,
        List<Alert.Kind> kinds,
        boolean enabled,
        long waiting,
        long failures,
        @Nullable String lastError,
        @Nullable Instant lastSentAt,
        long version) {
    static DestinationView of(Destinations.Status status) {
        return of(status, false);
    }

    static DestinationView of(Destinations.Status status, boolean withSecret) {
        Destination to = status.destination();
        return new DestinationView(
                to.name(),
                to.format(),
                to.origin(),
                withSecret && to.format() == Destination.Format.STANDARD ? to.secret() : null,
                to.secret() != null,
                to.kinds(),
                to.enabled(),
                status.waiting(),
                status.failures(),
                status.lastError(),
                status.lastSentAt(),
                status.version());
    }
}
