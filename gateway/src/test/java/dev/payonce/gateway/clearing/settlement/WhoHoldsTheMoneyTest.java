package dev.payonce.gateway.clearing.settlement;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.UNIONPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.acquiring.fx.Border;
import dev.payonce.gateway.clearing.reconciliation.Resolution;
import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A merchant reaches only its own money, whoever holds it and however its terms change. */
@Audited
@Execution(ExecutionMode.CONCURRENT)
class WhoHoldsTheMoneyTest {
    @Test
    void aSaleThatWasPaidOutIsRefundedOnlyOutOfNewSalesOrAnAdvance() {
        try (var office = new Office(ALIPAY).collect("t1")) {
            Shop shop = office.shop;
            shop.paid("sofa", ALIPAY, "amount", 1_000_000);
            office.refund("early", "sofa", 100);
            office.endDay("settled");

            assertThat(available(shop.refund("r1", "sofa", 1))).isZero();
            shop.refund("early", "sofa", 100).expect(200);
            shop.paid("tea", ALIPAY, "amount", 1000);
            assertThat(available(shop.refund("r1", "sofa", 1001))).isEqualTo(1000);
            office.advance(500, "CNY");
            office.refund("r1", "sofa", 1500);
            assertThat(balances(shop)).containsExactly("CNY -500 500 0");

            String change = office.admin
                    .get("/v1/admin/changes?limit=1&merchant=" + shop.id)
                    .get("/data/0/id");
            office.admin
                    .post("/v1/admin/changes/" + change + "/revert", fields("reason", "Over"))
                    .expect(201);
            office.direct().shop.paid("own", ALIPAY, "amount", 5000);
            assertThat(balances(shop)).as("a direct sale is no part of it").containsExactly("CNY -500 0 0");
            assertThat(available(shop.refund("r2", "sofa", 1))).isZero();
            office.refund("r3", "own", 5000);
            Damage.isFound(
                    Stage.jdbcUrl(),
                    "was advanced",
                    "UPDATE instruction SET amount = 900000 WHERE refund_no = 'r1' AND merchant_id = " + shop.id);
        }
    }

    @Test
    void theOnlySaleCanBeRefundedInFullUntilItIsPaidOutWhateverItsFeeAndCoupon() {
        try (var office = new Office(ALIPAY).collect("t1")) {
            office.shop.pay("tea", "amount", 10_000, "pay_code", Shop.payCode(ALIPAY, "merchant_coupon"));
            office.shop.await("tea", "paid");
            assertThat(balances(office.shop)).containsExactly("CNY 9000 0 9000");
            office.shop.fault(ALIPAY, "payout", "bad_recipient", 1);
            office.endDay("failed");

            office.refund("all", "tea", 10_000);

            assertThat(balances(office.shop)).containsExactly("CNY 0 0 0");
            assertThat(office.endDay("settled").get("net")).isEqualTo("0");
        }
    }

    @Test
    void refundsOfDifferentSalesAndAPayoutOnTwoNodesShareOneBalance() {
        try (var office = new Office(ALIPAY).collect("t1")) {
            Shop shop = office.shop;
            atOnce(8, i -> shop.paid("old-" + i, ALIPAY, "amount", 600));
            office.endDay("settled");
            shop.paid("new", ALIPAY, "amount", 1000);
            LocalDate date = office.reconcile();

            List<Boolean> won = atOnce(
                    9,
                    i -> i == 8
                            ? !office.settle(date)
                                    .getFirst()
                                    .required("status")
                                    .asString()
                                    .equals("carried")
                            : shop.at(i % 2 == 0 ? Stage.FIRST : Stage.SECOND)
                                            .post(
                                                    "/v1/refunds",
                                                    fields("refund_no", "r" + i, "order_no", "old-" + i, "amount", 600))
                                            .status()
                                    == 201);

            assertThat(won).containsOnlyOnce(true);
        }
    }

    @Test
    void ofTwoWhoReadTheSameBalanceBothWinOnlyIfItCoversBoth() {
        try (var office = new Office(ALIPAY).collect("t1");
                var commits = new Commits(office.shop.areas.infra.database)) {
            office.shop.paid("tea", ALIPAY, "amount", 1000);
            Balance read = office.shop.areas.clearing.balances.collected(office.shop.id, Money.CNY, _ -> true);

            assertThat(Stream.of(600, 600, 400, 1).map(amount -> {
                        var change = new Change();
                        read.draw(change, amount);
                        return commits.commit(change);
                    }))
                    .containsExactly(true, false, true, false);
        }
    }

    @Test
    void aFailedRefundFreesTheBalanceAndUnwantedMoneyNeedsNone() {
        try (var office = new Office(WECHAT, ALIPAY).collect("t1")) {
            Shop shop = office.shop;
            shop.paid("tea", WECHAT);
            shop.fault(WECHAT, "refund", "fails_later", 1);
            shop.refund("r1", "tea", 1850).expect(201);
            shop.awaitRefund("r1", "failed");
            office.refund("r2", "tea", 1850);

            Answer shown = shop.qr("late", WECHAT);
            shop.api.post("/v1/payments/late/close", "");
            shop.await("late", "closed");
            Shop.scan(shown, "force", true).expect(200);

            eventually(() -> assertThat(shop.payment("late").get("/attempts/0/amount_returned"))
                    .isEqualTo("1850"));
            assertThat(balances(shop)).containsExactly("CNY 0 0 0");
        }
    }

    @Test
    void theOperatorsAccountsStayItsOwnOnceTheMerchantIsDirect() {
        try (var office = new Office(WECHAT, ALIPAY).collect("t1")) {
            Shop shop = office.shop;
            shop.paid("tea", WECHAT);
            office.direct();
            ChannelSpec operators = channel(shop, ALIPAY);
            shop.put(named(operators, "again", 0));
            assertThat(payOut(shop, "p1", 5_000_000).expect(409).get("code")).isEqualTo("not_own_account");

            LocalDate date = office.reconcile();
            String own = shop.put(named(shop.account(ALIPAY, "own", "key"), "own", -1))
                    .route()
                    .payee();
            payOut(shop, "p1", 100).expect(201);
            office.await(office.settle(date).getFirst().required("id").asString(), "settled");
            assertThat(office.payouts()).as("out of the operator's account").containsExactly("succeeded 1839");
            Damage.isFound(
                    Stage.jdbcUrl(),
                    "that the operator holds",
                    "INSERT INTO operator_account VALUES (%s, 'alipay', '%s', '2000-01-01')".formatted(shop.id, own));

            office.put(office.path("account-holders"), "provider", "alipay", "account", own, "holder", "operator")
                    .expect(200);
            payOut(shop, "p2", 100).expect(409);
            office.put(office.path("account-holders"), "provider", "alipay", "account", own, "holder", "merchant")
                    .expect(200);
            payOut(shop, "p2", 100).expect(201);
        }
    }

    @Test
    void anAccountIsTheMerchantsAgainOnlyIfItTookItsDirectSalesAlone() {
        try (var office = new Office(WECHAT, ALIPAY)) {
            Shop shop = office.shop;
            shop.paid("own", WECHAT);
            ChannelSpec unused = channel(shop, ALIPAY);
            office.collect("t1");
            shop.put(new ChannelSpec(
                    ALIPAY, unused.name(), unused.url(), unused.credentials(), 1, false, unused.tuning()));
            office.direct();
            shop.put(unused);

            assertThat(holders(office)).containsExactlyInAnyOrder("merchant", "operator");
            assertThat(payOut(shop, "p1", 5_000_000).expect(409).get("code")).isEqualTo("not_own_account");
        }
    }

    @Test
    void othersArePaidThroughAMerchantThatWasOnceCollected() {
        try (var house = new Office(ALIPAY);
                var office = new Office(WECHAT)) {
            house.shop.paid("own", ALIPAY);
            house.collect("t1").direct();
            office.put(
                            office.path("settlement-terms"),
                            "arrangement",
                            "collected",
                            "provider",
                            "alipay",
                            "through",
                            house.shop.id.value(),
                            "recipient",
                            fields("account", Office.ALIPAY_USER))
                    .expect(200);
            office.shop.paid("tea", WECHAT);

            assertThat(office.endDay("settled").get("net")).isEqualTo("1839");
        }
    }

    @Test
    void aSaleThatWasChargedBackPaysForNoRefund() {
        try (var office = new Office(UNIONPAY, ALIPAY).collect("t1")) {
            Shop shop = office.shop;
            shop.paid("old", UNIONPAY, "amount", 50_000);
            office.endDay("settled");
            chargeBack(office, shop.paid("sofa", UNIONPAY, "amount", 50_000), 30_000);

            assertThat(available(shop.refund("r1", "old", 50_000))).isEqualTo(20_000);
            resolveToMerchant(shop);
            assertThat(available(shop.refund("r1", "old", 50_000))).isEqualTo(20_000);
        }
    }

    @Test
    void yenAreNeitherRemittedNorRefundedWhileTheirChargebackIsOwed() {
        try (var office = new Office(UNIONPAY, ALIPAY).collect("t1")) {
            Shop shop = office.shop;
            LocalDate date = chargeBack(office, shop.paid("yen", UNIONPAY, Border.priced(10_000, "JPY")), 40_000);
            resolveToMerchant(shop);

            assertThat(Office.lines(office.settle(date), "currency", "status"))
                    .containsExactlyInAnyOrder("CNY carried", "JPY carried");
            assertThat(available(shop.refund("r1", "yen", 1))).isZero();
            office.advance(40_000, "CNY");
            assertThat(Office.lines(office.settle(office.reconcile()), "currency", "status"))
                    .containsExactly("JPY payable");
        }
    }

    @Test
    void aSaleWithACouponThatIsRefundedInPartsLeavesNoFen() {
        try (var office = new Office(ALIPAY).collect("t1")) {
            office.shop.pay("tea", "amount", 10_000, "pay_code", Shop.payCode(ALIPAY, "merchant_coupon"));
            office.shop.await("tea", "paid");
            office.refund("r1", "tea", 3333);
            office.refund("r2", "tea", 3333);
            office.refund("r3", "tea", 3334);

            assertThat(balances(office.shop)).containsExactly("CNY 0 0 0");
        }
    }

    @Test
    void whatWasPaidOutBeforeOthersMoneyCameIsNeitherRefundedNorSentAgain() {
        try (var office = new Office(ALIPAY)) {
            Shop shop = office.shop;
            shop.paid("sofa", ALIPAY, "amount", 10_000);
            payOut(shop, "p1", 9000).expect(201);
            shop.fault(ALIPAY, "payout", "drop", -1);
            payOut(shop, "p2", 500).expect(201);
            shop.paid("later", ALIPAY);

            office.collect("t1").shop.paid("collected", ALIPAY, "amount", 50_000);
            office.advance(5000, "CNY");

            assertThat(available(shop.refund("r1", "sofa", 501))).isEqualTo(500);
            office.refund("r1", "sofa", 500);
            assertThat(available(shop.refund("r2", "sofa", 1))).isZero();
            office.refund("r3", "later", 1850);
            eventually(
                    () -> assertThat(shop.api.get("/v1/payouts/p2/log").text()).contains("NOT_OWN_ACCOUNT"));
            assertThat(shop.alerts()).contains(Alert.Kind.PAYOUT_STUCK);
        }
    }

    @Test
    void yenAreRemittedByWhoeverHeldThemWhenTheyWereCharged() {
        try (var office = new Office(ALIPAY)) {
            Shop shop = office.shop;
            office.price(ALIPAY, "2020-01-01", 0).expect(200);
            shop.paid("first", ALIPAY, Border.priced(1000, "JPY"));
            office.collect("t1").shop.paid("second", ALIPAY, Border.priced(2000, "JPY"));
            office.refund("r1", "first", 100);
            office.direct().shop.paid("third", ALIPAY, Border.priced(4000, "JPY"));
            office.refund("r2", "second", 200);

            assertThat(Office.lines(office.settle(office.reconcile()), "arrangement", "status", "net"))
                    .containsExactly("remitted payable 4900", "remitted payable 1800");

            assertThat(Office.lines(
                            office.admin.all("/v1/admin/payables?limit=50").stream()
                                    .filter(each -> each.required("merchant").asLong() == shop.id.value())
                                    .toList(),
                            "collected",
                            "collected_net"))
                    .containsExactlyInAnyOrder("false 0", "true 1800");
            Damage.isFound(
                    Stage.jdbcUrl(), "by whoever held", "DELETE FROM settlement_terms WHERE merchant_id = " + shop.id);
        }
    }

    @Test
    void yenThatWereRefundedAfterTheCutAreNotPayable() {
        try (var office = new Office(ALIPAY).collect("t1")) {
            office.shop.paid("yen", ALIPAY, Border.priced(1000, "JPY"));
            LocalDate date = office.reconcile();
            office.refund("r1", "yen", 400);

            assertThat(Office.lines(office.settle(date), "status")).containsExactly("carried");
            assertThat(office.endDay("payable").get("net")).isEqualTo("596");
        }
    }

    @Test
    void aLongDayIsReadWholeOnlyIfItsNewestSalesAreNotEnough() {
        try (var node = Stage.Node.start(Stage.newDatabase(), Stage.LOOPBACK, _ -> _ -> {});
                var office = new Office(node, ALIPAY).collect("t1")) {
            Shop shop = office.shop;
            shop.paid("sofa", ALIPAY, "amount", 5000);
            String tea = shop.paid("tea", ALIPAY, "amount", 100).get("/attempts/0/number");
            // Attempts that failed push the older sale out of the newest thousand.
            shop.areas.infra.database.with(handle -> handle.execute("""
                    INSERT INTO instruction (merchant_id, no, reference, ask, amount, currency, channel_id, provider, payee, recorded_at, state, since)
                    SELECT merchant_id, no || n, 'filler', ask, amount, currency, channel_id, provider, payee, recorded_at, 'failed', since
                    FROM instruction, generate_series(1, 999) n WHERE merchant_id = ? AND no = ?""", shop.id.value(), tea));

            assertThat(Stream.of(100, 101)
                            .map(wanted -> shop.areas
                                    .clearing
                                    .balances
                                    .collected(shop.id, Money.CNY, read -> read.held() >= wanted)
                                    .held()))
                    .containsExactly(100L, 5100L);
        }
    }

    private static LocalDate chargeBack(Office office, Answer paid, long fen) {
        office.reconcile();
        return office.reconcile(fields("kind", "adjustment", "number", paid.get("/attempts/0/number"), "amount", -fen));
    }

    private static void resolveToMerchant(Shop shop) {
        long id = Long.parseLong(shop.api.get("/v1/discrepancies").get("/data/0/id"));
        shop.areas.clearing.discrepancies.resolve(
                shop.id, id, new Resolution(Resolution.Outcome.TO_MERCHANT, null, "Finance", "test", "Checked"));
    }

    private static long available(Answer refusal) {
        assertThat(refusal.expect(409).get("code")).isEqualTo("refund_exceeds_balance");
        return refusal.json().required("available").asLong();
    }

    private static List<String> balances(Shop shop) {
        return Office.lines(
                shop.api.get("/v1/balances").expect(200).list("data"), "currency", "balance", "advance", "refundable");
    }

    private static List<String> holders(Office office) {
        return Office.lines(
                office.admin.get(office.path("account-holders")).expect(200).list("data"), "holder");
    }

    private static ChannelSpec channel(Shop shop, Provider provider) {
        return shop.areas.providers.channels.of(shop.id).stream()
                .map(Channel::spec)
                .filter(spec -> spec.provider().equals(provider))
                .findFirst()
                .orElseThrow();
    }

    private static ChannelSpec named(ChannelSpec spec, String name, int priority) {
        return new ChannelSpec(spec.provider(), name, spec.url(), spec.credentials(), priority, true, spec.tuning());
    }

    private static Answer payOut(Shop shop, String number, long amount) {
        String key = shop.areas
                .core
                .keys
                .create(Shop.AUTHOR, shop.id, "payouts", Set.of(Scope.PAYOUT), false)
                .key();
        return new Http(shop.api.base(), key)
                .post(
                        "/v1/payouts",
                        fields(
                                "payout_no",
                                number,
                                "amount",
                                amount,
                                "currency",
                                "CNY",
                                "provider",
                                "alipay",
                                "recipient",
                                fields("account", Office.ALIPAY_USER),
                                "remark",
                                "货款"));
    }
}
