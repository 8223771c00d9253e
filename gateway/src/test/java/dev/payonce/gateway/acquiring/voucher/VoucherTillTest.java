package dev.payonce.gateway.acquiring.voucher;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.acquiring.fx.Border;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Till;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Audited
class VoucherTillTest {
    @RegisterExtension
    static final Browser BROWSER = new Browser();

    @AutoClose
    private final Shop shop = new Shop(WECHAT, ALIPAY);

    private final VoucherClient vouchers = new VoucherClient(shop.api);
    private final Till till = new Till(BROWSER, shop, "en-US");

    @Test
    void theTillTakesAVoucherWithAPaymentOrAlone() {
        BROWSER.tolerate("status of 404", "ERR_FAILED");
        vouchers.issue("TEA5OFF", "max_uses", 3).expect(201);

        till.type("18.5").press("voucher").scan("NOPE").mentions("voucher-worth", "no such voucher");
        till.scan("tea5off").mentions("voucher-worth", "customer pays ¥13.50");
        till.scan(payCode(WECHAT, "pay")).shows("Paid").mentions("discount", "−¥5.00");
        assertThat(shop.kept()).isEqualTo(1350);
        assertThat(till.spoken()).containsExactly("13.5 yuan received by WeChat Pay");
        assertThat(till.holds("voucher", "").reads("charge", "Charge").stored()).doesNotContainIgnoringCase("tea5off");

        till.press("voucher").scan("TEA5OFF").type("4").mentions("voucher-worth", "covers it all");
        till.page.route("**/v1/redemptions", route -> {
            shop.api.post("/v1/redemptions", route.request().postData()).expect(201);
            route.abort();
        });
        till.press("redeem").mentions("voucher-worth", "No answer yet").page.unrouteAll();
        till.page.reload();
        till.press("redeem").mentions("notice", "redeemed for ¥4.00").shows("Ready");
        assertThat(vouchers.redemptions("TEA5OFF")).hasSize(2);
        assertThat(till.stored()).doesNotContainIgnoringCase("tea5off");
    }

    @Test
    void aVoucherScannedAnywhereComesOffTheAmountAsItWasTyped() {
        vouchers.issue("TEA5", "max_uses", 3).expect(201);
        till.type("38").scan("TEA5").scan(payCode(WECHAT, "pay")).shows("Paid").reads("sum", "¥33.00");

        till.type("20").press("subject").scanThroughIme("TEA5").holds("voucher", "TEA5");
        till.holds("subject", "").reads("charge", "Charge ¥15.00");
        till.press("subject").scanThroughIme(payCode(WECHAT, "pay")).shows("Paid");

        till.type("10").keys("TEA5", 900, Till.SCANNER_GAP_MS).scan(payCode(WECHAT, "pay"));
        till.reads("sum", "¥5.00").shows("Paid");
        assertThat(shop.kept()).isEqualTo(3300 + 1500 + 500);
    }

    @Test
    void theTermsOutliveALostRequestADeclineAndReloads() {
        vouchers.issue("TEA5").expect(201);
        till.page.selectOption("#credit", "Alipay, no credit");
        till.type("42").scan("TEA5").mentions("voucher-worth", "customer pays ¥37.00");
        till.reloadWhileSending(it -> it.scan(payCode(ALIPAY, "pay")));
        till.reads("sum", "¥37.00").holds("voucher", "TEA5").holds("credit", "{\"forbidden\":true}");

        till.scan(payCode(ALIPAY, "decline")).shows("Not paid").page.reload();
        till.shows("Not paid").scan(payCode(ALIPAY, "pay")).shows("Paid");
        assertThat(shop.kept()).isEqualTo(3700);
        assertThat(shop.api.get("/v1/payments").get("/data/0/credit/forbidden")).isEqualTo("true");
    }

    @Test
    void aForeignSaleKeepsItsPayerUntilTheGatewayHasIt() {
        Border.setMargin(shop, 0);
        vouchers.issue("YEN200", "amount", 200, "currency", "JPY").expect(201);
        till.set("currency", "jpy");
        till.page.fill("#payer-name", "Testa Payerson");
        till.page.fill("#payer-country", "cn");
        till.page.fill("#payer-ref", "c7");
        till.press("terminal").type("1200").scan("YEN200");
        till.reloadWhileSending(it -> it.scan(payCode(WECHAT, "pay")));
        till.set("currency", "cny");

        till.holds("payer-name", "Testa Payerson").scan(payCode(WECHAT, "pay")).shows("Paid");
        till.reads("sum", "JPY 1,000").holds("payer-name", "");
        assertThat(shop.kept()).isEqualTo(4750);
        assertThat(shop.api.get("/v1/payments").get("/data/0/payer_ref")).isEqualTo("c7");
        assertThat(till.stored()).doesNotContain("Payerson");
    }

    @Test
    void everyPlaceShowsWhatWasReceivedWithTheDiscountApart() {
        vouchers.issue("TEN", "amount", 1000).expect(201);
        shop.api.post("/v1/stores", fields("store_no", "s1", "name", "Tea")).expect(201);
        till.set("store", "s1");
        till.reads("feed", "Store s1: live");
        String apart = "Price ¥50.00 · Voucher −¥10.00";

        String checkout = shop.pay("online", "store", "s1", "amount", 5000, "voucher_code", "TEN")
                .get("checkout_url");
        shop.pay("online", "amount", 5000, "voucher_code", "TEN", "pay_code", payCode(WECHAT, "pay"))
                .expect(201);
        till.mentions("notice", "Received ¥40.00 by WeChat Pay · " + apart).mentions("sales", "¥40.00¥10.00 off");
        assertThat(till.spoken()).containsExactly("40 yuan received by WeChat Pay");
        till.press("sales button").reads("sum", "¥40.00").reads("discount", apart);

        till.page.navigate(checkout);
        till.reads("amount", "¥40.00").reads("discount", "Was ¥50.00, less ¥10.00");
    }

    @Test
    void whatRelease010LeftInTheBrowserIsNeitherOverchargedNorOverstated() {
        BROWSER.tolerate("status of 404");
        vouchers.issue("TEA5", "max_uses", 2).expect(201);
        shop.paid("paid", WECHAT, "voucher_code", "TEA5");
        shop.pay("failed", "voucher_code", "TEA5", "pay_code", payCode(WECHAT, "decline"));
        shop.await("failed", "failed");
        till.page.evaluate("""
                const sale = (order_no, status, attemptsExpected) => ({ order_no, amount: 1850, currency: "CNY", subject: "奶茶",
                  terminal: "till-1", store: null, at: Date.now(), attemptsExpected, showsQr: false, status });
                localStorage["payonce.sales"] = JSON.stringify([sale("lost", "accepted", 1), sale("failed", "failed", 0), sale("paid", "paid", 0)]);
                sessionStorage["payonce.sale"] = '"lost"';""");
        till.page.reload();

        till.mentions("sales [value=paid]", "¥13.50¥5.00 off").shows("Not confirmed yet");
        till.scan(payCode(WECHAT, "pay")).mentions("notice", "Cancel it and ring it up again");
        till.press("cancel").shows("Sale closed, not paid");
        till.press("sales [value=failed]").shows("Not paid").press("voucher").scan("TEA5");
        till.scan(payCode(WECHAT, "pay")).shows("Paid");
        assertThat(shop.kept()).isEqualTo(2 * 1350);
    }
}
