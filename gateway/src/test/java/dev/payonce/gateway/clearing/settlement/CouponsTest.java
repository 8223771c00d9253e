package dev.payonce.gateway.clearing.settlement;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.acquiring.fx.Border;
import dev.payonce.gateway.clearing.reconciliation.Resolution;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The merchant's own coupon takes 10.00 off a sale of 100.00, and the provider credits the rest. */
@Audited
@Execution(ExecutionMode.CONCURRENT)
class CouponsTest {
    @EveryProvider
    void aDirectDaySettlesAtWhatTheProviderCredited(Provider provider) {
        try (var office = new Office(provider)) {
            office.shop.contractFees();
            sell(office, provider);
            office.refund("part", "tea", 3333);

            Answer day = office.endDay("settled");
            assertThat(office.items(day)).containsExactly("payment tea 9000 54 8946", "refund tea -3000 -18 -2982");
            assertThat(Office.lines(
                            office.shop.api.all("/v1/settlements/" + day.get("id") + "/items?limit=9"), "coupon"))
                    .containsExactly("1000", "-333");
            assertThat(held(office, provider)).isEqualTo(5964);
            assertThat(office.balance("merchant")).isZero();

            office.refund("rest", "tea", 6667);
            office.endDay("settled");
            assertThat(held(office, provider)).isZero();
            assertThat(office.shop.api.all("/v1/discrepancies?limit=9")).isEmpty();
        }
    }

    @Test
    void aCollectedMerchantIsNotPaidItsOwnCoupon() {
        try (var office = new Office(ALIPAY).collect("t1")) {
            office.price(ALIPAY, "2020-01-01", 100).expect(200);
            sell(office, ALIPAY);
            office.endDay("settled");

            assertThat(office.payouts()).containsExactly("succeeded 8910");
            assertThat(office.balance("merchant")).isZero();
            assertThat(held(office, ALIPAY)).as("the operator's margin").isEqualTo(36);
            Damage.isFound(
                    Stage.jdbcUrl(),
                    "Each coupon",
                    "DELETE FROM ledger_entry WHERE kind = 'coupon' AND merchant_id = " + office.shop.id);
        }
    }

    @Test
    void aRefundThatIsBilledBeforeItSucceedsKeepsItsShare() {
        try (var office = new Office(WECHAT)) {
            sell(office, WECHAT);
            office.shop.fault(WECHAT, "refund", "processing", 1, "after_ms", 1500);
            // However long the bill takes, no news of the refund's end comes before it.
            office.shop.fault(WECHAT, "refund_query", "error", -1);
            office.shop.fault(WECHAT, "callback", "lost", -1);
            office.shop.refund("all", "tea", 10_000).expect(201);
            office.reconcile();
            assertThat(held(office, WECHAT)).isZero();
            office.shop.clearFaults(WECHAT);

            office.shop.awaitRefund("all", "succeeded");
            office.settle(office.reconcile());
            assertThat(List.of(held(office, WECHAT), office.balance("merchant"), office.balance("suspense")))
                    .containsOnly(0L);
        }
    }

    @Test
    void unwantedMoneysCouponIsNeverTheMerchants() {
        try (var office = new Office(WECHAT)) {
            Answer shown = office.shop.qr("tea", WECHAT, "amount", 10_000);
            office.shop.api.post("/v1/payments/tea/close", fields());
            office.shop.await("tea", "closed");
            Shop.scan(shown, "force", true, "behaviour", "merchant_coupon").expect(200);
            Shop.eventually(() -> assertThat(office.shop.payment("tea").get("/attempts/0/amount_returned"))
                    .isEqualTo("10000"));
            office.reconcile();

            assertThat(office.shop.api.all("/v1/ledger/entries?limit=9")).isEmpty();
            assertThat(List.of(held(office, WECHAT), office.balance("write_offs")))
                    .containsOnly(0L);
        }
    }

    @Test
    void aConvertedSaleBearsItsCouponInItsOwnCurrency() {
        try (var office = new Office(ALIPAY)) {
            Border.setMargin(office.shop, 0);
            office.shop
                    .api
                    .post("/v1/vouchers", fields("code", "YEN", "amount", 500, "currency", "JPY"))
                    .expect(201);
            String payCode = Shop.payCode(ALIPAY, "merchant_coupon");
            office.shop
                    .pay("tea", Border.priced(10_500, "JPY", "voucher_code", "YEN", "pay_code", payCode))
                    .expect(201);
            office.shop.await("tea", "paid");

            assertThat(Office.lines(office.settle(office.reconcile()), "currency", "gross", "fees"))
                    .containsExactly("JPY 9000 54");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "ours_stands, 9000 0 54 0 0 8946, 8946",
        "written_off, 9000 0 0 0 0 9000, 0",
        "to_merchant, 10000 0 0 -10000 0 0, 0"
    })
    void aSaleThatNoBillShowsLosesItsRecordedCouponAndBearsTheContractedFee(String outcome, String totals, long held) {
        try (var office = new Office(WECHAT, ALIPAY).collect("t1")) {
            office.shop.contractFees();
            sell(office, WECHAT);
            LocalDate date = confirmUnbilled(office, office.shop.payment("tea").get("/attempts/0/number"), outcome);

            assertThat(Office.lines(
                            office.settle(date), "gross", "refunds", "fees", "corrections", "carried_in", "net"))
                    .containsExactly(totals);
            assertThat(held(office, WECHAT)).isEqualTo(held);
            assertThat(office.balance("suspense")).isZero();
            if (held > 0) {
                Damage.isFound(
                        Stage.jdbcUrl(),
                        "has lost the coupon",
                        "UPDATE confirmation SET coupon = 0 WHERE merchant_id = " + office.shop.id);
            }
        }
    }

    @Test
    void aRefundThatNoBillShowsGetsItsShareOfTheCouponAndTheFee() {
        try (var office = new Office(WECHAT, ALIPAY).collect("t1")) {
            office.shop.contractFees();
            sell(office, WECHAT);
            office.refund("half", "tea", 5000);
            LocalDate date = confirmUnbilled(
                    office, office.shop.api.get("/v1/refunds/half").get("number"), "ours_stands");

            assertThat(Office.lines(office.settle(date), "gross", "refunds", "fees"))
                    .containsExactly("9000 4500 27");
        }
    }

    /** Two bills pass the movement over, and the operator resolves that with no fee given. Returns the second's date. */
    private static LocalDate confirmUnbilled(Office office, String number, String outcome) {
        office.reconcile(fields("kind", "theirs_only"), fields("kind", "next_day", "number", number));
        LocalDate date = office.reconcile(fields("kind", "next_day", "number", number));
        resolve(office, "theirs_only", "ours_stands");
        resolve(office, "ours_only", outcome);
        return date;
    }

    private static void resolve(Office office, String kind, String outcome) {
        long id = Long.parseLong(
                office.shop.api.get("/v1/discrepancies?kind=" + kind).get("/data/0/id"));
        office.shop.areas.clearing.discrepancies.resolve(
                office.shop.id,
                id,
                new Resolution(Names.parse(Resolution.Outcome.class, outcome), null, "Operator", "test", "Checked"));
    }

    private static void sell(Office office, Provider provider) {
        office.shop
                .pay("tea", "amount", 10_000, "pay_code", Shop.payCode(provider, "merchant_coupon"))
                .expect(201);
        office.shop.await("tea", "paid");
    }

    private static long held(Office office, Provider provider) {
        return office.balance(Entry.providerAccount(provider, office.shop.payee(provider)));
    }
}
