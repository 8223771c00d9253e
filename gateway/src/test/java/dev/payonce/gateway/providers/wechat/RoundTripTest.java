package dev.payonce.gateway.providers.wechat;

import static dev.payonce.gateway.providers.wechat.ReadingTest.brief;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.providers.channel.TestConnector;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.sandbox.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Round trips over HTTP with the sandbox, which is another reading of the protocol, in both modes of signing. */
@ParameterizedClass
@ValueSource(strings = {"key", "certificate"})
class RoundTripTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final AtomicInteger ACCOUNTS = new AtomicInteger();

    @AutoClose
    private static final Outbound OUTBOUND = new Outbound(InetAddress::isLoopbackAddress);

    @AutoClose
    private static Sandbox sandbox;

    @AutoClose
    private final Inbox inbox = new Inbox();

    private final AtomicInteger downloads = new AtomicInteger();
    private final String mode;
    private final Map<String, String> credentials;
    private final TestConnector connector;

    @BeforeAll
    static void start() {
        sandbox = Sandbox.start(0, null);
    }

    RoundTripTest(String mode) throws IOException {
        this.mode = mode;
        JsonNode account = control("PUT", "accounts/wechat/shop-" + ACCOUNTS.incrementAndGet(), Map.of("mode", mode));
        credentials = Json.readStrings(account.path("credentials").toString());
        connector = connect(credentials);
        inbox.open(connector);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # behaviour       | the answer         | a query
            pay               | Succeeded          | Succeeded
            coupon            | Succeeded          | Succeeded
            never_confirms    | Waiting            | Waiting
            decline           | Hinted             | Declined PAYERROR, reverse
            risk_refused      | Hinted             | Declined PAYERROR, reverse
            charge_then_error | Unknown            | Succeeded
            bad_signature     | Unknown            | Succeeded
            unsigned          | Unknown            | Succeeded
            unknown_status    | Unknown            | Succeeded
            """)
    void chargesAPayCode(String behaviour, String answer, String query) throws IOException {
        Dispatch scan = scan(behaviour);

        assertThat(brief(connector.send(scan))).startsWith(answer);
        ProviderReport found = connector.query(scan);
        assertThat(brief(found)).isEqualTo(query);
        if (found.outcome() instanceof Outcome.Succeeded) {
            assertPaid(found, scan);
        }
    }

    @Test
    void aSpentPayCodeIsDeclined() throws IOException {
        Dispatch first = scan("pay");
        connector.send(first);

        assertThat(brief(
                        connector.send(Call.scan(requireNonNull(first.payCode()).digits()))))
                .startsWith("Declined AUTH");
    }

    @Test
    void aReversalReturnsTheMoneyAndCanBeRepeated() throws IOException {
        Dispatch scan = scan("pay");
        assertThat(brief(connector.reverse(scan))).isEqualTo("NotFound");
        assertThat(brief(connector.query(scan))).isEqualTo("NotFound");
        assertPaid(connector.send(scan), scan);

        assertThat(brief(connector.reverse(scan))).startsWith("Declined");
        assertThat(brief(connector.reverse(scan))).startsWith("Declined");
        assertThat(brief(connector.query(scan))).isEqualTo("Declined REVOKED");
        assertThat(books(scan).path("returned").longValue()).isEqualTo(Call.PRICE.minor());
    }

    @ParameterizedTest
    @EnumSource(names = "DESKTOP_WEB", mode = EnumSource.Mode.EXCLUDE)
    void anOrderIsPaidWithWhatThePayerWasHanded(Flow flow) throws IOException, InterruptedException {
        Dispatch order = Call.order(flow, Call.PAYER);
        Map<String, String> action = ((Outcome.Waiting) connector.send(order).outcome()).action();
        assertThat(brief(connector.query(order))).isEqualTo("Waiting");

        post(
                "scans",
                switch (flow) {
                    case QR -> action;
                    case MOBILE_WEB -> Map.of("h5_url", requireNonNull(action.get("redirect_url")));
                    default -> Map.of("pay_params", action);
                });

        assertPaid(inbox.next().orElseThrow(), order);
        assertPaid(connector.query(order), order);
        assertThat(brief(connector.close(order))).isEqualTo("Hinted");
    }

    @Test
    void anOrderCanBeSentAgainUntilItIsClosed() throws IOException {
        Dispatch order = Call.order(Flow.QR, Call.PAYER);
        assertThat(brief(connector.close(order))).isEqualTo("NotFound");
        assertThat(brief(connector.send(order))).isEqualTo("Waiting");
        assertThat(brief(connector.send(order))).isEqualTo("Waiting");

        assertThat(brief(connector.close(order))).isEqualTo("Declined CLOSED");
        assertThat(brief(connector.close(order))).startsWith("Declined");
        assertThat(brief(connector.query(order))).isEqualTo("Declined CLOSED");
        assertThat(brief(connector.send(order))).isEqualTo("Declined ORDER_CLOSED");
    }

    @Test
    void theProbeIsRefusedAndTheTrueCopyAcknowledged() throws IOException, InterruptedException {
        Dispatch order = Call.order(Flow.QR, Call.PAYER);
        connector.send(order);

        post("scans", Map.of("number", number(order), "callback", "probe"));

        assertThat(inbox.next()).isEmpty();
        assertPaid(inbox.next().orElseThrow(), order);
        assertThat(post("callbacks", Map.of("number", number(order)))
                        .path("acknowledged")
                        .booleanValue())
                .isTrue();
    }

    @Test
    void followsARotationWithOneDownload() throws IOException, InterruptedException {
        Dispatch order = Call.order(Flow.QR, Call.PAYER);
        connector.send(order);
        assertThat(downloads.getAndSet(0)).isEqualTo(mode.equals("key") ? 0 : 1);

        post("rotations", Map.of("payee", connector.payee(), "alternate", true));
        post("scans", Map.of("number", number(order), "callback", "repeated"));

        for (int copy = 0; copy < 3; copy++) {
            assertPaid(inbox.next().orElseThrow(), order);
            assertPaid(connector.query(order), order);
        }
        assertThat(downloads).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bad_signature", "unsigned"})
    void certificatesAreNotTakenFromAListThatDoesNotVerify(String fault) throws IOException, InterruptedException {
        Dispatch order = Call.order(Flow.QR, Call.PAYER);
        connector.send(order);
        post("rotations", Map.of("payee", connector.payee()));
        post("faults", Map.of("payee", connector.payee(), "operation", "certificates", "fault", fault));

        post("callbacks", Map.of("number", number(order), "state", "paid"));

        assertThat(inbox.next()).isEmpty();
    }

    @Test
    void aRefundSentTwiceIsPaidOutOnce() throws IOException, InterruptedException {
        Dispatch scan = scan("coupon");
        connector.send(scan);
        Dispatch refund = Call.refund(scan, 600);
        assertThat(brief(connector.query(refund))).isEqualTo("NotFound");

        connector.send(refund);
        ProviderReport told = inbox.next().orElseThrow();

        assertThat(told.echo()).isEqualTo(new ReportedTerms(number(refund), connector.payee(), Money.fen(600), null));
        assertThat(told.outcome()).isInstanceOf(Outcome.Succeeded.class);
        assertThat(connector.send(refund).outcome()).isEqualTo(told.outcome());
        assertThat(connector.query(refund).outcome()).isEqualTo(told.outcome());
        assertThat(books(scan).path("returned").longValue()).isEqualTo(600);
    }

    @ParameterizedTest
    @CsvSource({
        "short_balance, Stuck NOT_ENOUGH, NotFound",
        "auth_error, Rejected SIGN_ERROR, NotFound",
        "throttled, Unknown, NotFound",
        "refused, Declined USER_ACCOUNT_ABNORMAL, NotFound",
        "error, Unknown, Succeeded"
    })
    void readsARefundThatGoesWrong(String fault, String answer, String query) throws IOException {
        Dispatch scan = scan("pay");
        connector.send(scan);
        Dispatch refund = Call.refund(scan, 600);
        post("faults", Map.of("payee", connector.payee(), "operation", "refund", "fault", fault));

        assertThat(brief(connector.send(refund))).isEqualTo(answer);
        assertThat(brief(connector.query(refund))).isEqualTo(query);
    }

    @Test
    void learnsWhoThePayerIs() throws IOException {
        URI page = connector.signInUrl(URI.create("http://127.0.0.1/back")).orElseThrow();
        String back = requireNonNull(OUTBOUND.call("GET", page, Map.of(), new byte[0], PATIENCE)
                .headers()
                .get("location"));
        String code = back.replaceFirst(".*[?&]code=([^&]*).*", "$1");

        assertThat(connect(with("app_secret", "wrong")).payerId(Flow.IN_WALLET, code))
                .isEmpty();
        assertThat(connector.payerId(Flow.IN_WALLET, code)).isPresent();
        assertThat(connector.payerId(Flow.MINI_PROGRAM, "from-wx-login")).isPresent();
    }

    @Test
    void checkNamesTheCredentialThatIsWrong() throws IOException {
        assertThat(connector.check()).isEmpty();

        assertThat(problem("private_key", Script.base64(Script.MERCHANT.getPrivate())))
                .contains("private_key");
        assertThat(problem("serial_no", "ABCDEF")).contains("serial_no");
        assertThat(problem("mch_id", "1")).contains("mch_id");
        if (mode.equals("key")) {
            assertThat(problem("public_key", Script.base64(Script.MERCHANT.getPublic())))
                    .contains("public key");
            assertThat(problem("public_key_id", "PUB_KEY_ID_1")).contains("public_key_id");
        } else {
            assertThat(problem("api_v3_key", Script.API_V3_KEY)).contains("api_v3_key");
        }
    }

    private String problem(String name, String value) throws IOException {
        return connect(with(name, value)).check().orElseThrow();
    }

    private Map<String, String> with(String name, String value) {
        var changed = new HashMap<>(credentials);
        changed.put(name, value);
        return changed;
    }

    private TestConnector connect(Map<String, String> given) {
        ConnectorConfig.Wire wire = (method, url, headers, body) -> {
            if (url.getPath().equals("/v3/certificates")) {
                downloads.incrementAndGet();
            }
            return OUTBOUND.call(method, url, headers, body, PATIENCE);
        };
        return TestConnector.of(
                WeChatPay.PROTOCOL,
                new ConnectorConfig(given, sandbox.url(), inbox.url(), wire, InstantSource.system()));
    }

    private void assertPaid(ProviderReport report, Dispatch charge) {
        assertThat(report.outcome()).isInstanceOf(Outcome.Succeeded.class);
        assertThat(report.echo())
                .isEqualTo(new ReportedTerms(number(charge), connector.payee(), Call.PRICE, Call.REFERENCE));
    }

    private static String number(Dispatch dispatch) {
        return dispatch.instruction().no().value();
    }

    private static Dispatch scan(String behaviour) throws IOException {
        JsonNode issued = post("pay-codes", Map.of("provider", "wechat", "behaviour", behaviour));
        return Call.scan(issued.path("pay_code").stringValue());
    }

    private static JsonNode books(Dispatch charge) throws IOException {
        return control("GET", "trades?number=" + number(charge), Map.of())
                .path("data")
                .path(0);
    }

    private static JsonNode post(String path, Map<String, ?> body) throws IOException {
        return control("POST", path, body);
    }

    private static JsonNode control(String method, String path, Map<String, ?> body) throws IOException {
        byte[] json = body.isEmpty() ? new byte[0] : Json.write(body).getBytes(UTF_8);
        Reply reply = OUTBOUND.call(method, sandbox.url().resolve("/sandbox/" + path), Map.of(), json, PATIENCE);
        assertThat(reply.status()).as(new String(reply.body(), UTF_8)).isEqualTo(200);
        return Json.MAPPER.readTree(reply.body());
    }
}
