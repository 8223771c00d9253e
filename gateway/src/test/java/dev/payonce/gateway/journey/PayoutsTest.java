package dev.payonce.gateway.journey;

import static dev.payonce.gateway.journey.ConnectorContractTest.inParallel;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.UNIONPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.acquiring.payout.Payout;
import dev.payonce.gateway.acquiring.payout.PayoutId;
import dev.payonce.gateway.acquiring.payout.PayoutRequest;
import dev.payonce.gateway.acquiring.payout.Payouts;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Recipient;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import tools.jackson.databind.JsonNode;

@Audited
@Execution(ExecutionMode.CONCURRENT)
class PayoutsTest {

    @EveryProvider
    void repeatsOnTwoNodesAtOncePayOutOnce(Provider provider) {
        try (var shop = new Shop(provider)) {
            var client = new PayoutClient(shop, provider);
            List<Http> nodes = List.of(
                    client.api(), new Http(Stage.SECOND.url(), client.api().key()));

            List<Answer> answers = atOnce(10, i -> nodes.get(i % 2).post("/v1/payouts", client.terms()));

            assertThat(answers).map(Answer::status).containsOnlyOnce(201).containsOnly(200, 201);
            assertThat(nodes.getLast().get("/v1/payouts/leaves?wait=40").get("status"))
                    .isEqualTo("succeeded");
            assertThat(client.paidOut()).isEqualTo(5000);
            client.awaitEvents("payout.succeeded");
        }
    }

    @EveryProvider
    void onlyTheProviderSeesTheRecipient(Provider provider) {
        try (var shop = new Shop()) {
            shop.open(provider, "certificate");
            var client = new PayoutClient(shop, provider);
            client.pay().expect(201);
            assertThat(client.await("succeeded").get("/recipient/name")).isEqualTo("***锋");

            JsonNode theirs = client.books().getFirst();
            assertThat(theirs.required("recipient").asString()).isEqualTo(client.account());
            assertThat(theirs.required("recipient_name").asString()).isEqualTo(PayoutClient.NAME);
            Answer refusal = client.pay("recipient", fields("account", client.account(), "name", "黄药师"))
                    .expect(422);
            var shown = new ArrayList<>(List.of(
                    refusal.text(),
                    client.log().text(),
                    shop.api.get("/v1/payouts").expect(200).text(),
                    shop.api.get("/v1/events").expect(200).text()));
            for (String table : List.of("payout", "instruction", "evidence", "event")) {
                shown.add(shop.areas.infra.database.with(handle -> handle.select(
                                "SELECT string_agg(t::text, '') FROM " + table + " t WHERE merchant_id = ?",
                                shop.id.value())
                        .mapTo(String.class)
                        .one()));
            }
            assertThat(shown).allSatisfy(text -> assertThat(text).doesNotContain(client.account(), PayoutClient.NAME));
        }
    }

    @EveryProvider
    void reconciliationDoesNotTakeAPayoutForATrade(Provider provider) {
        try (var shop = new Shop(provider)) {
            var client = new PayoutClient(shop, provider);
            shop.paid("tea", provider);
            client.pay().expect(201);
            client.await("succeeded");

            for (int day = 0; day < 3; day++) {
                String date = Stage.SANDBOX
                        .post("/sandbox/day-ends", fields("payee", shop.payee(provider)))
                        .expect(200)
                        .get("date");
                assertThat(shop.areas.clearing.reconciliation.fetchAndReconcile(shop.id, LocalDate.parse(date)))
                        .isEmpty();
            }

            assertThat(shop.api.all("/v1/discrepancies?limit=5")).isEmpty();
        }
    }

    @Test
    void otherTermsAndBadTermsAreRefusedByField() {
        try (var shop = new Shop(WECHAT, ALIPAY)) {
            var client = new PayoutClient(shop, WECHAT);
            client.pay().expect(201);

            Map.<String, Object>of("amount", 5001, "provider", "alipay", "remark", "other", "currency", "USD")
                    .forEach((field, value) -> assertThat(
                                    client.pay(field, value).expect(422).get("field"))
                            .isEqualTo(field));
            Map.of(
                            "amount", fields("amount", 9),
                            "recipient", fields("recipient", "me"),
                            "recipient.account", fields("provider", "unionpay"),
                            "recipient.name",
                                    fields("amount", 200_000, "recipient", fields("account", client.account())),
                            "recipient.bank", fields("recipient", fields("bank", "any")))
                    .forEach((field, changes) -> {
                        Map<String, Object> terms = client.terms("payout_no", "bad");
                        terms.putAll(changes);
                        assertThat(client.api()
                                        .post("/v1/payouts", terms)
                                        .expect(400)
                                        .get("field"))
                                .isEqualTo(field);
                    });
            shop.api.post("/v1/payouts", client.terms("payout_no", "usual-key")).expect(403);

            client.pay("payout_no", "cups").expect(201);
            assertThat(shop.api.all("/v1/payouts?limit=1"))
                    .map(each -> each.required("payout_no").asString())
                    .containsExactly("cups", "leaves");
        }
    }

    @Test
    void aPayoutAndAnOrderOfOneNumberStayApart() {
        try (var shop = new Shop(UNIONPAY);
                var stranger = new Shop()) {
            var client = new PayoutClient(shop, UNIONPAY);
            String charge = shop.paid("leaves", UNIONPAY).get("/attempts/0/number");
            String payout = client.pay().expect(201).get("number");
            client.await("succeeded");

            assertThat(shop.payment("leaves").list("attempts")).hasSize(1);
            assertThat(shop.log("leaves").text()).contains(charge).doesNotContain(payout);
            assertThat(client.log().text()).contains(payout).doesNotContain(charge);
            assertThat(shop.api.all("/v1/events?order_no=leaves")).hasSize(1);
            assertThat(shop.api.all("/v1/refunds?limit=5")).isEmpty();
            stranger.api.get("/v1/payouts/leaves/log").expect(404);
        }
    }

    @Test
    void aMerchantCannotPayOutOfAnAccountThatIsNotItsAlone() {
        try (var operator = new Shop(ALIPAY);
                var shop = new Shop()) {
            shop.put(
                    operator.areas.providers.channels.of(operator.id).getFirst().spec());

            assertThat(new PayoutClient(shop, ALIPAY).pay().expect(409).get("code"))
                    .isEqualTo("not_own_account");
            assertThat(new PayoutClient(operator, ALIPAY).books()).isEmpty();
        }
    }

    @Test
    void payoutsOfABalanceAtOnceAreEachEndedByTheOperatorsCallback() {
        try (var operator = new Shop(WECHAT);
                var shop = new Shop(UNIONPAY)) {
            var client = new PayoutClient(operator, WECHAT);
            shop.paid("tea", UNIONPAY);
            // Only the callback, which comes to the operator's channel, can end these.
            operator.fault(WECHAT, "payout_query", "error", -1);

            List<Payout.Status> results = atOnce(2, i -> {
                Payouts payouts = (i % 2 == 0 ? Stage.FIRST : Stage.SECOND).areas().acquiring.payouts;
                PayoutRequest request = request(shop, client, "day-" + i, 900);
                payouts.payFromBalance(request, operator.id, _ -> {});
                return payouts.get(request.id(), Duration.ofSeconds(40)).status();
            });

            assertThat(results).containsOnly(Payout.Status.SUCCEEDED);
            assertThat(client.paidOut()).isEqualTo(1800);
            assertThat(owed(shop)).isEqualTo(50);
        }
    }

    @Test
    void aFailedOrBouncedPayoutGoesBackToTheBalance() {
        inParallel(ALIPAY, List.of("bad_recipient", "bounces"), (shop, fault) -> {
            var client = new PayoutClient(shop, ALIPAY);
            Payouts payouts = shop.areas.acquiring.payouts;
            shop.paid("tea", ALIPAY);
            shop.fault(ALIPAY, "payout", fault, 1, "after_ms", 1);

            payouts.payFromBalance(request(shop, client, "leaves", 1850), shop.id, _ -> {});

            eventually(() -> assertThat(client.payout().get("status"))
                    .isEqualTo(fault.equals("bounces") ? "returned" : "failed"));
            assertThat(owed(shop)).isEqualTo(1850);
            assertThat(client.paidOut()).isZero();
        });
    }

    private static long owed(Shop shop) {
        return -shop.api.get("/v1/ledger/trial-balance").list("data").stream()
                .filter(line -> line.path("account").asString().equals("merchant"))
                .mapToLong(line -> line.required("balance").asLong())
                .sum();
    }

    private static PayoutRequest request(Shop shop, PayoutClient through, String number, long fen) {
        var recipient = new Recipient(through.account(), PayoutClient.NAME);
        return new PayoutRequest(new PayoutId(shop.id, number), Money.fen(fen), through.provider(), recipient, "结算");
    }
}
