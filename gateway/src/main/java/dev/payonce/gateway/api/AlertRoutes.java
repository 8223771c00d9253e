package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.core.alert.Destination;
import dev.payonce.gateway.core.alert.Destination.Format;
import dev.payonce.gateway.core.alert.Destinations;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.webhook.Targets;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.webserver.http.HttpRouting;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Alerts, and where they are sent. */
public record AlertRoutes(Alerts alerts, Destinations destinations, Targets targets) {
    private static final String DESTINATIONS = "/v1/admin/alert-destinations";
    private static final String DESTINATION = DESTINATIONS + "/{name}";
    private static final int MAX_NOTE_CHARS = 500;

    /** A standard webhook's secret is shown only to the call that adds it. A bot's URL and secret are never shown. */
    private record DestinationView(
            String name,
            Format format,
            String origin,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String secret,

            boolean signed,
            List<Alert.Kind> kinds,
            boolean enabled,
            long waiting,
            long failures,
            @Nullable String lastError,
            @Nullable Instant lastSentAt,
            long version) {
        static DestinationView of(Destinations.Status status, boolean withSecret) {
            Destination to = status.destination();
            return new DestinationView(
                    to.name(),
                    to.format(),
                    to.origin(),
                    withSecret && to.format() == Format.STANDARD ? to.secret() : null,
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

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.get("/v1/admin/alerts", guard.allow(this::list, Scope.ADMIN))
                .get("/v1/admin/alerts/{id}", guard.allow(this::get, Scope.ADMIN))
                .post("/v1/admin/alerts/{id}/acknowledge", guard.allow(this::acknowledge, NO_APPROVAL, Scope.ADMIN))
                .post("/v1/admin/alerts/{id}/resolve", guard.allow(this::resolve, NO_APPROVAL, Scope.ADMIN))
                .post(DESTINATIONS, guard.allow(this::addDestination, NO_APPROVAL, Scope.ADMIN))
                .get(DESTINATIONS, guard.allow(this::listDestinations, Scope.ADMIN))
                .get(DESTINATION, guard.allow(this::getDestination, Scope.ADMIN))
                .patch(DESTINATION, guard.allow(this::changeDestination, NO_APPROVAL, Scope.ADMIN))
                .delete(DESTINATION, guard.allow(this::removeDestination, NO_APPROVAL, Scope.ADMIN))
                .post(DESTINATION + "/test", guard.allow(this::testDestination, NO_APPROVAL, Scope.ADMIN));
    }

    private void list(Call call) {
        Query query = call.query("status", "kind", "merchant", "cursor", "limit");
        var filter = new Alerts.Filter(
                query.choice("status", Alerts.Standing.class),
                query.choice("kind", Alert.Kind.class),
                query.merchant());
        call.answer(alerts.list(filter, query.cursor("alr_"), query.limit()));
    }

    private void get(Call call) {
        call.query();
        call.answer(alerts.get(call.path("id")));
    }

    private void acknowledge(Call call) {
        call.answer(alerts.acknowledge(call.path("id"), call.credential(), note(call)));
    }

    private void resolve(Call call) {
        call.answer(alerts.resolve(call.path("id"), call.credential(), note(call)));
    }

    private static @Nullable String note(Call call) {
        return call.body(Set.of("note")).textOrNull("note", MAX_NOTE_CHARS);
    }

    private void addDestination(Call call) {
        Body body = call.ruleBody("name", "format", "url", "secret", "kinds", "enabled");
        var blank = new Destination(
                body.number("name"), body.choice("format", Format.class), url(body), null, List.of(), true);
        Created<Destinations.Status> added = destinations.add(call.author(), patched(blank, body));
        call.answerCreate(added.map(status -> DestinationView.of(status, !added.replayed())));
    }

    private void listDestinations(Call call) {
        call.query();
        call.answer(new Page<>(destinations.list(), null).map(status -> DestinationView.of(status, false)));
    }

    private void getDestination(Call call) {
        call.query();
        call.answer(DestinationView.of(destinations.get(call.path("name")), false));
    }

    private void changeDestination(Call call) {
        Body body = call.ruleBody("url", "secret", "kinds", "enabled");
        call.answer(DestinationView.of(
                destinations.change(call.author(), call.path("name"), old -> patched(old, body)), false));
    }

    private void removeDestination(Call call) {
        call.ruleBody();
        destinations.remove(call.author(), call.path("name"));
        call.response().status(204).send();
    }

    private void testDestination(Call call) {
        call.body(Set.of());
        call.answer(202, DestinationView.of(destinations.test(call.path("name")), false));
    }

    private Destination patched(Destination old, Body body) {
        if (old.format() == Format.STANDARD && body.has("secret")) {
            throw Refusal.invalid("secret", "does not apply: a standard webhook is given one");
        }
        return new Destination(
                old.name(),
                old.format(),
                body.has("url") ? url(body) : old.url(),
                body.has("secret") ? body.text("secret", 256) : old.secret(),
                body.has("kinds") ? List.copyOf(body.choices("kinds", Alert.Kind.class)) : old.kinds(),
                body.has("enabled") ? body.flag("enabled") : old.enabled());
    }

    private URI url(Body body) {
        return targets.check(body.text("url", 1024));
    }
}
