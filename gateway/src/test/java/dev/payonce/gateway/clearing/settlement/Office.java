package dev.payonce.gateway.clearing.settlement;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.clearing.reconciliation.Cuts;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The operator and the finance staff of one shop, who end its days at the sandbox and work through the API. */
public final class Office implements AutoCloseable {
    public static final String ALIPAY_USER = "2088123456789012";

    public final Shop shop;
    public final Http admin;

    private final List<Provider> providers;

    public Office(Provider... providers) {
        this(Stage.FIRST, providers);
    }

    public Office(Stage.Node node, Provider... providers) {
        Cuts.keepClear(node.areas().infra.clock);
        this.providers = List.of(providers);
        shop = new Shop(node, providers);
        admin = new Http(
                node.url(),
                shop.areas
                        .core
                        .keys
                        .create(Shop.AUTHOR, null, "operator", Set.of(Scope.ADMIN), false)
                        .key());
    }

    public String path(String resource) {
        return "/v1/admin/merchants/" + shop.id + "/" + resource;
    }

    public Answer put(String path, Object... body) {
        return admin.send("PUT", path, Json.MAPPER.writeValueAsBytes(fields(body)));
    }

    public Office collect(String cycle) {
        put(
                        path("settlement-terms"),
                        "arrangement",
                        "collected",
                        "cycle",
                        cycle,
                        "provider",
                        "alipay",
                        "recipient",
                        fields("account", ALIPAY_USER))
                .expect(200);
        return this;
    }

    public Office direct() {
        put(path("settlement-terms"), "arrangement", "direct").expect(200);
        return this;
    }

    public Answer advance(long amount, String currency) {
        return put(path("refund-advance"), "amount", amount, "currency", currency, "reason", "Agreed")
                .expect(200);
    }

    public Answer price(Provider provider, Object from, Integer rateBp) {
        return admin.post(
                path("prices"),
                fields("provider", provider.name(), "effective_from", from.toString(), "rate_bp", rateBp));
    }

    public void refund(String refundNo, String orderNo, long amount) {
        shop.refund(refundNo, orderNo, amount).expect(201);
        shop.awaitRefund(refundNo, "succeeded");
    }

    /** Ends the day at every account, planting the differences at the first, and returns the first's date. */
    public LocalDate cut(Object... plants) {
        LocalDate date = cut(providers.getFirst(), plants);
        for (Provider other : providers.subList(1, providers.size())) {
            // Should midnight fall between two cuts, the first account catches up.
            while (cut(other).isAfter(date)) {
                date = cut(providers.getFirst());
            }
        }
        return date;
    }

    private LocalDate cut(Provider provider, Object... plants) {
        return LocalDate.parse(shop.sandbox
                .post("/sandbox/day-ends", fields("payee", shop.payee(provider), "plant", plants))
                .expect(200)
                .get("date"));
    }

    /** Cuts the day and reconciles it. */
    public LocalDate reconcile(Object... plants) {
        LocalDate date = cut(plants);
        assertThat(shop.areas.clearing.reconciliation.fetchAndReconcile(shop.id, date))
                .isEmpty();
        return date;
    }

    public List<JsonNode> settle(LocalDate date) {
        return admin.post(path("settlements"), fields("date", date.toString()))
                .expect(200)
                .list("data");
    }

    /** Ends a day that gives exactly one settlement, and waits for that to reach the status. */
    public Answer endDay(String status, Object... plants) {
        List<JsonNode> made = settle(reconcile(plants));
        assertThat(made).hasSize(1);
        return await(made.getFirst().required("id").asString(), status);
    }

    /** Waits for the webhook, which is the last thing that a status leads to. */
    public Answer await(String id, String status) {
        eventually(() -> assertThat(shop.receiver.all())
                .anyMatch(event -> event.type().equals("settlement." + status)
                        && event.data().path("id").asString().equals(id)));
        return shop.api.get("/v1/settlements/" + id).expect(200);
    }

    /** Resolves the one open discrepancy of this kind, with a key of the merchant's. */
    public Answer resolve(String kind, String outcome, Object... more) {
        var clerk = new Http(
                admin.base(),
                shop.areas
                        .core
                        .keys
                        .create(Shop.AUTHOR, shop.id, "clerk", Set.of(Scope.RECONCILE), false)
                        .key());
        String id = clerk.get("/v1/discrepancies?status=open&kind=" + kind).get("/data/0/id");
        var resolution = fields("outcome", outcome, "resolved_by", "Finance", "reason", "Checked with the provider");
        resolution.putAll(fields(more));
        return clerk.post("/v1/discrepancies/" + id + "/resolution", resolution);
    }

    public List<String> items(Answer settlement) {
        return lines(
                shop.api.all("/v1/settlements/" + settlement.get("id") + "/items?limit=2"),
                "kind",
                "order_no",
                "amount",
                "fee",
                "net");
    }

    public String settledAt(String orderNo) {
        return shop.payment(orderNo).get("settled_at");
    }

    /** Debits less credits. */
    public long balance(String account) {
        return shop.api.get("/v1/ledger/trial-balance").expect(200).list("data").stream()
                .filter(line -> line.path("account").asString().equals(account))
                .mapToLong(line -> line.required("balance").asLong())
                .sum();
    }

    /** Each of the sandbox's payouts as its state and amount. */
    public List<String> payouts() {
        return lines(
                shop.sandbox.get("/sandbox/payouts?payee=" + shop.payee(ALIPAY)).list("data"), "state", "amount");
    }

    public static List<String> lines(List<JsonNode> rows, String... names) {
        return rows.stream()
                .map(row -> Stream.of(names)
                        .map(name -> row.required(name).isNull()
                                ? "-"
                                : row.get(name).asString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    public static String totals(Answer settlement) {
        return lines(List.of(settlement.json()), "gross", "refunds", "fees", "corrections", "carried_in", "net")
                .getFirst();
    }

    @Override
    public void close() {
        shop.close();
    }
}
