package dev.payonce.gateway.core.notification;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Responds;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.webhook.Targets;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.Secret;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.net.URI;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The webhooks and chat bots that alerts are sent to. */
@Tag("Alert destinations")
public record DestinationApi(Destinations destinations, Targets targets) {
    /**
     * A new destination for alerts.
     *
     * @param name Your own name for the destination. It is the idempotency key.
     * @param format `standard` is a signed webhook. The others are chat bots.
     * @param url Where to post, in at most 1,024 characters. It is never shown again.
     */
    record AlertDestinationRequest(
            @BusinessNumber String name,
            Destination.Format format,

            @Secret @DescribedAs(String.class) @TextLine(1024)
            String url) {
        @Override
        public String toString() {
            return "[destination]";
        }
    }

    /**
     * What changes about a destination. A field that is left out stays as it is.
     *
     * @param url The new place to post to, in at most 1,024 characters. It is never shown again.
     */
    record AlertDestinationChange(
            @Secret @DescribedAs(String.class) @TextLine(1024) @Nullable
            String url) {
        @Override
        public String toString() {
            return "[destination]";
        }
    }

    /**
     * What any destination can be given.
     *
     * @param secret A DingTalk or Feishu bot's signing secret, of at most 256 characters.
     * @param kinds The kinds of alert to send. Empty for all.
     * @param enabled False stops new alerts from being sent to it.
     */
    record Options(
            @Secret @DescribedAs(String.class) @TextLine(256) @Nullable
            String secret,

            @Nullable Set<Alert.Kind> kinds,
            @Nullable Boolean enabled) {
        @Override
        public String toString() {
            return "[destination]";
        }

        Destination applyTo(Destination old, URI url) {
            if (old.format() == Destination.Format.STANDARD && secret != null) {
                throw Refusal.invalid("secret", "does not apply: a standard webhook is given one");
            }
            return new Destination(
                    old.name(),
                    old.format(),
                    url,
                    secret == null ? old.secret() : secret,
                    kinds == null ? old.kinds() : List.copyOf(kinds),
                    requireNonNullElse(enabled, old.enabled()));
        }
    }

    /** Add somewhere to send alerts. */
    @Http("POST /v1/admin/alert-destinations")
    @Allow(ADMIN)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<DestinationView> createAlertDestination(AlertDestinationRequest request, Options options, Author author) {
        var blank =
                new Destination(request.name(), request.format(), targets.check(request.url()), null, List.of(), true);
        Created<Destinations.Status> added = destinations.add(author, options.applyTo(blank, blank.url()));
        return added.map(status -> DestinationView.of(status, !added.replayed()));
    }

    /** List the destinations, and how sending is going. */
    @Http("GET /v1/admin/alert-destinations")
    @Allow(ADMIN)
    Page<DestinationView> listAlertDestinations() {
        return Page.whole(destinations.list()).map(DestinationView::of);
    }

    /** Read a destination. */
    @Http("GET /v1/admin/alert-destinations/{name}")
    @Allow(ADMIN)
    DestinationView getAlertDestination(String name) {
        return DestinationView.of(destinations.get(name));
    }

    /** Change some of a destination's settings. */
    @Http("PATCH /v1/admin/alert-destinations/{name}")
    @Allow(ADMIN)
    @NoApproval
    @Refuses(CONFLICT)
    DestinationView changeAlertDestination(String name, AlertDestinationChange change, Options options, Author author) {
        URI url = change.url() == null ? null : targets.check(change.url());
        return DestinationView.of(destinations.change(
                author, name, old -> options.applyTo(old, requireNonNullElse(url, old.url()))));
    }

    /**
     * Remove a destination.
     *
     * @param name Your own name for the destination.
     */
    @Http("DELETE /v1/admin/alert-destinations/{name}")
    @Allow(ADMIN)
    @NoApproval
    @Refuses(CONFLICT)
    void deleteAlertDestination(String name, Author author) {
        destinations.remove(author, name);
    }

    /** Queue a test message. The destination then shows how it went. */
    @Http("POST /v1/admin/alert-destinations/{name}/test")
    @Allow(ADMIN)
    @NoApproval
    @Responds(202)
    DestinationView testAlertDestination(String name) {
        return DestinationView.of(destinations.test(name));
    }
}
