package dev.payonce.gateway.core.server;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.Shop.sale;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.util.RawValue;

/** Each bad request differs from a good one in one way, is refused by name, and leaves nothing behind. */
@Audited
class BadRequestsTest {
    @AutoClose
    private static final Shop SHOP = new Shop(WECHAT);

    private static final String CODE = payCode(WECHAT, "pay");

    private final Unharmed unharmed = new Unharmed(SHOP);

    @BeforeAll
    static void aGoodRequestIsTaken() {
        SHOP.paid("paid", WECHAT);
    }

    @AfterEach
    void nothingWasRecordedOrLogged() {
        unharmed.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            amount       | 18.5
            amount       | 1850.0
            amount       | 0
            amount       | -0
            amount       | -1850
            amount       | 10000000001
            amount       | 9223372036854775808
            amount       | 18446744073709553466
            amount       | "1850"
            amount       | 1e3
            amount       | 1e99999999999
            amount       | 01850
            amount       | 0x73a
            amount       | NaN
            amount       | true
            amount       | [1850]
            amount       | null
            amount       | 1850,"amount":1850
            amount       | 1,"\\u0061mount":1850
            amonut       | 1850
            order_no     | 7
            order_no     | ""
            order_no     | ".."
            order_no     | "a/b"
            order_no     | "a b"
            order_no     | "tea\\n"
            order_no     | "订单"
            currency     | 156
            subject      | " "
            subject      | "a\\u0000b"
            subject      | "a\\r\\nb"
            subject      | "half \\ud83e"
            subject      | "\\uddcb\\ud83e"
            subject      | "\\x41"
            terminal     | "\\u0000"
            payer_ref    | {}
            pay_code     | 134567890123456789
            pay_code     | "1345"
            pay_code     | "１３４５６７８９０１２３４５６７８９"
            provider     | "cash"
            provider     | "alipay"
            flow         | "qr"
            another_sale | "true"
            return_url   | "javascript:alert(1)"
            expires_at   | "tomorrow"
            expires_at   | "2099-01-01T00:00:00"
            expires_at   | "2001-01-01T00:00:00Z"
            expires_at   | "+999999999-01-01T00:00:00Z"
            metadata     | [1]
            metadata     | {"a":1,"a":2}
            metadata     | {"a":["\\u0000"]}
            metadata     | {"\\ud83e":1}
            metadata     | {"a":1e99999999999}
            """)
    void aBadValue(String field, String json) {
        assertInvalid(SHOP.api.post("/v1/payments", with(field, json)), field);
    }

    static Stream<Arguments> bodies() {
        String good = with("subject", "\"tea\"");
        return Stream.of(
                body("a long number", "order_no", with("order_no", quoted("a", 65))),
                body("a long subject", "subject", with("subject", quoted("🧋", 128))),
                body("a long terminal", "terminal", with("terminal", quoted("a", 65))),
                body("long metadata", "metadata", with("metadata", "{\"a\":" + quoted("a", 4096) + "}")),
                body("endless digits", "amount", with("amount", "9".repeat(50_000))),
                body("a long name", "body", "{" + quoted("a", 50_000) + ":1}"),
                body("deep objects", "metadata", with("metadata", "{\"a\":".repeat(9000) + "1" + "}".repeat(9000))),
                body("deep arrays", "body", "[".repeat(60_000)),
                body("a raw NUL", "subject", with("subject", "\"a\0\"")),
                body("nothing", "order_no", ""),
                body("only space", "body", " "),
                body("null", "body", "null"),
                body("an array", "body", "[" + good + "]"),
                body("a form", "body", "order_no=tea&amount=1850"),
                body("trailing junk", "body", good + "junk"),
                body("a second object", "body", good + good),
                body("cut short", "pay_code", good.substring(0, good.length() - 3)),
                argumentSet("UTF-16", "body", good.getBytes(UTF_16)),
                argumentSet("a stray byte", "body", latin1(good.replace("\"tea\"", "\"\u00ff\""))),
                argumentSet("an over-long sequence", "body", latin1(good.replace("\"tea\"", "\"\u00c0\u00af\""))),
                argumentSet("a surrogate", "body", latin1(good.replace("\"tea\"", "\"\u00ed\u00a0\u0080\""))));
    }

    @ParameterizedTest
    @MethodSource("bodies")
    void aBadBody(String field, byte[] body) {
        assertInvalid(SHOP.api.send("POST", "/v1/payments", body), field);
    }

    @Test
    void aMissingField() {
        for (String field : sale("new").keySet()) {
            assertInvalid(SHOP.pay("new", field, null), field);
        }
    }

    @Test
    void aHugeBody() {
        Answer answer = SHOP.api.post("/v1/payments", with("subject", quoted("a", 5_000_000)));
        assertThat(answer.expect(413).get("field")).isEqualTo("body");
    }

    @Test
    void aCurrencyThatIsNotTaken() {
        assertThat(SHOP.pay("new", "currency", "cny").expect(400).get("field")).isEqualTo("currency");
    }

    @Test
    void aUrlThatIsTooLongOnceEncoded() {
        String url = SHOP.receiver.url() + "茶".repeat(900);
        assertInvalid(SHOP.api.post("/v1/webhook-endpoints", fields("url", url)), "url");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            amount          | /v1/refunds                            | {"refund_no":"r","order_no":"paid","amount":0.5}
            amount          | /v1/refunds                            | {"refund_no":"r","order_no":"paid","amount":-1}
            amount          | /v1/refunds                            | {"refund_no":"r","order_no":"paid"}
            refund_no       | /v1/refunds                            | {"order_no":"paid","amount":1}
            force           | /v1/payments/paid/close                | {"force":true}
            url             | /v1/webhook-endpoints                  | {"url":"hook"}
            overlap_seconds | /v1/webhook-endpoints/ep/rotate-secret | {"overlap_seconds":604801}
            endpoint_id     | /v1/events/evt/replay                  | {"endpoint_id":7}
            """)
    void aBadFieldOnAnotherRoute(String field, String path, String body) {
        assertInvalid(SHOP.api.post(path, body), field);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            wait      | /v1/payments/paid?wait=-1
            wait      | /v1/payments/paid?wait=1.5
            wait      | /v1/payments/paid?wait=
            wait      | /v1/payments/paid?wait
            wait      | /v1/payments/paid?wait=1&wait=2
            limit     | /v1/payments?limit=0
            limit     | /v1/payments?limit=201
            limit     | /v1/payments?limit=4294967297
            status    | /v1/payments?status=PAID
            from      | /v1/payments?from=yesterday
            to        | /v1/payments?to=2027-02-30T00:00:00Z
            terminal  | /v1/payments?terminal=%00
            cursor    | /v1/payments?cursor=page2
            cursor    | /v1/payments?cursor=99999999999999999999_a
            cursor    | /v1/payments?cursor=1_%00
            cursor    | /v1/refunds?cursor=page2
            cursor    | /v1/events?cursor=1798900000000_tea
            order_no  | /v1/events?order_no=%00
            order_no  | /v1/payments/a%00b
            order_no  | /v1/payments/%FF
            order_no  | /v1/payments/a%27%20OR%201=1--
            refund_no | /v1/refunds/%0A
            id        | /v1/events/%E8%8C%B6
            """)
    void aBadQueryOrPath(String field, String target) {
        assertInvalid(SHOP.api.get(target), field);
    }

    @ParameterizedTest
    @CsvSource({
        "PUT, /v1/payments",
        "DELETE, /v1/payments/paid",
        "GET, /v1/payments/paid/close",
        "BREW, /v1/payments",
        "POST, /v1/payment",
        "GET, /v1/payments/paid/log/more",
        "GET, /v1/"
    })
    void aWrongMethodOrRoute(String method, String path) {
        Answer answer = SHOP.api.send(method, path, with("amount", "1850").getBytes(UTF_8));
        assertThat(answer.expect(404).get("detail")).contains("/openapi.json");
    }

    private static void assertInvalid(Answer answer, String field) {
        assertThat(answer.expect(400).get("code")).isEqualTo("invalid_field");
        assertThat(answer.get("field")).as(answer.text()).isEqualTo(field);
        assertThat(answer.get("detail")).startsWith(field + " ").doesNotContain(CODE);
    }

    /** A good payment, with this text put in as the field's value. */
    private static String with(String field, String json) {
        Map<String, Object> sale = sale("new", "pay_code", CODE, field, new RawValue(json));
        return Json.write(sale);
    }

    private static Arguments body(String name, String field, String text) {
        return argumentSet(name, field, text.getBytes(UTF_8));
    }

    private static String quoted(String text, int times) {
        return '"' + text.repeat(times) + '"';
    }

    private static byte[] latin1(String text) {
        return text.getBytes(ISO_8859_1);
    }
}
