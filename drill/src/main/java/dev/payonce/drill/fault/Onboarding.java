package dev.payonce.drill.fault;

import dev.payonce.drill.rig.Provider;
import dev.payonce.drill.rig.WebhookEndpoint;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import tools.jackson.databind.JsonNode;

/** Sets merchants up through the admin API, as an operator would. Closing it closes their webhook endpoints. */
final class Onboarding implements AutoCloseable {
    private static final List<String> SCOPES =
            List.of("pay", "refund", "read", "manage", "stored_value", "payout", "reconcile");
    private static final String REASON = "The fault drill";

    /** Each provider's usual timeouts, cut to about a fifth, and none of its rate limits. */
    static final Map<String, Integer> SHORT_WAITS = Map.of(
            "hard_limit_ms", 3000,
            "first_look_ms", 2000,
            "poll_ms", 1000,
            "reverse_not_before_ms", 4000,
            "reverse_after_ms", 6000,
            "give_up_after_ms", 9000,
            "pay_codes_per_second", 0,
            "orders_per_second", 0,
            "refunds_per_second", 0,
            "fee_rate_bp", 60);

    private final Queue<WebhookEndpoint> endpoints = new ConcurrentLinkedQueue<>();
    private final Sandbox sandbox;
    private final History history;

    Onboarding(Sandbox sandbox, History history) {
        this.sandbox = sandbox;
        this.history = history;
    }

    /** The controller would answer the faults by turning the clients away, and leave nothing to judge. */
    static void removeLimits(Installation installation) throws IOException, InterruptedException {
        try (var caller = new Caller()) {
            for (var change : Map.of("controller", false, "payments_per_second", 0, "reads_per_second", 0)
                    .entrySet()) {
                caller.require(
                        installation.admin(),
                        "PUT",
                        "/v1/admin/switches/" + change.getKey(),
                        Map.of("value", change.getValue(), "reason", REASON));
            }
        }
    }

    Merchant merchant(Installation installation, String name, List<Provider> providers, Map<String, Integer> tuning)
            throws IOException, InterruptedException {
        try (var caller = new Caller()) {
            Access admin = installation.admin();
            long id = caller.post(admin, "/v1/admin/merchants", Map.of("merchant_no", name, "name", name))
                    .required("id")
                    .asLong();
            var payees = new EnumMap<Provider, String>(Provider.class);
            for (Provider provider : providers) {
                JsonNode account = sandbox.enrol(provider, name);
                payees.put(provider, account.required("payee").asString());
                caller.post(
                        admin,
                        "/v1/admin/merchants/" + id + "/channels",
                        Map.of(
                                "provider", provider.id(),
                                "name", "main",
                                "url", account.required("url"),
                                "credentials", account.required("credentials"),
                                "tuning", tuning));
            }
            var access = new Access(installation, newKey(caller, admin, id));
            var endpoint = new WebhookEndpoint(history::heard);
            endpoints.add(endpoint);
            endpoint.trust(subscribe(caller, access, endpoint));
            return new Merchant(name, id, access, payees);
        }
    }

    /** A secret is shown only once, so it is rotated if the first answer was lost. */
    private static String subscribe(Caller caller, Access access, WebhookEndpoint endpoint)
            throws IOException, InterruptedException {
        JsonNode added = caller.post(access, "/v1/webhook-endpoints", Map.of("url", endpoint.url()));
        String rotate = "/v1/webhook-endpoints/" + added.required("id").asString() + "/rotate-secret";
        return (added.has("secret") ? added : caller.post(access, rotate, Map.of()))
                .required("secret")
                .asString();
    }

    /** A key is shown only once, so one whose first answer was lost is of no use. */
    private static String newKey(Caller caller, Access admin, long merchant) throws IOException, InterruptedException {
        for (var patience = new Patience("an API key"); ; patience.pause(0)) {
            var terms = Map.of("key_no", UUID.randomUUID(), "merchant", merchant, "scopes", SCOPES);
            JsonNode key = caller.post(admin, "/v1/admin/keys", terms);
            if (key.hasNonNull("key")) {
                return key.required("key").asString();
            }
        }
    }

    static void collect(Merchant merchant) throws IOException, InterruptedException {
        try (var caller = new Caller()) {
            caller.require(
                    merchant.access().installation().admin(),
                    "PUT",
                    "/v1/admin/merchants/" + merchant.id() + "/settlement-terms",
                    Map.of(
                            "arrangement", "collected",
                            "provider", "alipay",
                            "recipient", Map.of("account", "2088123456789012")));
        }
    }

    /** Each becomes the other's peer, under the other's name. */
    static void link(Merchant one, Merchant other) throws IOException, InterruptedException {
        try (var caller = new Caller()) {
            JsonNode ones = caller.post(one.access(), "/v1/peers", Map.of("peer_no", other.name(), "currency", "CNY"));
            JsonNode others =
                    caller.post(other.access(), "/v1/peers", Map.of("peer_no", one.name(), "currency", "CNY"));
            caller.require(one.access(), "PUT", "/v1/peers/" + other.name() + "/link", linkTo(others));
            caller.require(other.access(), "PUT", "/v1/peers/" + one.name() + "/link", linkTo(ones));
        }
    }

    private static Map<String, Object> linkTo(JsonNode peer) {
        return Map.of(
                "url",
                peer.required("our_url"),
                "public_key",
                peer.required("our_public_key"),
                "exposure_limit",
                10_000_000,
                "reason",
                REASON);
    }

    @Override
    public void close() {
        endpoints.forEach(WebhookEndpoint::close);
    }
}
