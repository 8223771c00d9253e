package dev.payonce.gateway.support;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Stage.SANDBOX;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.alert.AlertView;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.core.alert.MonitorRun;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.support.Http.Answer;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import tools.jackson.databind.JsonNode;

/** A new merchant with a key, a sandbox account at each given provider, and a webhook receiver. */
public final class Shop implements AutoCloseable {
    /** The providers' timeouts, shortened. The wait for the provider, 1.1 s, is still below the hard limit. */
    public static final Map<String, String> QUICK = Map.of(
            "hard_limit_ms", "2500",
            "first_look_ms", "1500",
            "poll_ms", "200",
            "reverse_not_before_ms", "3000",
            "reverse_after_ms", "4000",
            "give_up_after_ms", "5000",
            "linger_ms", "15000",
            "pay_codes_per_second", "0");

    public static final Author AUTHOR = Author.of("test", "Setting up.");

    private static final Set<Alert.Kind> WATCHED = Set.of(
            Alert.Kind.UNKNOWN_TOO_LONG,
            Alert.Kind.CHANNEL_UNHEALTHY,
            Alert.Kind.DISCREPANCY_AGEING,
            Alert.Kind.WEBHOOK_BACKLOG,
            Alert.Kind.OFFLINE_DEBT_AGEING,
            Alert.Kind.CERTIFICATE_EXPIRING);

    /** The record of changes takes one at a time. On a busy machine, dozens of shops that queue for it would empty the pool. */
    private static final Semaphore RULE_CHANGES = new Semaphore(2, true);

    public final Areas areas;
    public final MerchantId id;
    public final Http api;
    public final Http sandbox;
    public final Receiver receiver = new Receiver();
    public final String webhookSecret;

    private final Map<Provider, String> payees = new TreeMap<>();

    public Shop(Provider... providers) {
        this(Stage.FIRST, providers);
    }

    public Shop(Stage.Node node, Provider... providers) {
        areas = node.areas();
        sandbox = node.sandbox();
        id = inTurn(() -> areas.core.merchants.create(AUTHOR, "Shop " + Tokens.random(10)))
                .id();
        api = new Http(
                node.url(),
                inTurn(() -> areas.core.keys.create(
                                AUTHOR,
                                id,
                                "test",
                                EnumSet.of(Scope.PAY, Scope.REFUND, Scope.READ, Scope.MANAGE, Scope.STORED_VALUE),
                                false))
                        .key());
        for (Provider provider : providers) {
            open(provider, "key");
        }
        webhookSecret = inTurn(() -> api.post("/v1/webhook-endpoints", fields("url", receiver.url())))
                .expect(201)
                .get("secret");
    }

    private static <T> T inTurn(Supplier<T> ruleChange) {
        RULE_CHANGES.acquireUninterruptibly();
        try {
            return ruleChange.get();
        } finally {
            RULE_CHANGES.release();
        }
    }

    /** Enrols an account of this shop's at the sandbox. It is no channel until it is {@link #put}. */
    public ChannelSpec account(Provider provider, String name, String mode) {
        Answer account = sandbox.send(
                        "PUT",
                        "/sandbox/accounts/" + provider.name() + "/" + name + "-" + Tokens.random(10),
                        Json.write(fields("mode", mode)).getBytes(UTF_8))
                .expect(200);
        Map<String, String> credentials =
                Json.readStrings(account.json().required("credentials").toString());
        return new ChannelSpec(provider, name, URI.create(account.get("url")), credentials, 1, true, QUICK);
    }

    /** Gives the shop its main channel to the provider, in key or certificate mode. */
    public void open(Provider provider, String mode) {
        payees.put(provider, put(account(provider, "main", mode)).route().payee());
    }

    public Channel put(ChannelSpec spec) {
        return inTurn(() -> areas.providers.channels.put(AUTHOR, id, spec));
    }

    /** Has the bills' fees checked against the sandbox's rate. */
    public void contractFees() {
        areas.providers.channels.of(id).forEach(channel -> {
            ChannelSpec spec = channel.spec();
            var tuning = new HashMap<>(spec.tuning());
            tuning.put("fee_rate_bp", "60");
            put(new ChannelSpec(spec.provider(), spec.name(), spec.url(), spec.credentials(), 1, true, tuning));
        });
    }

    public String payee(Provider provider) {
        return payees.get(provider);
    }

    public Http at(Stage.Node node) {
        return new Http(node.url(), api.key());
    }

    /** An 18.50 yuan milk tea, with the given fields added or replaced. */
    public static Map<String, Object> sale(String orderNo, Object... more) {
        Object[] usual = {"order_no", orderNo, "amount", 1850, "currency", "CNY", "subject", "奶茶"};
        return fields(Stream.concat(Arrays.stream(usual), Arrays.stream(more)).toArray());
    }

    public Answer pay(String orderNo, Object... more) {
        return api.post("/v1/payments", sale(orderNo, more));
    }

    /** Pays with a good code, and waits until that is known. */
    public Answer paid(String orderNo, Provider provider, Object... more) {
        Map<String, Object> sale = sale(orderNo, more);
        sale.put("pay_code", payersCode(provider, "pay"));
        api.post("/v1/payments", sale).expect(201);
        return await(orderNo, "paid");
    }

    /** Opens a QR payment, and waits for its code. */
    public Answer qr(String orderNo, Provider provider, Object... more) {
        Map<String, Object> sale = sale(orderNo, more);
        sale.put("provider", provider.name());
        api.post("/v1/payments", sale).expect(201);
        eventually(() -> assertThat(payment(orderNo).get("qr_code")).isNotNull());
        return payment(orderNo);
    }

    public Answer payment(String orderNo) {
        return api.get("/v1/payments/" + orderNo).expect(200);
    }

    /** Waits for the payment to leave {@code accepted}, and asserts where it ended. */
    public Answer await(String orderNo, String status) {
        Answer payment = api.get("/v1/payments/" + orderNo + "?wait=40").expect(200);
        assertThat(payment.get("status")).as(() -> log(orderNo).text()).isEqualTo(status);
        return payment;
    }

    public Answer log(String orderNo) {
        return api.get("/v1/payments/" + orderNo + "/log").expect(200);
    }

    /** Each piece of evidence as its source, its outcome and the state that it led to: "query not_found open". */
    public List<String> evidence(String orderNo) {
        return log(orderNo).list("evidence").stream()
                .map(item -> Stream.of("source", "outcome", "state")
                        .map(field -> item.required(field).asString().split(":", 2)[0])
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    public Answer refund(String refundNo, String orderNo, long amount) {
        return api.post("/v1/refunds", fields("refund_no", refundNo, "order_no", orderNo, "amount", amount));
    }

    public Answer awaitRefund(String refundNo, String status) {
        Answer refund = api.get("/v1/refunds/" + refundNo + "?wait=40").expect(200);
        assertThat(refund.get("status"))
                .as(() -> log(refund.get("order_no")).text())
                .isEqualTo(status);
        return refund;
    }

    /** Waits until exactly these events about the order have arrived, in any order, each signed. */
    public List<Receiver.Received> awaitEvents(String orderNo, String... types) {
        eventually(() -> assertThat(receiver.taken(orderNo))
                .extracting(Receiver.Received::type)
                .containsExactlyInAnyOrder(types));
        assertThat(receiver.taken(orderNo)).allMatch(event -> event.signedWith(webhookSecret));
        return receiver.taken(orderNo);
    }

    /** Leaves out the kinds that the alert monitor finds, which come and go with the time. */
    public List<Alert.Kind> alerts() {
        return areas.core.alerts.list(new Alerts.Filter(null, null, id), null, 10_000).data().stream()
                .map(AlertView::kind)
                .filter(kind -> !WATCHED.contains(kind))
                .toList();
    }

    /** Has the alert monitor check, until the shop's alerts of this kind have resolved by themselves. */
    public void awaitCleared(Alert.Kind kind) {
        eventually(() -> {
            MonitorRun.once(areas);
            assertThat(isCleared(kind)).as("%s is cleared", kind).isTrue();
        });
    }

    /** Whether the shop has had alerts of this kind, and all of them are resolved. */
    public boolean isCleared(Alert.Kind kind) {
        List<AlertView> alerts = areas.core
                .alerts
                .list(new Alerts.Filter(null, kind, id), null, 100)
                .data();
        return !alerts.isEmpty() && alerts.stream().allMatch(alert -> alert.status() == AlertView.Status.RESOLVED);
    }

    /** Scripts a fault on this shop's account, for the next {@code times} such calls, or with -1 until cleared. */
    public void fault(Provider provider, String operation, String fault, int times, Object... more) {
        Map<String, Object> script =
                fields("payee", payee(provider), "operation", operation, "fault", fault, "times", times);
        script.putAll(fields(more));
        sandbox.post("/sandbox/faults", script).expect(200);
    }

    public void clearFaults(Provider provider) {
        sandbox.send("DELETE", "/sandbox/faults?payee=" + payee(provider), new byte[0])
                .expect(200);
    }

    /** The provider's own books for this shop's account. */
    public List<JsonNode> trades(Provider provider) {
        return sandbox.get("/sandbox/trades?payee=" + payee(provider))
                .expect(200)
                .list("data");
    }

    /** What the payers are out of pocket, by the providers' books. */
    public long kept() {
        return payees.keySet().stream()
                .flatMap(provider -> trades(provider).stream())
                .mapToLong(trade -> trade.required("charged").asLong()
                        - trade.required("returned").asLong())
                .sum();
    }

    /** A pay code at this shop's own sandbox. */
    public String payersCode(Provider provider, String behaviour, Object... more) {
        return payCode(sandbox, provider, behaviour, more);
    }

    /** A pay code at the shared sandbox. */
    public static String payCode(Provider provider, String behaviour, Object... more) {
        return payCode(SANDBOX, provider, behaviour, more);
    }

    private static String payCode(Http sandbox, Provider provider, String behaviour, Object... more) {
        Map<String, Object> script = fields("provider", provider.name(), "behaviour", behaviour);
        script.putAll(fields(more));
        return sandbox.post("/sandbox/pay-codes", script).expect(200).get("pay_code");
    }

    /** The payer scans the payment's QR code. */
    public static Answer scan(Answer payment, Object... more) {
        Map<String, Object> scan = fields("qr_code", payment.get("qr_code"));
        scan.putAll(fields(more));
        return SANDBOX.post("/sandbox/scans", scan);
    }

    public static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .atMost(Duration.ofSeconds(40))
                .untilAsserted(assertion);
    }

    /** Runs the calls at the same moment, and returns their results in order. */
    public static <T> List<T> atOnce(int count, IntFunction<T> call) {
        var start = new Phaser(count);
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            return IntStream.range(0, count)
                    .mapToObj(i -> CompletableFuture.supplyAsync(
                            () -> {
                                start.arriveAndAwaitAdvance();
                                return call.apply(i);
                            },
                            threads))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();
        }
    }

    /** Removes the shop's endpoints, so that nothing is retried against a port that another test may get. */
    @Override
    public void close() {
        inTurn(() -> {
            areas.core.endpoints.of(id).forEach(endpoint -> areas.core.endpoints.remove(AUTHOR, id, endpoint.id()));
            return true;
        });
        receiver.close();
    }
}
