package dev.payonce.gateway.acquiring.voucher;

import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@Audited
class VoucherPaymentsTest {
    private static final String CODE = "SECRETCODE99";

    @AutoClose
    private final Office office = new Office(ALIPAY);

    private final Shop shop = office.shop;
    private final VoucherClient vouchers = new VoucherClient(shop.api);

    @BeforeEach
    void issue() {
        vouchers.issue(CODE).expect(201);
    }

    @Test
    void thePayerPaysTheRestWhichIsWhatIsReconciledAndSettled() {
        Answer paid = shop.paid("tea", ALIPAY, "voucher_code", CODE);
        assertThat(List.of(paid.get("amount"), paid.get("/voucher/amount"), paid.get("payer_amount")))
                .containsExactly("1850", "500", "1350");
        assertThat(shop.kept()).isEqualTo(1350);
        shop.pay("tea", "voucher_code", CODE).expect(200);
        assertThat(shop.pay("tea").expect(422).get("field")).isEqualTo("voucher_code");

        office.refund("half", "tea", 925);
        assertThat(vouchers.redemptions(CODE)).containsExactly("tea redeemed");
        assertThat(office.items(office.endDay("settled")))
                .containsExactly("payment tea 1350 8 1342", "refund tea -675 -4 -671");
        assertThat(shop.api.all("/v1/discrepancies?limit=9")).isEmpty();

        office.refund("rest", "tea", 925);
        assertThat(shop.kept()).isZero();
        assertThat(vouchers.redemptions(CODE)).containsExactly("tea returned");
        assertThat(shop.awaitEvents(
                        "tea",
                        "payment.paid",
                        "redemption.redeemed",
                        "refund.succeeded",
                        "refund.succeeded",
                        "redemption.returned"))
                .noneMatch(event -> event.body().contains(CODE));
        vouchers.redeem("again", CODE).expect(201);
        String stored = shop.areas.infra.database.with(handle -> handle.createQuery("""
                        SELECT concat((SELECT array_agg(p) FROM payment p WHERE merchant_id = :id),
                            (SELECT array_agg(v) FROM voucher v WHERE merchant_id = :id),
                            (SELECT array_agg(r) FROM redemption r WHERE merchant_id = :id))""")
                .bind("id", shop.id.value())
                .mapTo(String.class)
                .one());
        assertThat(stored + shop.log("tea").text()).contains("DE99").doesNotContain(CODE);
    }

    @Test
    void anUnknownOutcomeKeepsItReservedUntilThePaymentIsProvenOver() {
        shop.fault(ALIPAY, "close", "error", -1);
        shop.fault(ALIPAY, "query", "error", -1);
        shop.qr("tea", ALIPAY, "voucher_code", CODE);
        shop.api.post("/v1/payments/tea/close", "");

        assertThat(vouchers.redemptions(CODE)).containsExactly("tea reserved");
        vouchers.redeem("r", CODE).expect(409);

        shop.clearFaults(ALIPAY);
        shop.await("tea", "closed");
        assertThat(vouchers.redemptions(CODE)).containsExactly("tea released");
        vouchers.redeem("r", CODE).expect(201);
    }

    @Test
    void aNewAttemptReservesItAgainUnlessItHasGoneElsewhere() {
        for (String order : List.of("first", "second")) {
            shop.pay(order, "voucher_code", CODE, "pay_code", payCode(ALIPAY, "decline"))
                    .expect(201);
            shop.await(order, "failed");
        }
        shop.paid("first", ALIPAY, "voucher_code", CODE);

        Answer late = shop.pay("second", "voucher_code", CODE, "pay_code", payCode(ALIPAY, "pay"));
        assertThat(late.expect(409).get("code")).isEqualTo("voucher_used_up");
        assertThat(vouchers.redemptions(CODE)).containsExactly("second released", "first redeemed");
        assertThat(shop.kept()).isEqualTo(1350);
    }

    @Test
    void ofPaymentsThatRaceForItOneIsCharged() {
        List<Http> nodes = List.of(shop.api, shop.at(Stage.SECOND));
        List<String> payCodes =
                Stream.generate(() -> payCode(ALIPAY, "pay")).limit(10).toList();

        List<Answer> answers = Shop.atOnce(
                20,
                i -> nodes.get(i % 2)
                        .post(
                                "/v1/payments",
                                Shop.sale("o" + i / 2, "voucher_code", CODE, "pay_code", payCodes.get(i / 2))));

        assertThat(VoucherClient.tally(answers)).isEqualTo(Map.of("201", 1L, "200", 1L, "409 voucher_used_up", 18L));
        Shop.eventually(() -> assertThat(shop.kept()).isEqualTo(1350));
        assertThat(shop.api.all("/v1/payments?limit=9")).hasSize(1);
    }

    @Test
    void whatIsReservedIsHonouredThoughTheVoucherIsThenDisabled() {
        Answer shown = shop.qr("tea", ALIPAY, "voucher_code", CODE);
        vouchers.disable("/v1/vouchers/" + CODE, true);
        Shop.scan(shown).expect(200);

        shop.await("tea", "paid");
        assertThat(vouchers.redemptions(CODE)).containsExactly("tea redeemed");
    }

    @Test
    void aCheckoutShowsWhatIsLeftAndHoldsItUntilItCloses() {
        Answer checkout = shop.pay("tea", "voucher_code", CODE).expect(201);
        assertThat(new Http(URI.create(checkout.get("checkout_url")), null)
                        .get("")
                        .text())
                .contains("13.50");
        assertThat(vouchers.get(CODE).get("status")).isEqualTo("used_up");

        shop.api.post("/v1/payments/tea/close", "").expect(200);
        assertThat(vouchers.get(CODE).get("status")).isEqualTo("active");
    }

    @Test
    void oneThatCoversEverythingIsSentToBeRedeemedAlone() {
        Answer refused = shop.pay("tea", "amount", 500, "voucher_code", CODE).expect(422);

        assertThat(refused.get("detail")).contains("/v1/redemptions");
        shop.api.get("/v1/payments/tea").expect(404);
        assertThat(vouchers.get(CODE).get("used")).isEqualTo("0");
    }

    @Test
    void theAuditFindsDamage() {
        vouchers.generate("b", 2).expect(201);
        vouchers.issue("EACH", "max_uses_per_payer", 1, "min_spend", 1000);
        shop.paid("tea", ALIPAY, "voucher_code", "EACH", "payer_ref", "regular");
        Map.of(
                        "UPDATE voucher SET used = 0", "as often as it counts",
                        "DELETE FROM voucher_payer", "payer's uses of a voucher",
                        "UPDATE voucher SET min_spend = 5000", "keeps its voucher's terms",
                        "UPDATE redemption SET status = 'reserved'", "payment's voucher",
                        "DELETE FROM redemption", "payment's voucher",
                        "UPDATE voucher_batch SET count = 3", "batch of vouchers")
                .forEach((damage, check) ->
                        Damage.isFound(Stage.jdbcUrl(), check, damage + " WHERE merchant_id = " + shop.id));
    }
}
