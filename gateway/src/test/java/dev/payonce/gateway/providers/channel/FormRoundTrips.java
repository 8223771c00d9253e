package dev.payonce.gateway.providers.channel;

import static dev.payonce.gateway.providers.channel.Dispatches.kind;
import static dev.payonce.gateway.providers.channel.Dispatches.number;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.Outcome.Hinted;
import dev.payonce.gateway.core.instruction.Outcome.Succeeded;
import dev.payonce.gateway.core.instruction.Outcome.Waiting;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.Protocol;
import dev.payonce.sandbox.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What Alipay and UnionPay must both do over HTTP with the sandbox, which is another reading of their protocols. */
public abstract class FormRoundTrips {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final AtomicInteger ACCOUNTS = new AtomicInteger();

    @AutoClose
    private static Outbound outbound;

    @AutoClose
    private static Sandbox sandbox;

    protected final Dispatches make;
    protected final Map<String, String> credentials;
    protected final TestConnector connector;
    private final Protocol protocol;
    private final String provider;
    private final String mode;
    private final HttpServer receiver;
    private final BlockingQueue<Optional<ProviderReport>> callbacks = new LinkedBlockingQueue<>();

    @BeforeAll
    static void start() {
        outbound = new Outbound(InetAddress::isLoopbackAddress);
        sandbox = Sandbox.start(0, null);
    }

    protected FormRoundTrips(Protocol protocol, String mode) throws IOException {
        this.protocol = protocol;
        this.mode = mode;
        provider = protocol.provider().name();
        make = new Dispatches(protocol.provider(), Instant.now());
        credentials = enrol();
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        connector = connect(Map.of());
        receiver.createContext("/", this::receive);
        receiver.start();
    }

    @AfterEach
    void stop() {
        receiver.stop(0);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            pay,               Succeeded
            coupon,            Succeeded
            charge_then_error, Succeeded
            bad_signature,     Succeeded
            unsigned,          Succeeded
            unknown_status,    Succeeded
            never_confirms,    Waiting
            """)
    void onlyAQuerySettlesAPayCode(String behaviour, String found) throws IOException {
        Dispatch scan = scan(behaviour);

        assertThat(kind(connector.send(scan))).isIn("Hinted", "Waiting", "Unknown");
        ProviderReport report = connector.query(scan);
        assertThat(kind(report)).isEqualTo(found);
        assertThat(report.echo().amount()).isEqualTo(Dispatches.PRICE);
        assertThat(report.echo().number()).isEqualTo(number(scan));
    }

    @ParameterizedTest
    @ValueSource(strings = {"decline", "risk_refused"})
    void aRefusedPayCodeIsDeclinedByItsAnswerOrItsQuery(String behaviour) throws IOException {
        Dispatch scan = scan(behaviour);
        ProviderReport answer = connector.send(scan);

        assertThat(kind(answer.outcome() instanceof Hinted ? connector.query(scan) : answer))
                .startsWith("Declined");
    }

    @Test
    void aReversalReturnsTheMoneyAndARepeatStillEndsTheCharge() throws IOException {
        Dispatch scan = scan("pay");
        assertThat(kind(connector.reverse(scan))).isEqualTo("NotFound");
        assertThat(kind(connector.query(scan))).isEqualTo("NotFound");
        connector.send(scan);

        assertThat(kind(connector.reverse(scan))).isEqualTo("Declined");
        assertThat(kind(connector.reverse(scan))).isIn("Declined", "Hinted");
        assertThat(kind(connector.query(scan))).isEqualTo("Declined");
        assertThat(returned(scan)).isEqualTo(1990);
    }

    @ParameterizedTest
    @CsvSource({"refused, Rejected", "throttled, Unknown", "error, Unknown", "unsigned, Unknown"})
    void aTroubledReversalIsNotReportedAsDone(String fault, String outcome) throws IOException {
        Dispatch scan = paid();
        fault("reverse", fault);

        assertThat(kind(connector.reverse(scan))).isEqualTo(outcome);
    }

    @Test
    void aQrCodeIsPaidAfterAFailedTryAndClosingMovesNoMoney() throws IOException, InterruptedException {
        Dispatch order = make.order(Flow.QR);
        Map<String, String> action = open(order);
        assertThat(kind(connector.close(order))).isEqualTo("NotFound");
        post("scans", Map.of("number", number(order), "behaviour", "decline"));
        assertThat(kind(connector.query(order))).isIn("Waiting", "NotFound");

        post("scans", action);

        assertPaid(nextCallback().orElseThrow(), order);
        assertThat(kind(connector.close(order))).isIn("Succeeded", "Hinted");
        assertThat(returned(order)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"wrong_amount", "wrong_payee", "wrong_attach"})
    void aCallbackIsEchoedAsItCame(String alteration) throws IOException, InterruptedException {
        Dispatch order = make.order(Flow.QR);
        open(order);
        post("scans", Map.of("number", number(order), "callback", alteration));

        ReportedTerms echo = nextCallback().orElseThrow().echo();
        assertThat(echo).hasNoNullFieldsOrProperties().isNotEqualTo(echoOf(order));
    }

    @Test
    void aWronglySignedCallbackIsRefusedAndTheGoodOneAcknowledged() throws IOException, InterruptedException {
        Dispatch order = make.order(Flow.QR);
        open(order);
        post("scans", Map.of("number", number(order), "callback", "probe"));

        assertThat(nextCallback()).isEmpty();
        assertPaid(nextCallback().orElseThrow(), order);
        assertThat(post("callbacks", Map.of("number", number(order)))
                        .path("acknowledged")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void eachRefundIsPaidOnceHoweverOftenItIsSent() throws IOException {
        Dispatch charge = paid();
        for (long fen : new long[] {3, 1987}) {
            Dispatch refund = make.refund(charge, fen);
            assertThat(kind(connector.query(refund))).isEqualTo("NotFound");
            assertThat(kind(connector.send(refund))).isIn("Succeeded", "Hinted");
            assertThat(kind(connector.send(refund))).isIn("Succeeded", "Waiting");

            ProviderReport found = connector.query(refund);
            assertThat(kind(found)).isEqualTo("Succeeded");
            assertThat(found.echo().number()).isEqualTo(number(refund));
            assertThat(found.echo().amount()).isEqualTo(Money.fen(fen));
        }
        assertThat(kind(connector.send(make.refund(charge, 1)))).isIn("Declined", "Rejected");
        assertThat(returned(charge)).isEqualTo(1990);
    }

    @ParameterizedTest
    @CsvSource({
        "short_balance, Stuck",
        "auth_error, Rejected",
        "refused, Declined",
        "throttled, Unknown",
        "error, Unknown"
    })
    void aTroubledRefundEndsOnlyWhenItIsRefusedForGood(String fault, String outcome) throws IOException {
        Dispatch refund = make.refund(paid(), 600);
        fault("refund", fault);

        assertThat(kind(connector.send(refund))).isEqualTo(outcome);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"error", "throttled", "refused", "auth_error", "bad_signature", "unsigned", "unknown_status"})
    void aQueryThatFailsTellsNothing(String fault) throws IOException {
        Dispatch charge = paid();
        fault("query", fault);

        assertThat(kind(connector.query(charge))).isEqualTo("Unknown");
    }

    @Test
    void goodCredentialsPassTheCheck() throws IOException {
        assertThat(connector.check()).isEmpty();
    }

    /** Rotates, and has a callback be the first message under the new certificate. */
    protected final void assertSurvivesRotation() throws IOException, InterruptedException {
        Dispatch order = make.order(Flow.QR);
        Map<String, String> action = open(order);
        post("rotations", Map.of("payee", connector.payee()));
        post("scans", action);
        assertPaid(nextCallback().orElseThrow(), order);

        post("rotations", Map.of("payee", connector.payee(), "alternate", true));
        for (int i = 0; i < 3; i++) {
            assertThat(kind(connector.query(order))).isEqualTo("Succeeded");
        }
    }

    protected final Map<String, String> enrol() throws IOException {
        String path = "accounts/" + provider + "/shop-" + ACCOUNTS.incrementAndGet();
        return Json.readStrings(
                control("PUT", path, Map.of("mode", mode)).path("credentials").toString());
    }

    protected final TestConnector connect(Map<String, String> changes) {
        var given = new HashMap<>(credentials);
        given.putAll(changes);
        var callbackUrl = URI.create("http://127.0.0.1:" + receiver.getAddress().getPort() + "/");
        ConnectorConfig.Wire wire = (method, url, headers, body) -> outbound.call(method, url, headers, body, PATIENCE);
        return TestConnector.of(
                protocol, new ConnectorConfig(given, sandbox.url(), callbackUrl, wire, InstantSource.system()));
    }

    protected final Map<String, String> open(Dispatch order) throws IOException {
        ProviderReport report = connector.send(order);
        assertThat(report.outcome()).as(report.raw()).isInstanceOf(Waiting.class);
        return ((Waiting) report.outcome()).action();
    }

    protected final Optional<ProviderReport> nextCallback() throws InterruptedException {
        return requireNonNull(callbacks.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS), "No callback came");
    }

    protected final void assertPaid(ProviderReport report, Dispatch charge) {
        assertThat(report.outcome()).isInstanceOf(Succeeded.class);
        assertThat(report.echo()).isEqualTo(echoOf(charge));
    }

    protected static Reply get(URI url) throws IOException {
        return outbound.call("GET", url, Map.of(), new byte[0], PATIENCE);
    }

    protected static JsonNode post(String path, Map<String, ?> body) throws IOException {
        return control("POST", path, body);
    }

    private ReportedTerms echoOf(Dispatch charge) {
        return new ReportedTerms(number(charge), connector.payee(), Dispatches.PRICE, Dispatches.REFERENCE);
    }

    private Dispatch scan(String behaviour) throws IOException {
        return make.scan(post("pay-codes", Map.of("provider", provider, "behaviour", behaviour))
                .path("pay_code")
                .stringValue());
    }

    private Dispatch paid() throws IOException {
        Dispatch scan = scan("pay");
        connector.send(scan);
        return scan;
    }

    private void fault(String operation, String fault) throws IOException {
        post("faults", Map.of("payee", connector.payee(), "operation", operation, "fault", fault));
    }

    private static long returned(Dispatch charge) throws IOException {
        return control("GET", "trades?number=" + number(charge), Map.of())
                .at("/data/0/returned")
                .longValue();
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            Optional<ProviderReport> report =
                    connector.readCallback(Map.of(), exchange.getRequestBody().readAllBytes());
            callbacks.add(report);
            Reply answer = connector.acknowledge(report.isPresent());
            exchange.sendResponseHeaders(answer.status(), answer.body().length);
            exchange.getResponseBody().write(answer.body());
        }
    }

    private static JsonNode control(String method, String path, Map<String, ?> body) throws IOException {
        byte[] json = body.isEmpty() ? new byte[0] : Json.write(body).getBytes(UTF_8);
        Reply reply = outbound.call(method, sandbox.url().resolve("/sandbox/" + path), Map.of(), json, PATIENCE);
        assertThat(reply.status()).as(new String(reply.body(), UTF_8)).isEqualTo(200);
        return Json.MAPPER.readTree(reply.body());
    }
}
