package dev.payonce.gateway.core.server;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.sale;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.api.Wait;
import dev.payonce.gateway.infra.schema.RecordReader;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import java.net.URLEncoder;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.util.RawValue;

/** Odd but lawful requests are taken, and come back as they were sent. */
@Audited
class GoodRequestsTest {
    @AutoClose
    private static final Shop SHOP = new Shop(WECHAT);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "奶茶 🧋👨‍👩‍👧 𠮷 e\u0301",
                "\"double\" 'single' \\back\\ \\u0000",
                "<script>alert(1)</script>&amp;",
                "'); DROP TABLE payment; --",
                "{a,\"b\"} :rows ? $1 %s %41 a+b&c=d",
                "NULL",
                " spaces "
            })
    void textStaysText(String text) {
        String order = Tokens.random(10);
        SHOP.paid(order, WECHAT, "subject", text, "terminal", text, "payer_ref", text, "metadata", Map.of(text, text));

        JsonNode stored = SHOP.payment(order).json();
        assertThat(stored.properties())
                .filteredOn(field -> field.getValue().isString()
                        && field.getValue().stringValue().equals(text))
                .map(Map.Entry::getKey)
                .containsExactly("subject", "terminal", "payer_ref");
        assertThat(stored.required("metadata").required(text).stringValue()).isEqualTo(text);
        assertThat(SHOP.awaitEvents(order, "payment.paid").getFirst().data()).isEqualTo(stored);
        assertThat(SHOP.api.all("/v1/payments?terminal=" + URLEncoder.encode(text, UTF_8)))
                .containsExactly(stored);

        Map<String, Object> refund = fields("refund_no", order, "order_no", order, "amount", 1, "reason", text);
        SHOP.api.post("/v1/refunds", refund).expect(201);
        Answer refunded = SHOP.api.get("/v1/refunds/" + order + "?wait=40");
        assertThat(refunded.get("status")).isEqualTo("succeeded");
        assertThat(refunded.get("reason")).isEqualTo(text);
    }

    @Test
    void valuesAtTheirLimitsAreTaken() {
        String order = "a_-.:@*" + "9".repeat(57);
        String subject = "🧋".repeat(127);
        SHOP.pay(order, "amount", Money.MAX_MINOR, "subject", subject, "terminal", new RawValue("null"))
                .expect(201);

        assertThat(SHOP.payment(URLEncoder.encode(order, UTF_8)).get("subject")).isEqualTo(subject);
        assertThat(SHOP.payment(order).get("amount")).isEqualTo("10000000000");
    }

    @Test
    void numbersInMetadataKeepEveryDigit() {
        String metadata = "{\"price\":19.90,\"id\":123456789012345678901234567890,\"in\":[[[[[[null]]]]]]}";
        SHOP.api
                .post("/v1/payments", Json.write(sale("digits", "metadata", new RawValue(metadata))))
                .expect(201);
        assertThat(SHOP.payment("digits").text()).contains(metadata);
    }

    @Test
    void aWaitBeyondTheLimitIsCutToItAndNotRefused() {
        SHOP.paid("patient", WECHAT);
        SHOP.api.get("/v1/payments/patient?wait=3600").expect(200);
        assertThat(RecordReader.of(Wait.class)
                        .read(Map.of("wait", "9".repeat(30)))
                        .duration())
                .hasSeconds(120);
    }
}
