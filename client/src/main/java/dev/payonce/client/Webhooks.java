package dev.payonce.client;

import java.util.List;
import java.util.Map;

/** Where events are sent, and what has been sent. {@link WebhookVerifier} receives them. */
public final class Webhooks {
    private static final String ENDPOINTS = "webhook-endpoints";
    private static final String EVENTS = "events";

    private final Api api;

    Webhooks(Api api) {
        this.api = api;
    }

    /** The same URL again gives the same endpoint, with no secret. If that was lost, {@link #rotateSecret rotate} it. */
    public Result<Endpoint> addEndpoint(Endpoint.Request request) {
        return api.send(Call.post(ENDPOINTS).body(request), Endpoint.class);
    }

    /** Without their secrets. */
    public List<Endpoint> endpoints() {
        return api.page(Call.get(ENDPOINTS), Endpoint.class).data();
    }

    /** Also drops the deliveries that it is still owed. The value is the id. */
    public Result<String> removeEndpoint(String id, Why why) {
        return api.sendAndRead(Call.of("DELETE", ENDPOINTS, id).body(why), body -> id);
    }

    /**
     * A lost answer is tried again, which never ends the secret in use. With a {@link Endpoint.Rotation#rotationNo
     * number} the repeat has no secret, so rotate again under a new one.
     */
    public Result<Endpoint> rotateSecret(String id, Endpoint.Rotation rotation) {
        return api.send(Call.post(ENDPOINTS, id, "rotate-secret").body(rotation), Endpoint.class);
    }

    public SentEvent event(String id) {
        return api.read(Call.get(EVENTS, id), SentEvent.class);
    }

    /** Newest first. */
    public Listing<SentEvent> events() {
        return api.list(Call.get(EVENTS), SentEvent.class);
    }

    public Listing<SentEvent> eventsOfOrder(String orderNo) {
        return api.list(Call.get(EVENTS).query("order_no", orderNo), SentEvent.class);
    }

    /** Sends an event to every endpoint again, under the same id. */
    public Result<SentEvent> replay(String id) {
        return api.send(Call.post(EVENTS, id, "replay"), SentEvent.class);
    }

    public Result<SentEvent> replayTo(String id, String endpointId) {
        return api.send(Call.post(EVENTS, id, "replay").body(Map.of("endpoint_id", endpointId)), SentEvent.class);
    }
}
