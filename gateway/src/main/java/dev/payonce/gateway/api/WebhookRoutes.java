package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.core.api.Scope.MANAGE;
import static dev.payonce.gateway.core.api.Scope.READ;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.payonce.gateway.core.webhook.Delivery;
import dev.payonce.gateway.core.webhook.Endpoint;
import dev.payonce.gateway.core.webhook.Endpoints;
import dev.payonce.gateway.core.webhook.Event;
import dev.payonce.gateway.core.webhook.EventLog;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Page;
import io.helidon.webserver.http.HttpRouting;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code /v1/webhook-endpoints} and {@code /v1/events}. */
public record WebhookRoutes(Endpoints endpoints, EventLog events, Webhooks webhooks) {
    static final Duration DEFAULT_OVERLAP = Duration.ofDays(1);
    static final Duration LONGEST_OVERLAP = Duration.ofDays(7);

    /** The secret is shown only to the call that makes or rotates it, and not to a repeat. */
    private record EndpointView(
            String id,
            URI url,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String secret,

            Instant createdAt) {
        static Created<EndpointView> withSecretOnce(Created<Endpoint> made) {
            return made.map(endpoint -> made.replayed()
                    ? of(endpoint)
                    : new EndpointView(endpoint.id(), endpoint.url(), endpoint.secret(), endpoint.createdAt()));
        }

        static EndpointView of(Endpoint endpoint) {
            return new EndpointView(endpoint.id(), endpoint.url(), null, endpoint.createdAt());
        }
    }

    private record EventView(
            String id,
            String type,
            @Nullable String orderNo,
            @JsonRawValue String payload,
            List<Delivery> deliveries) {}

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/webhook-endpoints", guard.allow(this::add, NO_APPROVAL, MANAGE))
                .get("/v1/webhook-endpoints", guard.allow(this::listEndpoints, MANAGE, READ))
                .delete("/v1/webhook-endpoints/{id}", guard.allow(this::remove, NO_APPROVAL, MANAGE))
                .post("/v1/webhook-endpoints/{id}/rotate-secret", guard.allow(this::rotate, NO_APPROVAL, MANAGE))
                .get("/v1/events", guard.allow(this::listEvents, READ))
                .get("/v1/events/{id}", guard.allow(this::getEvent, READ))
                .post("/v1/events/{id}/replay", guard.allow(this::replay, NO_APPROVAL, MANAGE));
    }

    private void add(Call call) {
        String url = call.ruleBody("url").text("url", 1024);
        call.answerCreate(EndpointView.withSecretOnce(endpoints.add(call.author(), call.merchant(), url)));
    }

    /** A URL may hold a token, so it is shown whole only to those who could have added it. */
    private void listEndpoints(Call call) {
        call.query();
        call.answer(new Page<>(endpoints.of(call.merchant()), null)
                .map(endpoint -> EndpointView.of(call.has(MANAGE) ? endpoint : endpoints.masked(endpoint))));
    }

    private void remove(Call call) {
        call.ruleBody();
        endpoints.remove(call.author(), call.merchant(), call.path("id"));
        call.response().status(204).send();
    }

    private void rotate(Call call) {
        Body body = call.ruleBody("rotation_no", "overlap_seconds");
        Duration overlap = body.seconds("overlap_seconds", DEFAULT_OVERLAP, LONGEST_OVERLAP);
        String rotationNo = body.has("rotation_no") ? body.number("rotation_no") : null;
        call.answerRepeatable(EndpointView.withSecretOnce(
                endpoints.rotateSecret(call.author(), call.merchant(), call.path("id"), overlap, rotationNo)));
    }

    private void listEvents(Call call) {
        Query query = call.query("order_no", "cursor", "limit");
        Page<Event> page = events.list(call.merchant(), query.text("order_no"), query.cursor("evt_"), query.limit());
        call.answer(new Page<>(views(call, page.data()), page.next()));
    }

    private void getEvent(Call call) {
        call.query();
        call.answer(views(call, List.of(events.get(call.merchant(), call.path("id"))))
                .getFirst());
    }

    private void replay(Call call) {
        String endpointId = call.body(Set.of("endpoint_id")).textOrNull("endpoint_id", 64);
        Event event = webhooks.replay(call.merchant(), call.path("id"), endpointId);
        call.answer(202, views(call, List.of(event)).getFirst());
    }

    private List<EventView> views(Call call, List<Event> found) {
        Map<String, List<Delivery>> tries =
                events.deliveries(call.merchant(), found).stream().collect(Collectors.groupingBy(Delivery::eventId));
        return found.stream()
                .map(event -> new EventView(
                        event.id(),
                        event.type(),
                        event.reference().contains("#") ? null : event.reference(),
                        event.payload(),
                        tries.getOrDefault(event.id(), List.of())))
                .toList();
    }
}
