package dev.payonce.gateway.storedvalue.wallet;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.WALLET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.payonce.gateway.core.degradation.DegradationSwitches;
import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Audited
@Execution(ExecutionMode.CONCURRENT)
class WalletPaymentsTest {
    @AutoClose
    private final Shop shop = new Shop();

    @Test
    void aCodePaysOnceInOneCommit() {
        Holder holder = Holder.of(shop, "card", 5000);
        String code = holder.code();

        List<Answer> answers = Shop.atOnce(8, i -> node(i).post("/v1/payments", Shop.sale("tea", "pay_code", code)));

        assertThat(answers).map(answer -> answer.get("status")).containsOnly("paid");
        assertThat(answers).map(Answer::status).containsOnlyOnce(201);
        assertThat(shop.payment("tea").get("/attempts/0/provider_ref")).isEqualTo("card");
        assertThat(shop.pay("cake", "pay_code", code).expect(409).get("code")).isEqualTo("pay_code_used");
        assertThat(holder.pay("tea").expect(200).get("status")).isEqualTo("paid");
        assertThat(holder.net()).isEqualTo(3150);
        shop.awaitEvents("tea", "payment.paid");
        assertThat(shop.log("tea").text()).doesNotContain(code);
        assertThat(transactionsThatWrote(
                        "payment",
                        "instruction",
                        "evidence",
                        "account_line WHERE kind = 'payment'",
                        "ledger_entry WHERE kind = 'payment'",
                        "event WHERE reference = 'tea'"))
                .hasSize(6)
                .containsOnly(transactionsThatWrote("payment").getFirst());
    }

    @Test
    void paymentsOnTwoNodesAtOnceSpendTheBalanceAndTheCreditAndNoMore() {
        Holder holder = Holder.of(shop, "card", 700, "credit_limit", 350);
        List<String> codes = Stream.generate(holder::code).limit(24).toList();

        List<Answer> answers = Shop.atOnce(
                codes.size(),
                i -> node(i).post("/v1/payments", Shop.sale("o" + i, "amount", 100, "pay_code", codes.get(i)))
                        .expect(201));

        assertThat(answers)
                .filteredOn(answer -> answer.get("status").equals("paid"))
                .hasSize(10);
        assertThat(answers).map(answer -> answer.get("failure_code")).containsOnly(null, "INSUFFICIENT_FUNDS");
        assertThat(holder.net()).isEqualTo(-300);
    }

    @Test
    void eachDeclineIsAFailedAttemptWithItsReasonAndANewCodeMayStillPay() {
        Holder frozen = Holder.of(shop, "frozen", 5000);
        shop.api.post(frozen.path("/freeze"), "").expect(200);
        Holder closed = Holder.of(shop, "closed", 0);
        String beforeClosing = closed.code();
        shop.api.post(closed.path("/close"), "").expect(200);
        Holder good = Holder.of(shop, "good", 5000);
        String old = shop.areas
                .storedValue
                .payCodes
                .issue(
                        shop.areas.storedValue.accountTable.get(new AccountId(shop.id, "good")),
                        Instant.now().minus(PayCodes.LIFE))
                .payCode();

        var reasons = Stream.of(
                        Holder.of(shop, "poor", 1849).code(),
                        Holder.of(shop, "capped", 5000, "payment_limit", 1849).code(),
                        Holder.of(shop, "daily", 5000, "daily_limit", 1849).code(),
                        Holder.of(shop, "yen", 5000, "currency", "JPY").code(),
                        frozen.code(),
                        beforeClosing,
                        old)
                .map(code -> shop.pay("tea", "pay_code", code).expect(201).get("failure_code"))
                .toList();

        assertThat(reasons)
                .containsExactly(
                        "INSUFFICIENT_FUNDS",
                        "PAYMENT_LIMIT_EXCEEDED",
                        "DAILY_LIMIT_EXCEEDED",
                        "CURRENCY_MISMATCH",
                        "ACCOUNT_FROZEN",
                        "ACCOUNT_CLOSED",
                        "PAY_CODE_EXPIRED");
        shop.api.post(closed.path("/pay-codes"), "").expect(409);
        assertThat(good.pay("tea").expect(201).get("status")).isEqualTo("paid");
        assertThat(List.of(good.net(), frozen.net())).containsExactly(3150L, 5000L);
        shop.awaitEvents(
                "tea",
                Stream.concat(reasons.stream().map(_ -> "payment.failed"), Stream.of("payment.paid"))
                        .toArray(String[]::new));
    }

    @Test
    void aVoucherOutlastsADeclineAndIsUsedOnceWithThePayment() {
        shop.api
                .post("/v1/vouchers", fields("code", "FIVE", "amount", 500, "currency", "CNY"))
                .expect(201);
        Holder holder = Holder.of(shop, "card", 1349);

        assertThat(holder.pay("tea", "voucher_code", "FIVE").expect(201).get("status"))
                .isEqualTo("failed");
        holder.topUp(1);
        assertThat(holder.pay("tea", "voucher_code", "FIVE").expect(201).get("status"))
                .isEqualTo("paid");

        assertThat(holder.net()).isZero();
        holder.pay("cake", "voucher_code", "FIVE").expect(409);
        shop.refund("r1", "tea", 1850).expect(201);
        assertThat(holder.net()).isEqualTo(1350);
    }

    @Test
    void aMerchantsFirstCodePaysAtANodeThatHasNotHeardOfTheWallet() {
        try (var other = new Shop()) {
            String code = Holder.of(shop, "card", 5000).code();
            String move = "UPDATE channel SET merchant_id = ? WHERE merchant_id = ? AND provider = 'wallet'";
            shop.areas.infra.database.with(handle -> handle.execute(move, other.id.value(), shop.id.value()));
            Shop.eventually(
                    () -> assertThat(Stage.SECOND.areas().providers.channels.of(shop.id))
                            .noneMatch(channel -> channel.route().provider().equals(WALLET)));
            shop.areas.infra.database.with(handle -> handle.execute(move, shop.id.value(), other.id.value()));

            assertThat(node(1).post("/v1/payments", Shop.sale("tea", "pay_code", code))
                            .expect(201)
                            .get("status"))
                    .isEqualTo("paid");
        }
    }

    @Test
    void aCodeIsUselessAtAnotherMerchantAndLeavesNoRecordThere() {
        try (var other = new Shop()) {
            String code = Holder.of(shop, "card", 5000).code();
            assertThat(other.pay("tea", "pay_code", code).expect(422).get("code"))
                    .isEqualTo("no_channel");
            Holder.of(other, "card", 5000).code();

            assertThat(other.pay("tea", "pay_code", code).expect(422).get("code"))
                    .isEqualTo("pay_code_unknown");
            other.api.get("/v1/payments/tea").expect(404);
            assertThat(shop.pay("tea", "pay_code", code).get("status")).isEqualTo("paid");
        }
    }

    @Test
    void wrongCodesAreSoonTurnedAwayUnread() {
        PayCodes codes = shop.areas.storedValue.payCodes;

        Optional<String> stopped = IntStream.range(0, 100_000)
                .mapToObj(guess -> new PayCode(WALLET, "88%028d".formatted(guess)))
                .map(guess -> catchThrowableOfType(Refusal.class, () -> codes.open(shop.id, guess, null, Instant.now()))
                        .code())
                .dropWhile("pay_code_unknown"::equals)
                .findFirst();

        assertThat(stopped).contains("too_many_wrong_codes");
    }

    @Test
    void aGuesserAtOneTerminalUsesUpNeitherTheOthersAllowanceNorTheMerchantsRate() {
        Holder holder = Holder.of(shop, "card", 5000);
        String code = holder.code();
        shop.areas.core.switches.set(Shop.AUTHOR, DegradationSwitches.PAYMENT_RATE, shop.id, 1L);

        Optional<String> stopped = IntStream.range(0, 1000)
                .mapToObj(guess -> shop.pay("guess", "pay_code", "88%028d".formatted(guess), "terminal", "kiosk")
                        .get("code"))
                .dropWhile("pay_code_unknown"::equals)
                .findFirst();

        assertThat(stopped).contains("too_many_wrong_codes");
        assertThat(shop.pay("tea", "pay_code", code, "terminal", "till").get("status"))
                .isEqualTo("paid");
    }

    @Test
    void refundsRestoreCreditFirstAndStopAtAClosedAccount() {
        Holder holder = Holder.of(shop, "card", 1000, "credit_limit", 1000);
        assertThat(holder.pay("tea").expect(201).list("funding"))
                .map(fund -> fund.required("source").asString() + " " + fund.required("amount"))
                .containsExactly("balance 1000", "credit_line 850");

        List<Answer> answers = Shop.atOnce(
                4, i -> node(i).post("/v1/refunds", fields("refund_no", "r1", "order_no", "tea", "amount", 900)));

        assertThat(answers).map(answer -> answer.get("status")).containsOnly("succeeded");
        assertThat(holder.net()).isEqualTo(50);
        shop.refund("r2", "tea", 951).expect(409);
        shop.api.post(holder.path("/close"), fields("hand_back", 50)).expect(200);
        Answer late = shop.refund("r2", "tea", 950).expect(201);
        assertThat(List.of(late.get("status"), late.get("failure_code"))).containsExactly("failed", "ACCOUNT_CLOSED");
        shop.awaitEvents("tea", "payment.paid", "refund.succeeded", "refund.failed");
    }

    @Test
    void anOrderThatTwoHoldersConfirmAtOnceIsPaidByOne() {
        List<Holder> holders = List.of(Holder.of(shop, "a", 1850), Holder.of(shop, "b", 1850));
        List<Http> phones =
                holders.stream().map(holder -> holder.phone("phone")).toList();
        String order = order("tea");
        assertThat(Holder.of(shop, "poor", 0)
                        .phone("phone")
                        .post(order + "/pay", "")
                        .expect(409)
                        .get("code"))
                .isEqualTo("insufficient_funds");

        List<Answer> answers =
                Shop.atOnce(8, i -> phones.get(i % 2).post(order + "/pay", "").expect(200));

        assertThat(answers).map(answer -> answer.get("status")).containsOnly("paid");
        assertThat(answers)
                .filteredOn(answer -> answer.get("account_no") != null)
                .hasSize(4);
        assertThat(holders).map(Holder::net).containsExactlyInAnyOrder(0L, 1850L);
        shop.awaitEvents("tea", "payment.paid");
    }

    @Test
    void anOrderThatIsClosedOrHasExpiredCannotBePaid() {
        Holder holder = Holder.of(shop, "card", 5000);
        Http phone = holder.phone("phone");
        List<String> orders = List.of(
                order("closed"),
                order("expired", "expires_at", Instant.now().plusSeconds(4).toString()));

        shop.api.post("/v1/payments/closed/close", "");
        shop.await("closed", "closed");
        shop.await("expired", "closed");

        assertThat(orders)
                .map(order -> phone.post(order + "/pay", "").get("status"))
                .containsOnly("closed");
        assertThat(holder.net()).isEqualTo(5000);
    }

    @Test
    void aLinksCodesDieWithItOnEveryNodeAndWhatTheyPaidStaysPaid() {
        Holder holder = Holder.of(shop, "card", 10_000);
        Holder.of(shop, "other", 0).phone("lost").post("/wallet/pay-codes", "").expect(200);
        Http lost = holder.phone("lost");
        List<String> codes = Shop.atOnce(
                3, _ -> lost.post("/wallet/pay-codes", "").expect(200).get("pay_code"));
        String spare = holder.phone("spare").post("/wallet/pay-codes", "").get("pay_code");
        String merchants = holder.code();
        assertThat(shop.pay("tea", "pay_code", codes.get(2)).get("status")).isEqualTo("paid");

        shop.api.post(holder.path("/links/lost/revoke"), "").expect(200);

        for (int i = 0; i < 2; i++) {
            assertThat(node(i).post("/v1/payments", Shop.sale("theft" + i, "pay_code", codes.get(i)))
                            .expect(201)
                            .get("failure_code"))
                    .isEqualTo("PAY_CODE_REVOKED");
        }
        assertThat(shop.pay("tea", "pay_code", codes.get(2)).expect(200).get("status"))
                .isEqualTo("paid");
        assertThat(holder.net()).isEqualTo(8150);
        assertThat(shop.pay("cake", "pay_code", spare).get("status")).isEqualTo("paid");
        assertThat(shop.pay("bun", "pay_code", merchants).get("status")).isEqualTo("paid");
        assertThat(lost.get("/wallet/card").expect(401).get("code")).isEqualTo("link_revoked");
    }

    @Test
    void aLinkOpensOneAccountOfOneMerchantUntilItIsRevoked() {
        Holder holder = Holder.of(shop, "card", 5000);
        Holder.of(shop, "cart", 5000).link("phone");
        Http phone = holder.phone("phone");
        Http spare = holder.phone("spare");

        assertThat(phone.get("/wallet/card").expect(200).get("/card/balance")).isEqualTo("5000");
        new Http(phone.base(), phone.key().replace("/card/", "/cart/"))
                .get("/wallet/card")
                .expect(401);
        phone.get("/wallet/card?tickets=x").expect(400);
        phone.get("/v1/payments").expect(401);
        try (var other = new Shop()) {
            Holder.of(other, "card", 5000)
                    .phone("phone")
                    .post(order("tea") + "/pay", "")
                    .expect(404);
        }
        assertThat(shop.api
                        .post(holder.path("/links"), fields("link_no", "phone"))
                        .expect(200)
                        .get("url"))
                .endsWith(phone.key());
        assertThat(shop.api.all(holder.path("/links?limit=1")))
                .hasSize(2)
                .allMatch(link -> link.required("url").isNull());

        shop.at(Stage.SECOND).post(holder.path("/links/phone/revoke"), "").expect(200);

        phone.post("/wallet/pay-codes", "").expect(401);
        spare.post("/wallet/pay-codes", "").expect(200);
        assertThat(shop.api
                        .post(holder.path("/links"), fields("link_no", "phone"))
                        .expect(200)
                        .get("url"))
                .isNull();
    }

    /** Opens an order, and returns the path by which a holder's page reads it. */
    private String order(String orderNo, Object... more) {
        Map<String, Object> sale = Shop.sale(orderNo, more);
        sale.put("provider", "wallet");
        return "/wallet/orders/"
                + shop.api.post("/v1/payments", sale).expect(201).get("qr_code").split("#pay=", -1)[1];
    }

    private Http node(int caller) {
        return shop.at(caller % 2 == 0 ? Stage.FIRST : Stage.SECOND);
    }

    private List<String> transactionsThatWrote(String... tables) {
        return Stream.of(tables)
                .map(table -> "SELECT writer FROM (SELECT xmin::text AS writer, merchant_id FROM " + table
                        + ") t WHERE merchant_id = ?")
                .flatMap(sql -> shop
                        .areas
                        .infra
                        .database
                        .snapshot(handle -> handle.select(sql, shop.id.value())
                                .mapTo(String.class)
                                .list())
                        .stream())
                .toList();
    }
}
