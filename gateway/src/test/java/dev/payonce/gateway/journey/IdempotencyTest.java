package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.Shop.sale;
import static dev.payonce.gateway.support.Shop.scan;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** However a sale is asked for again, the payer is charged once. */
@Audited
@Execution(ExecutionMode.CONCURRENT)
class IdempotencyTest {
    @EveryProvider
    void fiftyIdenticalRequestsOverTwoNodesMakeOneProviderCall(Provider provider) {
        try (var shop = new Shop(provider)) {
            var request = sale("tea", "pay_code", payCode(provider, "pay"), "terminal", "till-1", "payer_ref", "li");

            List<Answer> answers = atOnce(
                    50, i -> shop.at(i % 2 == 0 ? Stage.FIRST : Stage.SECOND).post("/v1/payments", request));

            assertThat(answers).filteredOn(answer -> answer.status() == 201).hasSize(1);
            assertThat(answers).filteredOn(answer -> answer.status() == 200).hasSize(49);
            String attempt = shop.await("tea", "paid").get("/attempts/0/number");
            assertThat(answers).allMatch(answer -> attempt.equals(answer.get("/attempts/0/number")));
            assertThat(shop.trades(provider))
                    .singleElement()
                    .matches(trade -> trade.at("/calls/pay").asInt() == 1);
            shop.awaitEvents("tea", "payment.paid");
        }
    }

    @EveryProvider
    void aRetryAfterSuccessGetsThePaidPaymentWhateverCodeItBrings(Provider provider) {
        try (var shop = new Shop(provider)) {
            String code = payCode(provider, "pay");
            shop.pay("tea", "pay_code", code).expect(201);
            Answer paid = shop.await("tea", "paid");

            for (String again : List.of(code, payCode(provider, "pay"))) {
                Answer retry = shop.pay("tea", "pay_code", again).expect(200);
                assertThat(retry.headers().firstValue("Idempotent-Replayed")).contains("true");
                assertThat(retry.json()).isEqualTo(paid.json());
            }
            assertThat(shop.kept()).isEqualTo(1850);
        }
    }

    @EveryProvider
    void otherTermsUnderTheSameNumberAreRefusedByName(Provider provider) {
        try (var shop = new Shop(provider)) {
            Answer paid = shop.paid("tea", provider);
            String code = payCode(provider, "pay");

            Map.of("amount", 1851, "currency", "USD", "subject", "咖啡")
                    .forEach((field, other) -> assertThat(shop.pay("tea", "pay_code", code, field, other)
                                    .expect(422)
                                    .get("field"))
                            .isEqualTo(field));

            assertThat(shop.payment("tea").json()).isEqualTo(paid.json());
            assertThat(shop.kept()).isEqualTo(1850);
        }
    }

    @EveryProvider
    void aFreshCodeIsRefusedWhileTheFirstAttemptIsOpenAndStartsAnotherOnceItIsOver(Provider provider) {
        try (var shop = new Shop(provider)) {
            String first = payCode(provider, "never_confirms");
            String fresh = payCode(provider, "pay");
            assertThat(shop.pay("tea", "pay_code", first).expect(201).get("status"))
                    .isEqualTo("accepted");

            assertThat(shop.pay("tea", "pay_code", fresh).expect(409).get("code"))
                    .isEqualTo("attempt_open");
            shop.await("tea", "failed");
            assertThat(shop.pay("tea", "pay_code", first).expect(200).get("status"))
                    .isEqualTo("failed");
            shop.pay("tea", "pay_code", fresh).expect(201);

            assertThat(shop.await("tea", "paid").list("attempts")).hasSize(2);
            assertThat(shop.kept()).isEqualTo(1850);
            shop.awaitEvents("tea", "payment.failed", "payment.paid");
        }
    }

    @EveryProvider
    void manyFreshCodesAtOnceChargeOne(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.pay("tea", "pay_code", payCode(provider, "decline"));
            shop.await("tea", "failed");
            List<String> codes =
                    Stream.generate(() -> payCode(provider, "pay")).limit(10).toList();

            List<Answer> answers = atOnce(
                    10,
                    i -> shop.at(i % 2 == 0 ? Stage.FIRST : Stage.SECOND)
                            .post("/v1/payments", sale("tea", "pay_code", codes.get(i))));

            assertThat(answers).extracting(Answer::status).containsOnlyOnce(201).isSubsetOf(200, 201, 409);
            shop.await("tea", "paid");
            assertThat(shop.kept()).isEqualTo(1850);
        }
    }

    @EveryProvider
    void theSameSaleUnderANewNumberNamesTheOpenPaymentUnlessItIsConfirmed(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.qr("first", provider, "terminal", "till-1", "payer_ref", "li");
            String code = payCode(provider, "pay");

            assertThat(shop.pay("again", "pay_code", code, "terminal", "till-1")
                            .expect(409)
                            .get("order_no"))
                    .isEqualTo("first");
            assertThat(shop.pay("again", "pay_code", code, "payer_ref", "li", "amount", 1)
                            .expect(409)
                            .get("order_no"))
                    .isEqualTo("first");
            shop.api.get("/v1/payments/again").expect(404);

            shop.paid("other-amount", provider, "terminal", "till-1", "amount", 900);
            shop.paid("other-till", provider, "terminal", "till-2");
            shop.paid("confirmed", provider, "terminal", "till-1", "payer_ref", "li", "another_sale", true);
        }
    }

    @Test
    void aConfirmedSaleIsGuardedInItsTurn() {
        try (var shop = new Shop(WECHAT)) {
            Answer first = shop.qr("first", WECHAT, "terminal", "till-1");
            shop.qr("second", WECHAT, "terminal", "till-1", "another_sale", true);
            scan(first).expect(200);
            shop.await("first", "paid");

            assertThat(shop.pay("third", "provider", "wechat", "terminal", "till-1")
                            .expect(409)
                            .get("order_no"))
                    .isEqualTo("second");
        }
    }

    @Test
    void anOpenCheckoutCanBePaidWhileAConfirmedSaleIsOpenBesideIt() {
        try (var shop = new Shop(WECHAT)) {
            shop.pay("first", "payer_ref", "li").expect(201);
            shop.pay("second", "payer_ref", "li", "another_sale", true).expect(201);

            shop.paid("first", WECHAT);
        }
    }

    @Test
    void oneSaleRungUpUnderManyNumbersAtOnceOpensOne() {
        try (var shop = new Shop(WECHAT)) {
            List<Answer> answers = atOnce(
                    12,
                    i -> shop.at(i % 2 == 0 ? Stage.FIRST : Stage.SECOND)
                            .post("/v1/payments", sale("sale-" + i, "provider", "wechat", "terminal", "till-1")));

            assertThat(answers).extracting(Answer::status).containsOnlyOnce(201).containsOnly(201, 409);
        }
    }

    @EveryProvider
    void onePayCodeUnderTwoNumbersReachesTheProviderOnce(Provider provider) {
        try (var shop = new Shop(provider)) {
            String code = payCode(provider, "pay");

            List<Answer> answers = atOnce(2, i -> shop.pay("sale-" + i, "pay_code", code));

            assertThat(answers).extracting(Answer::status).containsExactlyInAnyOrder(201, 409);
            int winner = answers.getFirst().status() == 201 ? 0 : 1;
            Answer refused = answers.get(1 - winner);
            assertThat(refused.get("code")).isEqualTo("pay_code_used");
            assertThat(refused.get("order_no")).isEqualTo("sale-" + winner);
            shop.api.get("/v1/payments/sale-" + (1 - winner)).expect(404);
            shop.await("sale-" + winner, "paid");
            assertThat(shop.trades(provider)).hasSize(1);
        }
    }
}
