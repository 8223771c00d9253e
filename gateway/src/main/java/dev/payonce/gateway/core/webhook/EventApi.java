package dev.payonce.gateway.core.webhook;

import static dev.payonce.gateway.core.api.Scope.MANAGE;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Responds;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What your endpoints are sent, and every try at delivering it. */
@Tag("Events")
public record EventApi(EventLog events, Webhooks webhooks) {
    /**
     * Something that happened, and the tries at delivering it.
     *
     * @param id The event's id. It is the header `webhook-id` of every delivery.
     * @param type What happened, such as `payment.paid`.
     * @param orderNo The payment that it is about. Null unless the event is about a payment or its refund.
     * @param payload The body that endpoints are sent.
     * @param deliveries Every try so far, oldest first.
     */
    record EventView(
            String id,
            String type,
            @Nullable String orderNo,
            @Keywords("{'x-any-event':true}") @JsonRawValue String payload,
            List<Delivery> deliveries) {}

    /**
     * Which events are listed.
     *
     * @param orderNo Only the events about this payment.
     */
    @Query
    record Filter(@Nullable String orderNo) {}

    /**
     * Where an event is sent again.
     *
     * @param endpointId Only to this endpoint. Without it, to all of them.
     */
    record ReplayRequest(
            @DescribedAs(String.class) @TextLine(64) @Nullable
            String endpointId) {}

    /** List events, newest first. */
    @Http("GET /v1/events")
    @Allow(READ)
    Page<EventView> listEvents(MerchantId merchant, Filter filter, Paging paging) {
        Page<Event> page = events.list(merchant, filter.orderNo(), paging.cursor("evt_"), paging.limit());
        return page.map(views(merchant, page.data()));
    }

    /** Read an event and its deliveries. */
    @Http("GET /v1/events/{id}")
    @Allow(READ)
    EventView getEvent(MerchantId merchant, String id) {
        return view(events.get(merchant, id));
    }

    /** Send an event again, under the same id. */
    @Http("POST /v1/events/{id}/replay")
    @Allow(MANAGE)
    @NoApproval
    @Responds(202)
    @Refuses(CONFLICT)
    EventView replayEvent(MerchantId merchant, String id, ReplayRequest request) {
        return view(webhooks.replay(merchant, id, request.endpointId()));
    }

    private EventView view(Event event) {
        return views(event.merchant(), List.of(event)).apply(event);
    }

    /** Reads the deliveries of all these events at once. */
    private Function<Event, EventView> views(MerchantId merchant, List<Event> found) {
        Map<String, List<Delivery>> tries =
                events.deliveries(merchant, found).stream().collect(Collectors.groupingBy(Delivery::eventId));
        return event -> new EventView(
                event.id(),
                event.type(),
                event.reference().contains("#") ? null : event.reference(),
                event.payload(),
                tries.getOrDefault(event.id(), List.of()));
    }
}
