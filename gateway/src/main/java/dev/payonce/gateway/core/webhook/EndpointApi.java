package dev.payonce.gateway.core.webhook;

import static dev.payonce.gateway.core.api.Scope.MANAGE;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Responds;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.Default;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.OmitIfNull;
import dev.payonce.gateway.infra.schema.Secret;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/** Your servers that are sent events. */
@Tag("Webhooks")
public record EndpointApi(Endpoints endpoints) {
    /**
     * A server that is sent all of the merchant's events.
     *
     * @param id The endpoint's id.
     * @param url Where events are posted. Without the scope `manage`, all that follows the host and port is masked.
     * @param secret What deliveries are signed with. Shown only to the call that makes it, and not to a repeat.
     * @param createdAt When the endpoint was added.
     */
    record EndpointView(
            String id,
            URI url,

            @Secret @Keywords("{'pattern':'^whsec_'}") @OmitIfNull @Nullable
            String secret,

            Instant createdAt) {
        static Created<EndpointView> withSecretOnce(Created<Endpoint> made) {
            return made.map(endpoint -> of(endpoint, !made.replayed()));
        }

        static EndpointView of(Endpoint endpoint, boolean withSecret) {
            return new EndpointView(
                    endpoint.id(), endpoint.url(), withSecret ? endpoint.secret() : null, endpoint.createdAt());
        }
    }

    /**
     * A new endpoint.
     *
     * @param url An http or https URL, on the public internet or on a network that the operator lists.
     */
    record EndpointRequest(@TextLine(1024) String url) {}

    /**
     * A new secret for an endpoint.
     *
     * @param rotationNo Your own number for this rotation. It is the idempotency key.
     * @param overlapSeconds How long the old secret signs too. No earlier secret signs for longer.
     */
    record RotationRequest(
            @BusinessNumber @Nullable String rotationNo,
            @Default("86400") @Range(max = 604_800) long overlapSeconds) {}

    /**
     * Add a webhook endpoint. Adding the same URL again is a repeat, which shows no secret. If the first answer was lost,
     * rotate the secret.
     */
    @Http("POST /v1/webhook-endpoints")
    @Allow(MANAGE)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<EndpointView> createWebhookEndpoint(MerchantId merchant, EndpointRequest request, Author author) {
        return EndpointView.withSecretOnce(endpoints.add(author, merchant, request.url()));
    }

    /** List webhook endpoints, without their secrets. */
    @Http("GET /v1/webhook-endpoints")
    @Allow({MANAGE, READ})
    Page<EndpointView> listWebhookEndpoints(Call call) {
        // A URL may hold a token, so it is shown whole only to those who could have added it.
        return Page.whole(endpoints.of(call.merchant()))
                .map(endpoint -> EndpointView.of(call.has(MANAGE) ? endpoint : endpoints.masked(endpoint), false));
    }

    /**
     * Remove an endpoint, and drop the deliveries still owed to it.
     *
     * @param id The endpoint's id.
     */
    @Http("DELETE /v1/webhook-endpoints/{id}")
    @Allow(MANAGE)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    void deleteWebhookEndpoint(MerchantId merchant, String id, Author author) {
        endpoints.remove(author, merchant, id);
    }

    /**
     * Give an endpoint a new secret. A retry never ends the secret that the receiver has. With `rotation_no` it changes
     * nothing, and without one it makes one more secret. A repeat shows no secret: if the first answer was lost, rotate
     * under a new number.
     */
    @Http("POST /v1/webhook-endpoints/{id}/rotate-secret")
    @Allow(MANAGE)
    @NoApproval
    @Responds(200)
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<EndpointView> rotateWebhookSecret(MerchantId merchant, String id, RotationRequest request, Author author) {
        Duration overlap = Duration.ofSeconds(request.overlapSeconds());
        return EndpointView.withSecretOnce(endpoints.rotateSecret(author, merchant, id, overlap, request.rotationNo()));
    }
}
