package dev.payonce.gateway.clearing.settlement;

import static dev.payonce.gateway.clearing.settlement.Office.totals;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.UNIONPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Stage;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Audited
class DirectSettlementTest {
    private static final String ALWAYS = "2020-01-01";

    @EveryProvider
    void theMilkTeaSettlesFor1839OnceItsBillIsIn(Provider provider) {
        try (var office = new Office(provider)) {
            office.shop.paid("tea", provider);
            LocalDate date = office.cut();
            office.shop.paid("tomorrows", provider);
            assertThat(office.settle(date.minusDays(2))).isEmpty();
            assertThat(office.settledAt("tea")).isNull();

            office.shop.areas.clearing.reconciliation.fetchAndReconcile(office.shop.id, date);
            Answer settled =
                    office.await(office.settle(date).getFirst().required("id").asString(), "settled");

            assertThat(totals(settled)).isEqualTo("1850 0 11 0 0 1839");
            assertThat(office.settledAt("tea"))
                    .isEqualTo(settled.get("settled_at"))
                    .isNotNull();
            assertThat(office.settledAt("tomorrows")).isNull();
            assertThat(office.settle(date)).isEmpty();
            assertThat(office.balance("merchant")).isEqualTo(-1850);
        }
    }

    @Test
    void aTradeBillWithoutItsFundStatementSettlesNothing() {
        try (var office = new Office(WECHAT)) {
            office.shop.paid("tea", WECHAT);
            LocalDate date = office.cut();
            office.shop.fault(WECHAT, "bill", "slow", 1, "after_ms", 1);
            office.shop.fault(WECHAT, "bill", "not_ready", 1);
            assertThat(office.shop.areas.clearing.reconciliation.fetchAndReconcile(office.shop.id, date))
                    .singleElement()
                    .matches(left -> left.reason().contains("fund statement"));
            assertThat(office.settle(date)).isEmpty();

            office.shop.areas.clearing.reconciliation.fetchAndReconcile(office.shop.id, date);
            assertThat(office.settle(date)).hasSize(1);
        }
    }

    @Test
    void whatOneFundStatementCreditsSettlesOnlyOneDay() {
        try (var office = new Office(WECHAT)) {
            office.shop.paid("first", WECHAT, "amount", 1000);
            credit(office, office.reconcile(), 0);
            office.shop.paid("second", WECHAT, "amount", 1000);
            assertThat(office.items(office.endDay("settled"))).containsExactly("payment second 1000 6 994");
            assertThat(office.settle(office.reconcile())).isEmpty();

            LocalDate caughtUp = office.reconcile();
            credit(office, caughtUp, 1000);
            assertThat(Office.lines(office.settle(caughtUp), "gross")).containsExactly("1000");
        }
    }

    /** The sandbox's fund statement always agrees with its day's trades, so one that lags is made here. */
    private static void credit(Office office, LocalDate date, long fen) {
        try (Handle database = Jdbi.open(Stage.jdbcUrl())) {
            database.begin().execute(Damage.UNGUARDED);
            database.execute(
                    "UPDATE bill SET payments_total = ? WHERE merchant_id = ? AND kind = 'funds' AND date = ?",
                    fen,
                    office.shop.id.value(),
                    date);
            database.commit();
        }
    }

    @ParameterizedTest
    @CsvSource({"to_merchant, 1830", "ours_stands, 1839", "written_off, 1839"})
    void anExcessFeeIsBorneOnceAndByWhomTheResolutionSays(String outcome, String net) {
        try (var office = new Office(WECHAT)) {
            ChannelSpec spec = office.shop
                    .areas
                    .providers
                    .channels
                    .of(office.shop.id)
                    .getFirst()
                    .spec();
            var tuning = new HashMap<>(spec.tuning());
            tuning.put("fee_rate_bp", "60");
            office.shop.put(new ChannelSpec(WECHAT, spec.name(), spec.url(), spec.credentials(), 1, true, tuning));
            String number = office.shop.paid("tea", WECHAT).get("/attempts/0/number");
            office.reconcile(fields("kind", "fee", "number", number, "amount", 20));

            office.resolve("fee", outcome).expect(201);

            assertThat(office.endDay("settled").get("net")).isEqualTo(net);
            assertThat(office.balance("merchant")).isZero();
            assertThat(office.balance("fee_income")).isEqualTo(-office.balance("provider_fees"));
        }
    }

    @Test
    void aRefundInPartsReturnsTheWholeFeeAtThePriceThatItsPaymentHad() {
        try (var office = new Office(WECHAT)) {
            office.price(WECHAT, ALWAYS, 100).expect(200);
            office.shop.paid("tea", WECHAT);
            office.refund("r1", "tea", 617);
            Answer first = office.endDay("settled");
            assertThat(office.items(first)).containsExactly("payment tea 1850 19 1831", "refund tea -617 -6 -611");
            assertThat(first.get("fees_to_invoice")).isEqualTo("6");

            LocalDate date = LocalDate.parse(first.get("date"));
            assertThat(office.price(WECHAT, date, 200).expect(409).get("code")).isEqualTo("already_priced");
            office.price(WECHAT, date.plusDays(1), 200).expect(200);
            office.price(WECHAT, date.plusDays(2), null).expect(200);
            office.shop.paid("dearer", WECHAT);
            office.refund("r2", "tea", 617);
            office.refund("r3", "tea", 616);
            assertThat(office.items(office.endDay("settled")))
                    .containsExactly(
                            "payment dearer 1850 37 1813", "refund tea -617 -7 -610", "refund tea -616 -6 -610");

            office.shop.paid("at-cost", WECHAT);
            assertThat(office.items(office.endDay("settled"))).containsExactly("payment at-cost 1850 11 1839");
            assertThat(office.balance("merchant")).isZero();
            assertThat(office.balance("fees_to_invoice")).isEqualTo(37 - 11);
            assertThat(office.shop.api.get("/v1/settlement-terms").list("prices"))
                    .hasSize(3);
        }
    }

    @Test
    void aDisputedPaymentWaitsForItsResolutionAndALateOneForItsBill() {
        try (var office = new Office(WECHAT)) {
            office.shop.paid("tea", WECHAT);
            String disputed = office.shop.paid("disputed", WECHAT).get("/attempts/0/number");
            String late = office.shop.paid("late", WECHAT).get("/attempts/0/number");

            office.refund("r1", "disputed", 1000);

            Answer first = office.endDay(
                    "settled",
                    fields("kind", "next_day", "number", late),
                    fields("kind", "duplicate", "number", disputed));
            assertThat(office.items(first)).containsExactly("payment tea 1850 11 1839");
            assertThat(office.items(office.endDay("settled"))).containsExactly("payment late 1850 11 1839");
            assertThat(office.settledAt("disputed")).isNull();

            office.resolve("duplicate", "ours_stands").expect(201);
            assertThat(office.items(office.endDay("settled")))
                    .containsExactly("payment disputed 1850 11 1839", "refund disputed -1000 -6 -994");
            assertThat(office.settledAt("disputed")).isNotNull();
        }
    }

    @Test
    void disputedPaymentsOfOneBillAreReleasedOneByOne() {
        try (var office = new Office(WECHAT)) {
            String twice = office.shop.paid("twice", WECHAT).get("/attempts/0/number");
            String dearer = office.shop.paid("dearer", WECHAT).get("/attempts/0/number");
            LocalDate date = office.reconcile(
                    fields("kind", "duplicate", "number", twice),
                    fields("kind", "amount", "number", dearer, "amount", 1900));
            assertThat(office.settle(date)).isEmpty();

            office.resolve("duplicate", "ours_stands").expect(201);
            assertThat(office.items(office.endDay("settled"))).containsExactly("payment twice 1850 11 1839");
            assertThat(office.settledAt("dearer")).isNull();

            office.resolve("amount", "ours_stands").expect(201);
            assertThat(Office.lines(office.settle(office.reconcile()), "items", "gross"))
                    .containsExactly("1 1850");
            assertThat(office.settledAt("dearer")).isNotNull();
        }
    }

    @Test
    void aRefundWaitsForAPaymentThatNoBillShowsAndAnAdjustmentReachesTheMerchant() {
        try (var office = new Office(UNIONPAY)) {
            office.price(UNIONPAY, ALWAYS, 100).expect(200);
            String missing = office.shop.paid("tea", UNIONPAY).get("/attempts/0/number");
            office.shop.paid("cake", UNIONPAY);
            office.refund("r1", "tea", 1850);
            assertThat(office.items(office.endDay(
                            "settled", fields("kind", "missing", "number", missing), fields("kind", "adjustment"))))
                    .containsExactly("payment cake 1850 19 1831");
            assertThat(office.settle(office.reconcile())).isEmpty();

            office.resolve("ours_only", "ours_stands", "provider_fee", 11).expect(201);
            office.resolve("adjustment", "to_merchant").expect(201);
            assertThat(office.items(office.endDay("settled")))
                    .containsExactly(
                            "payment tea 1850 19 1831", "refund tea -1850 -19 -1831", "correction - -100 0 -100");
            assertThat(office.balance("merchant")).isZero();
        }
    }

    @Test
    void aPaymentWhoseRowIsBusyIsSettledWithoutWaitingForIt() {
        try (var office = new Office(WECHAT);
                Handle refunding = Jdbi.open(Stage.jdbcUrl())) {
            office.shop.paid("tea", WECHAT);
            office.shop.paid("busy", WECHAT);
            LocalDate date = office.reconcile();
            refunding
                    .begin()
                    .execute(
                            "SELECT FROM payment WHERE merchant_id = ? AND order_no = 'busy' FOR UPDATE",
                            office.shop.id.value());

            String id = office.settle(date).getFirst().required("id").asString();
            assertThat(office.settledAt("tea")).isNotNull();
            assertThat(office.settledAt("busy")).isNotNull();

            refunding.rollback();
            office.await(id, "settled");
            assertThat(office.settledAt("busy")).isNotNull();
        }
    }

    @Test
    void badTermsPricesAndDatesAreRefusedByName() {
        try (var office = new Office(WECHAT)) {
            String terms = office.path("settlement-terms");
            Map<String, Answer> refused = Map.of(
                    "rate_bp", office.price(WECHAT, ALWAYS, 10_001),
                    "effective_from", office.price(WECHAT, "2027-02-30", 60),
                    "cycle", office.put(terms, "arrangement", "direct", "cycle", "d1"),
                    "provider",
                            office.put(
                                    terms,
                                    "arrangement",
                                    "collected",
                                    "provider",
                                    "alipay",
                                    "recipient",
                                    fields("account", Office.ALIPAY_USER)),
                    "recipient.name",
                            office.put(
                                    terms,
                                    "arrangement",
                                    "collected",
                                    "provider",
                                    "wechat",
                                    "recipient",
                                    fields("account", "openid-1")),
                    "working", office.put("/v1/admin/calendar/2001-01-01"));
            refused.forEach((field, answer) ->
                    assertThat(answer.expect(400).get("field")).isEqualTo(field));

            office.admin
                    .post(office.path("settlements"), fields("date", "9000-01-01"))
                    .expect(409);
            office.admin.get("/v1/admin/merchants/999999999/settlement-terms").expect(404);
            assertThat(office.admin.get(terms).get("arrangement")).isEqualTo("direct");
        }
    }
}
