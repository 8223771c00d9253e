package dev.payonce.gateway.app.cli;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Stage.SANDBOX;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.app.cli.Operator.Run;
import dev.payonce.gateway.infra.postgres.PrivatePostgres;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Receiver;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A real {@code kill -9}, twice, while tills pay and retry. The provider's own books are the judge. */
class KillTest {
    private static final int ORDERS = 300;
    private static final int TILLS = 24;
    private static final int TRIES = 900;
    private static final List<String> BEHAVIOURS = List.of(
            "pay",
            "decline",
            "pay",
            "needs_pin",
            "pay",
            "never_confirms",
            "charge_then_hang",
            "charge_then_error",
            "lost_request",
            "slow",
            "late_request",
            "pays_before_reversal",
            "half_answer");

    private record Order(String number, String payCode) {}

    private final Map<Order, Answer> acknowledged = new ConcurrentHashMap<>();

    @Test
    void everyPaymentEndsAsTheProviderHasItAndTheShopIsTold(@TempDir Path home) throws Exception {
        try (var receiver = new Receiver();
                var tills = Executors.newFixedThreadPool(TILLS);
                var operator = new Operator(home)) {
            operator.environment.put("PAYONCE_WEBHOOK_NETWORKS", "127.0.0.1");
            operator.environment.put("PAYONCE_PORT", Integer.toString(Stage.freePort()));
            Run gateway = operator.start("serve");
            var url = gateway.awaitUrl();
            operator.json("merchant create shop");
            var api = new Http(
                    url,
                    Json.MAPPER
                            .readTree(operator.start("key create --merchant shop --json")
                                    .exits(0)
                                    .out())
                            .required("key")
                            .asString());
            JsonNode account = operator.addChannel("shop", "wechat", Shop.QUICK);
            String secret = api.post("/v1/webhook-endpoints", fields("url", receiver.url()))
                    .expect(201)
                    .get("secret");
            List<Order> orders =
                    IntStream.range(0, ORDERS).mapToObj(KillTest::order).toList();

            // A kill lands in the middle of each of the first two rushes.
            int rush = ORDERS / 3;
            for (int from = 0; from < ORDERS; from += rush) {
                var halfway = new CountDownLatch(rush / 2);
                List<CompletableFuture<Void>> sales = orders.subList(from, from + rush).stream()
                        .map(order -> CompletableFuture.runAsync(() -> payUntilAnswered(api, order), tills)
                                .thenRun(halfway::countDown))
                        .toList();
                if (from + rush < ORDERS) {
                    assertThat(halfway.await(90, TimeUnit.SECONDS)).isTrue();
                    gateway.kill();
                    assertThat(sales).as("sales under way at the kill").anyMatch(sale -> !sale.isDone());
                    gateway = operator.start("serve");
                    gateway.awaitUrl();
                }
                sales.forEach(CompletableFuture::join);
            }

            Map<Order, String> endings = new ConcurrentHashMap<>();
            orders.forEach(order -> endings.put(order, awaitEnding(api, order)));
            assertThat(endings.values()).contains("paid", "failed").doesNotContain("accepted");
            eventually(() -> assertBooksAgree(account, endings));
            eventually(() -> assertThat(receiver.all().stream()
                            .filter(event -> event.type().equals("payment.paid") && event.signedWith(secret))
                            .map(event -> event.data().required("order_no").asString())
                            .distinct())
                    .containsExactlyInAnyOrderElementsOf(orders.stream()
                            .filter(order -> endings.get(order).equals("paid"))
                            .map(Order::number)
                            .toList()));
            operator.start("audit").exits(0);

            var secrets = new ArrayList<>(orders.stream().map(Order::payCode).toList());
            secrets.add(api.key());
            secrets.add(secret);
            secrets.add(account.at("/credentials/api_v3_key").asString());
            secrets.add(account.at("/credentials/private_key")
                    .asString()
                    .lines()
                    .toList()
                    .get(5));
            secrets.add(Operator.read(home.resolve("data/master.key")).strip());
            String stored = everyRow(home.resolve("data"));
            assertThat(stored).contains(orders.getLast().number);
            String written = stored + operator.logs() + Operator.read(home.resolve("data/postgres.log"));
            assertThat(secrets).noneMatch(written::contains);
        }
    }

    private static Order order(int index) {
        String behaviour = BEHAVIOURS.get(index % BEHAVIOURS.size());
        return new Order(behaviour + "-" + index, Shop.payCode(WECHAT, behaviour, "after_ms", 700));
    }

    private void payUntilAnswered(Http api, Order order) {
        for (int i = 0; i < TRIES; i++) {
            try {
                Answer answer = api.post("/v1/payments", Shop.sale(order.number, "pay_code", order.payCode));
                if (answer.status() != 503) {
                    assertThat(answer.status()).as(answer.text()).isIn(200, 201);
                    acknowledged.put(order, answer);
                    return;
                }
            } catch (UncheckedIOException _) {
                // The gateway is down. The till sends the same sale again.
            }
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
        throw new AssertionError(order.number + " was never answered");
    }

    /** What the till was told must still stand. */
    private String awaitEnding(Http api, Order order) {
        Answer ending = api.get("/v1/payments/" + order.number + "?wait=50").expect(200);
        Answer told = acknowledged.get(order);
        assertThat(ending.get("accepted_at")).isEqualTo(told.get("accepted_at"));
        assertThat(told.get("status")).as(order.number).isIn("accepted", ending.get("status"));
        return ending.get("status");
    }

    private static void assertBooksAgree(JsonNode account, Map<Order, String> endings) {
        Map<String, List<JsonNode>> books =
                SANDBOX.get("/sandbox/trades?payee=" + account.required("payee").asString()).list("data").stream()
                        .collect(groupingBy(trade -> trade.required("pay_code").asString()));
        endings.forEach((order, status) -> {
            List<JsonNode> trades = books.getOrDefault(order.payCode, List.of());
            assertThat(trades).as(order.number).hasSizeLessThanOrEqualTo(1);
            long kept = trades.stream()
                    .mapToLong(trade -> trade.required("charged").asLong()
                            - trade.required("returned").asLong())
                    .sum();
            assertThat(kept)
                    .as("%s is %s: %s", order.number, status, trades)
                    .isEqualTo(status.equals("paid") ? 1850 : 0);
        });
    }

    private static String everyRow(Path data) {
        return Jdbi.create(PrivatePostgres.running(data).orElseThrow())
                .withHandle(handle -> handle.select("""
                        SELECT string_agg(table_to_xml(quote_ident(tablename)::regclass, false, false, '')::text, '')
                        FROM pg_tables WHERE schemaname = 'public'""").mapTo(String.class).one());
    }
}
