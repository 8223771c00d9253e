package dev.payonce.gateway.acquiring.compliance;

import static dev.payonce.gateway.acquiring.fx.Border.ADMIN;
import static dev.payonce.gateway.acquiring.fx.Border.ALT;
import static dev.payonce.gateway.acquiring.fx.Border.PAYER;
import static dev.payonce.gateway.acquiring.fx.Border.SDN;
import static dev.payonce.gateway.acquiring.fx.Border.SUSPECT;
import static dev.payonce.gateway.acquiring.fx.Border.decide;
import static dev.payonce.gateway.acquiring.fx.Border.hops;
import static dev.payonce.gateway.acquiring.fx.Border.importList;
import static dev.payonce.gateway.acquiring.fx.Border.priced;
import static dev.payonce.gateway.acquiring.fx.Border.review;
import static dev.payonce.gateway.acquiring.fx.Border.set;
import static dev.payonce.gateway.clearing.settlement.Office.lines;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.Shop.sale;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Audited
@Execution(CONCURRENT)
class ComplianceTest {
    private static Object[] suspect(Object... more) {
        Object[] sale = priced(1000, "JPY", "payer", fields("name", SUSPECT, "country", "CN"));
        return Stream.concat(Arrays.stream(sale), Arrays.stream(more)).toArray();
    }

    private static void assertFound(Shop shop, String check, String sql) {
        Damage.isFound(Stage.jdbcUrl(), check, sql + " WHERE merchant_id = " + shop.id);
    }

    @Test
    void aPossibleMatchSendsNothingUntilItIsClearedAndScannedAgain() {
        try (var shop = new Shop(WECHAT)) {
            Answer held =
                    shop.pay("tea", suspect("pay_code", payCode(WECHAT, "pay"))).expect(201);
            assertThat(lines(List.of(held.json()), "status", "review")).containsExactly("accepted pending");
            shop.pay("tea", suspect("pay_code", payCode(WECHAT, "pay"))).expect(200);
            shop.pay("tea", suspect("provider", "wechat")).expect(200);
            assertThat(shop.pay("tea", priced(1000, "JPY")).expect(422).get("field"))
                    .isEqualTo("payer");
            assertThat(shop.trades(WECHAT)).isEmpty();
            assertThat(shop.alerts()).containsExactly(Alert.Kind.REVIEW_WAITING);
            assertThat(review(shop, "tea").required("payer_name").asString()).isEqualTo(SUSPECT);
            assertThat(review(shop, "tea").at("/matches/0/remarks").asString()).isEqualTo("DOB 01 Jan 1900.");

            Answer cleared = decide(shop, "tea", "cleared").expect(201);
            assertThat(cleared.get("decision/by")).isEqualTo("Compliance");
            assertThat(cleared.get("decision/credential")).startsWith("key ");
            assertThat(decide(shop, "tea", "cleared").expect(200).json()).isEqualTo(cleared.json());
            decide(shop, "tea", "refused").expect(409);
            assertThat(shop.trades(WECHAT)).isEmpty();

            shop.paid("tea", WECHAT, suspect("payer", null));
            assertThat(shop.kept()).isEqualTo(4750);
            shop.awaitEvents("tea", "payment.cleared", "payment.paid");
            assertThat(hops(shop, "tea")).containsSubsequence("payer_checked", "review_decided", "provider_answered");
            assertThat(tablesThatHold("illainov")).containsExactly("sanctions_file");
            assertFound(shop, "nothing was sent for a held one", "UPDATE review SET status = 'pending'");
            assertFound(shop, "by a named person, with a reason", "UPDATE review SET reason = ''");
        }
    }

    private static List<String> tablesThatHold(String text) {
        return Stage.FIRST
                .areas()
                .infra
                .database
                .snapshot(handle -> Stream.of("payment", "review", "event", "alert", "rule_change", "sanctions_file")
                        .filter(table -> handle.select(
                                        "SELECT count(*) > 0 FROM " + table + " t WHERE t::text ILIKE ?",
                                        "%" + text + "%")
                                .mapTo(Boolean.class)
                                .one())
                        .toList());
    }

    @Test
    void aRefusalClosesThePaymentForGood() {
        try (var shop = new Shop(ALIPAY)) {
            shop.pay("tea", suspect("provider", "alipay", "payer", fields("name", "fictia NOBODYKOVA")))
                    .expect(201);
            decide(shop, "tea", "refused").expect(201);

            assertThat(shop.await("tea", "closed").get("review")).isEqualTo("refused");
            assertThat(shop.pay("tea", suspect("payer", null, "pay_code", payCode(ALIPAY, "pay")))
                            .expect(200)
                            .get("status"))
                    .isEqualTo("closed");
            shop.awaitEvents("tea", "payment.closed");
            assertThat(shop.trades(ALIPAY)).isEmpty();
        }
    }

    @Test
    void ofOpposedDecisionsAtOnceOnlyOneCounts() {
        try (var shop = new Shop(WECHAT)) {
            shop.pay("tea", suspect("provider", "wechat")).expect(201);
            List<Integer> answers = atOnce(
                    2, i -> decide(shop, "tea", i == 0 ? "cleared" : "refused").status());

            assertThat(answers).containsExactlyInAnyOrder(201, 409);
            assertThat(shop.payment("tea").get("review")).isEqualTo(answers.getFirst() == 201 ? "cleared" : "refused");
        }
    }

    @Test
    void aReviewThatNobodyDecidesLapsesWithTheQuote() {
        try (var shop = new Shop(WECHAT)) {
            set(shop, "quote_seconds", 4).expect(200);
            shop.pay("tea", suspect("pay_code", payCode(WECHAT, "pay"))).expect(201);
            shop.await("tea", "closed");

            assertThat(review(shop, "tea").required("status").asString()).isEqualTo("lapsed");
            assertThat(decide(shop, "tea", "cleared").expect(409).get("code")).isEqualTo("review_over");
            assertThat(shop.trades(WECHAT)).isEmpty();
        }
    }

    @Test
    void aBlockedCountryIsRefusedAndNoCheckIsPassedByLeavingAFieldOut() {
        try (var shop = new Shop(WECHAT)) {
            set(shop, "blocked_countries", fields("countries", List.of("AQ"))).expect(200);
            set(shop, "payer_limits", fields("limits", List.of(fields("hours", 1, "amount", 100_000))))
                    .expect(200);
            set(shop, "blocked_countries", fields("countries", List.of("aq"))).expect(400);

            assertThat(Stream.of(
                                    fields("name", "Testa", "country", "AQ"),
                                    fields("name", "Testa", "country", "aq"),
                                    fields("name", "Testa"),
                                    fields("country", "CN"),
                                    fields("name", "...", "country", "CN"),
                                    PAYER)
                            .map(payer -> shop.pay("tea", priced(1000, "JPY", "payer", payer)))
                            .map(answer -> answer.status() + " " + answer.get("field")))
                    .containsExactly(
                            "422 payer.country",
                            "400 payer.country",
                            "400 payer.country",
                            "400 payer.name",
                            "400 payer.name",
                            "400 payer_ref");
            shop.api.get("/v1/payments/tea").expect(404);
            shop.paid("domestic", WECHAT);
        }
    }

    @Test
    void paymentsAtOnceOnTwoNodesCannotPassAPayersLimit() {
        try (var shop = new Shop(WECHAT)) {
            set(
                            shop,
                            "payer_limits",
                            fields(
                                    "limits",
                                    List.of(
                                            fields("hours", 24, "amount", 3 * 4750),
                                            fields("hours", 8760, "amount", 4 * 4750))))
                    .expect(200);
            List<Answer> answers = atOnce(
                    12,
                    i -> shop.at(i % 2 == 0 ? Stage.FIRST : Stage.SECOND)
                            .post(
                                    "/v1/payments",
                                    sale("tea" + i, priced(1000, "JPY", "payer_ref", "p", "another_sale", true))));

            assertThat(answers)
                    .filteredOn(answer -> answer.status() != 201)
                    .hasSize(9)
                    .allMatch(answer -> answer.get("code").equals("payer_limit"));
            shop.pay("other", priced(1000, "JPY", "payer_ref", "q")).expect(201);
            assertFound(shop, "let past a limit", "UPDATE payer_spend SET amount = amount + 1");
            assertFound(shop, "count towards their payers' limits", "UPDATE payer_spend SET counted_at = NULL");

            shop.areas.infra.database.with(handle -> handle.execute(
                    "UPDATE payer_spend SET counted_at = (counted_at AT TIME ZONE 'UTC' - interval '25 hours') AT TIME ZONE 'UTC' WHERE merchant_id = ?",
                    shop.id.value()));
            Object[] later = priced(1000, "JPY", "payer_ref", "p", "another_sale", true);
            shop.pay("tomorrow", later).expect(201);
            assertThat(shop.pay("this-year", later).expect(409).get("detail")).contains("8760 hours");
        }
    }

    @Test
    void aFailedPaymentFreesItsShareOfTheLimitAndNeedsItAgainToBeRetried() {
        try (var shop = new Shop(WECHAT)) {
            set(shop, "payer_limits", fields("limits", List.of(fields("hours", 24, "amount", 4750))))
                    .expect(200);
            shop.pay("first", priced(1000, "JPY", "payer_ref", "p", "pay_code", payCode(WECHAT, "decline")))
                    .expect(201);
            shop.await("first", "failed");
            shop.paid("second", WECHAT, priced(1000, "JPY", "payer_ref", "p"));

            Answer retry = shop.pay("first", priced(1000, "JPY", "payer_ref", "p", "pay_code", payCode(WECHAT, "pay")));
            assertThat(retry.expect(409).get("code")).isEqualTo("payer_limit");
            assertThat(shop.kept()).isEqualTo(4750);
        }
    }

    @Test
    void aListThatIsCutShortOrUnreadableLeavesTheOldOneInForceOnEveryNode() {
        assertThat(importList("sdn", SDN.lines().findFirst().orElseThrow())
                        .expect(409)
                        .get("code"))
                .isEqualTo("needs_confirming");
        importList("sdn", ALT).expect(400);

        assertThat(lines(ADMIN.get("/v1/admin/sanctions-list").list("data"), "file", "names"))
                .containsExactly("sdn 2", "alt 1");
        var second = new Http(Stage.SECOND.url(), ADMIN.key());
        eventually(() -> assertThat(second.post("/v1/admin/screenings", fields("name", "smuggling, Nonesuch"))
                        .get("/matches/0/entry"))
                .isEqualTo("12"));
    }
}
