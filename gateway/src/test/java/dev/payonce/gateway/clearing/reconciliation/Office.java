package dev.payonce.gateway.clearing.reconciliation;

import static dev.payonce.gateway.support.Http.fields;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.file.ScratchFile;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.providers.connector.Fetch;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A shop with its back office: it ends the sandbox's days, reconciles them, and reads the books. */
final class Office implements AutoCloseable {
    final Shop shop;
    final Http api;

    Office(Provider... providers) {
        this(Stage.FIRST, providers);
    }

    Office(Stage.Node node, Provider... providers) {
        Cuts.keepClear(node.areas().infra.clock);
        shop = new Shop(node, providers);
        api = new Http(
                node.url(),
                shop.areas
                        .core
                        .keys
                        .create(Shop.AUTHOR, shop.id, "office", Set.of(Scope.RECONCILE), false)
                        .key());
        shop.contractFees();
    }

    static Map<String, Object> plant(String kind, String number, Object... more) {
        Map<String, Object> plant = fields("kind", kind, "number", number);
        plant.putAll(fields(more));
        return plant;
    }

    /** Pays, and returns the number that the provider knows the payment by. */
    String paid(String orderNo, Provider provider, Object... more) {
        return shop.paid(orderNo, provider, more).get("/attempts/0/number");
    }

    String number(String orderNo) {
        return shop.payment(orderNo).get("/attempts/0/number");
    }

    String refunded(String refundNo, String orderNo, long amount) {
        shop.refund(refundNo, orderNo, amount).expect(201);
        return shop.awaitRefund(refundNo, "succeeded").get("number");
    }

    LocalDate endDay(Provider provider, Object... plants) {
        return LocalDate.parse(shop.sandbox
                .post("/sandbox/day-ends", fields("payee", shop.payee(provider), "plant", plants))
                .expect(200)
                .get("date"));
    }

    LocalDate reconcileDay(Provider provider, Object... plants) {
        LocalDate date = endDay(provider, plants);
        assertThat(fetch(provider, date)).isEmpty();
        return date;
    }

    Optional<String> fetch(Provider provider, LocalDate date) {
        return shop.areas
                .clearing
                .reconciliation
                .fetchAndReconcile(new ProviderAccount(shop.id, provider, shop.payee(provider)), date, _ -> {})
                .map(Reconciliation.Outstanding::reason);
    }

    /** The day's trade bill, as someone would download it from the provider. */
    byte[] download(Provider provider, LocalDate date) throws IOException {
        Channel channel = shop.areas.providers.channels.of(shop.id).stream()
                .filter(each -> each.route().provider().equals(provider))
                .findFirst()
                .orElseThrow();
        try (ScratchFile file = ScratchFile.create("bill")) {
            assertThat(channel.connector().fetchBill(date, BillKind.TRADES, file.path()))
                    .isEqualTo(Fetch.FETCHED);
            return Files.readAllBytes(file.path());
        }
    }

    Answer upload(byte[] file, LocalDate date) {
        return api.send("POST", "/v1/bills?date=" + date, file);
    }

    List<JsonNode> discrepancies(String status) {
        return api.all("/v1/discrepancies?limit=3&status=" + status);
    }

    /** The whole queue, each as its status, kind and difference: "open amount 1". */
    List<String> queue() {
        return api.all("/v1/discrepancies?limit=50").stream()
                .map(each -> Stream.of("status", "kind", "difference")
                        .map(field -> each.required(field).asString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    Answer resolve(JsonNode discrepancy, String outcome, Object... more) {
        Map<String, Object> resolution =
                fields("outcome", outcome, "resolved_by", "Finance", "reason", "Asked the provider");
        resolution.putAll(fields(more));
        return api.post("/v1/discrepancies/" + discrepancy.required("id").asLong() + "/resolution", resolution);
    }

    /** Runs a query in which the one parameter is the merchant. */
    List<String> select(String sql) {
        return shop.areas.infra.database.snapshot(handle ->
                handle.select(sql, shop.id.value()).mapTo(String.class).list());
    }

    /** Each as its kind, order, amount and fee: "payment tea 1850 11". */
    List<String> confirmations() {
        return select(
                "SELECT concat_ws(' ', kind, reference, amount, provider_fee) FROM confirmation WHERE merchant_id = ?");
    }

    List<String> disputed() {
        return select("SELECT reference FROM disputed_payment WHERE merchant_id = ?");
    }

    /** Debits less credits. */
    long balance(String account) {
        return Long.parseLong(select("""
                SELECT coalesce(sum(amount * ((debit = '%1$s')::int - (credit = '%1$s')::int)), 0)
                FROM ledger_entry WHERE merchant_id = ?""".formatted(account)).getFirst());
    }

    void assertBooksAgree(Provider provider) {
        Answer theirs = shop.sandbox
                .get("/sandbox/balances?payee=" + shop.payee(provider))
                .expect(200);
        assertThat(balance(Entry.providerAccount(provider, shop.payee(provider))))
                .as("%s: %s", provider, theirs.text())
                .isEqualTo(Long.parseLong(theirs.get("net")));
    }

    @Override
    public void close() {
        shop.close();
    }
}
