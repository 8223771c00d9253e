package dev.payonce.gateway.acquiring.till;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static dev.payonce.gateway.support.Till.SCANNER_GAP_MS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.zxing.ReaderException;
import com.microsoft.playwright.Route;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Till;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

@Audited
class TillTest {
    @RegisterExtension
    static final Browser BROWSER = new Browser();

    private static final String CONFIRMING = "Confirming, do not pay again";
    private static final String CLOSED = "Sale closed, not paid";
    private static final String PAYMENTS = "**/v1/payments";

    @AutoClose
    private final Shop shop = new Shop(WECHAT, ALIPAY);

    private final Till till = new Till(BROWSER, shop, "en-US");

    @Test
    void aScanIsPaidAnnouncedAndLeavesNoTraceOfTheCode() {
        String code = payCode(WECHAT, "pay");
        till.page.fill("#subject", "Tea no. ");
        till.type("7").page.click("#pad [value='1']");
        till.type("9.9").press("subject").scan(code).shows("Paid").reads("sum", "¥19.90");

        assertThat(onlyPayment().get("subject")).isEqualTo("Tea no. 7");
        assertThat(shop.kept()).isEqualTo(1990);
        assertThat(till.chimes()).isOne();
        assertThat(till.spoken()).containsExactly("19.9 yuan received by WeChat Pay");
        assertThat(till.page.url()).endsWith("/till");
        assertThat(till.page.content() + till.stored()).contains("Tea no. 7").doesNotContain(code.substring(0, 8));
        assertThat(till.the("phone")).hasCount(0);

        till.page.reload();
        till.shows("Paid").mentions("sales", "¥19.90");
        assertThat(till.spoken()).isEmpty();
    }

    @Test
    void instalmentsAreChosenForOneSale() {
        till.page.selectOption("#credit", "Huabei × 3, shop pays the fee");
        till.type("300");
        till.scan(payCode(ALIPAY, "pay")).shows("Paid").mentions("reference", "Credit line × 3");

        assertThat(onlyPayment().get("/credit/fee_borne_by")).isEqualTo("merchant");
        assertThat(till.the("credit")).hasValue("");
    }

    @Test
    void aSecondEnterOrScanChargesNothingMore() {
        String code = payCode(WECHAT, "pay");
        var held = new ArrayList<Route>();
        till.page.route(PAYMENTS, held::add);
        till.type("18.5").scan(code + "\n").scan(payCode(ALIPAY, "pay")).mentions("notice", "already under way");
        assertThat(till.the("charge")).isDisabled();

        till.page.unroute(PAYMENTS);
        till.shows("Paid").scan(payCode(ALIPAY, "pay")).mentions("notice", "That sale is paid");
        assertThat(held).extracting(route -> route.request().postData()).allMatch(body -> body.contains(code));
        assertThat(onlyPayment().list("attempts")).hasSize(1);
        assertThat(shop.kept()).isEqualTo(1850);
    }

    @Test
    void noScanEndsUpInTheAmount() {
        till.type("0.079").reads("amount", "¥0.07");
        till.page.keyboard().press("Escape");
        // A keypad's key for two zeros, and fingers that roll over two keys.
        till.type("1").keys("00", 900, 1).keys("38", 2000, 20).reads("amount", "¥10038");
        // Nobody can tell whether this 5 was typed, or began the code.
        till.keys("5", 2000, 0)
                .keys("OFF\n", 150, SCANNER_GAP_MS)
                .mentions("notice", "Enter the amount and scan again");
        till.reads("amount", "¥0.00").shows("Ready");
        assertThat(payments()).isEmpty();

        // Nor whether this 13 began a WeChat Pay code, or was typed before one of Alipay's.
        till.type("3")
                .keys("13", 900, SCANNER_GAP_MS)
                .scan("2800000000000001")
                .reads("amount", "¥0.00")
                .shows("Ready");
        assertThat(payments()).isEmpty();

        String stalled = "134%015d".formatted(shop.id.value() + System.currentTimeMillis());
        till.type("3").keys(stalled.substring(0, 2), 900, SCANNER_GAP_MS).scan(stalled.substring(2));
        till.shows("Paid").reads("sum", "¥3.00");
        // With these two digits in front, the scan would be one of Alipay's codes.
        till.keys("28", 900, 90).keys(payCode(WECHAT, "pay") + "\n", 100, SCANNER_GAP_MS);
        till.reads("sum", "¥28.00").shows("Paid");
        till.keys("12.3", 900, 90)
                .keys(payCode(WECHAT, "pay") + "\n", 100, SCANNER_GAP_MS)
                .shows("Paid");
        till.type("4").keys(payCode(WECHAT, "pay") + "\n", 900, 120).reads("sum", "¥4.00");
        till.shows("Paid").type("5\n").shows("Scan the pay code");
        till.type(payCode(WECHAT, "pay"))
                .reads("masked", "•".repeat(18))
                .type("\n")
                .shows("Paid");
        assertThat(shop.kept()).isEqualTo(300 + 2800 + 1230 + 400 + 500);
    }

    @Test
    void noScanChangesWhatWasTypedWhereverTheFocusIs() {
        BROWSER.tolerate("status of 404");
        till.set("currency", "jpy");
        till.type("38").page.selectOption("#credit", "Alipay, no credit");
        var typed = Map.of(
                "subject", "奶茶 7", "voucher", "MINE", "payer-name", "Li", "payer-country", "C", "payer-ref", "9");
        typed.forEach((id, text) -> till.the(id).fill(text));
        String form = "[amount.value, ...[...entry.querySelectorAll('input, select')].map((field) => field.value)]";
        till.reads("amount", "JPY 38");
        Object before = till.page.evaluate(form);

        for (String focus : List.of("", "subject", "voucher", "payer-country", "credit")) {
            for (String code : List.of("TEA5\n", "12\n", "7788\t", "96385074\n", "wxp://f2f0 1\n", "5OFF", "2027")) {
                till.page.evaluate(
                        "id => id ? document.getElementById(id).focus() : document.activeElement.blur()", focus);
                // The click ends a code that has no Enter.
                till.keys(code, 2000, SCANNER_GAP_MS).page.dispatchEvent("h1", "pointerdown");
                till.page.evaluate("import('/assets/till/voucher.js').then(({ lookingUp }) => lookingUp())");
                assertThat(till.page.evaluate(form)).as("%s in %s", code, focus).isEqualTo(before);
            }
        }
        till.press("subject").scanThroughIme("ABCD1234").holds("subject", "奶茶 7");
        till.press("terminal").keys("TEA5\n", 2000, 120).keys("6901234567892\n", 2000, 120);
        assertThat(till.page.evaluate(form)).isEqualTo(before);
        till.shows("Ready").press("subject").keys(" hot", 2000, 90).holds("subject", "奶茶 7 hot");
        assertThat(payments()).isEmpty();
    }

    @Test
    void aShopsOwnCouponIsNotCountedAsReceived() {
        till.type("50").scan(payCode(WECHAT, "merchant_coupon")).shows("Paid").reads("sum", "¥45.00");
        till.reads("discount", "Price ¥50.00 · Shop’s coupon −¥5.00").mentions("sales", "¥45.00¥5.00 off");
        till.type("50").scan(payCode(WECHAT, "coupon")).reads("sum", "¥50.00").shows("Paid");

        assertThat(till.spoken()).map(words -> words.split(" ", 2)[0]).containsExactly("45", "50");
    }

    @Test
    void anUnknownOutcomeSurvivesAReloadAndEndsPaid() {
        keepOutcomesUnknown();
        till.type("18.5").scan(payCode(WECHAT, "charge_then_error")).shows(CONFIRMING);
        till.page.reload();
        till.shows(CONFIRMING).reads("sum", "¥18.50");

        shop.clearFaults(WECHAT);
        till.shows("Paid");
        assertThat(till.spoken()).hasSize(1);
        assertThat(onlyPayment().list("attempts")).hasSize(1);
        assertThat(shop.kept()).isEqualTo(1850);
    }

    @Test
    void aLostAnswerOrAServerErrorIsRepeatedUnderTheSameNumber() {
        BROWSER.tolerate("ERR_FAILED", "status of 502");
        var bodies = new ArrayList<String>();
        till.page.route(PAYMENTS, route -> {
            bodies.add(route.request().postData());
            shop.api.post("/v1/payments", route.request().postData());
            if (bodies.size() == 1) {
                route.abort();
            } else {
                route.fulfill(new Route.FulfillOptions().setStatus(502).setBody("Bad Gateway"));
            }
        });
        till.type("18.5").scan(payCode(WECHAT, "pay")).shows(CONFIRMING).mentions("advice", "not answering");
        till.page.waitForCondition(() -> bodies.size() >= 2);
        till.shows(CONFIRMING).page.unroute(PAYMENTS);

        till.shows("Paid");
        assertThat(bodies).containsOnly(bodies.getFirst());
        assertThat(shop.kept()).isEqualTo(1850);
    }

    @Test
    void aRequestStillInFlightAcrossAReloadIsFoundWhenItLands() {
        till.type("18.5").scan(payCode(WECHAT, "decline")).shows("Not paid");
        String late = till.reloadWhileSending(it -> it.scan(payCode(WECHAT, "pay")));

        shop.api.post("/v1/payments", late).expect(201);
        till.shows("Paid");
        assertThat(shop.kept()).isEqualTo(1850);
    }

    @Test
    void aRescanThatLosesToTheFirstRequestIsNotUsedAndTheSaleCanBeSetAside() {
        BROWSER.tolerate("status of 409");
        keepOutcomesUnknown();
        String late = till.reloadWhileSending(it -> it.type("18.5").scan(payCode(WECHAT, "charge_then_error")));
        till.page.route(PAYMENTS, route -> {
            shop.api.post("/v1/payments", late);
            route.resume();
        });
        till.scan(payCode(ALIPAY, "pay")).mentions("advice", "The new code was not used");

        till.press("aside").shows("Ready").mentions("sales", "Confirming");
        shop.clearFaults(WECHAT);
        till.mentions("notice", "Received ¥18.50 by WeChat Pay");
        assertThat(shop.kept()).isEqualTo(1850);
    }

    @Test
    void cancellingAnUnseenRequestStopsItFromChargingLater() {
        String late = till.reloadWhileSending(it -> it.type("18.5").scan(payCode(WECHAT, "pay")));
        till.press("cancel").shows(CLOSED);

        assertThat(shop.api.post("/v1/payments", late).expect(409).get("code")).isEqualTo("order_closed");
        assertThat(shop.trades(WECHAT)).isEmpty();
    }

    @Test
    void aNewCodeAfterADeclineRetriesTheSameOrder() {
        BROWSER.tolerate("status of 409");
        String declined = payCode(ALIPAY, "decline");
        till.type("18.5").scan(declined).shows("Not paid").mentions("advice", "balance is too low");
        till.scan(declined).mentions("advice", "the same code");
        assertThat(till.chimes()).isZero();

        String good = payCode(WECHAT, "pay");
        till.scan(good).shows("Paid");
        assertThat(onlyPayment().list("attempts")).hasSize(2);

        till.type("7").scan(good).mentions("advice", "already scanned");
        till.press("show-other").shows("Paid").reads("sum", "¥18.50");
        assertThat(till.chimes()).isOne();
        assertThat(shop.kept()).isEqualTo(1850);
    }

    @Test
    void theQrCodeOnScreenPaysTheOrder() throws IOException, ReaderException {
        till.type("18.5").page.click("#providers [data-provider=alipay]");
        till.shows("Scan with Alipay")
                .page
                .waitForCondition(() -> (int) till.the("qr").evaluate("picture => picture.naturalWidth") > 0);
        String read = Browser.readQrCode(till.the("qr").screenshot());
        Answer payment = onlyPayment();
        assertThat(read).isEqualTo(payment.get("qr_code"));
        String picture = "/v1/payments/" + payment.get("order_no") + "/qr.svg";
        shop.api.get(picture).expect(200);

        Shop.scan(payment).expect(200);
        till.shows("Paid");
        assertThat(till.the("qr")).isHidden();
        shop.api.get(picture).expect(404);
    }

    @Test
    void cancellingSaysSoUntilTheProviderHasConfirmed() {
        till.type("18.5").page.click("#providers [data-provider=wechat]");
        till.shows("Scan with WeChat Pay");
        Answer payment = onlyPayment();
        shop.fault(WECHAT, "close", "drop", -1);
        till.press("cancel").shows("Cancelling, do not pay again").page.reload();
        till.shows("Cancelling, do not pay again");

        shop.clearFaults(WECHAT);
        till.shows(CLOSED);
        Shop.scan(payment).expect(409);
    }

    @Test
    void theSameSaleRungUpAgainIsFollowedOrConfirmedAsAnother() {
        BROWSER.tolerate("status of 409");
        till.set("terminal", "front");
        Answer open = shop.qr("open", WECHAT, "terminal", "front");

        till.type("18.5").scan(payCode(WECHAT, "pay")).mentions("advice", "still open on this till");
        till.press("another").shows("Paid");
        till.type("18.5").scan(payCode(WECHAT, "pay")).press("show-other").shows("Scan with WeChat Pay");
        Shop.scan(open).expect(200);
        till.shows("Paid").mentions("reference", "open");
        assertThat(shop.kept()).isEqualTo(2 * 1850);
    }

    @Test
    void itSpeaksTheBrowsersLanguageUntilToldOtherwise() {
        var chinese = new Till(BROWSER, shop, "zh-CN");
        chinese.type("100").scan(payCode(ALIPAY, "pay")).shows("收款成功");
        assertThat(chinese.spoken()).containsExactly("支付宝到账100元");

        chinese.press("language").page.reload();
        chinese.shows("Paid");
    }

    @Test
    void aRefusedKeyIsAskedForAgain() {
        BROWSER.tolerate("status of 401");
        till.set("key", "not-a-key");
        till.type("18.5").scan(payCode(WECHAT, "pay"));
        assertThat(till.the("key-refused")).isVisible();

        till.page.fill("[name=key]", shop.api.key());
        till.press("save").scan(payCode(WECHAT, "pay")).shows("Paid");
        assertThat(shop.kept()).isEqualTo(1850);
    }

    @Test
    void theStoresPaymentsAreAnnouncedOnceEachAsPlainText() {
        BROWSER.tolerate("ERR_FAILED");
        String hostile = "<img src=x onerror=alert(1)>{price}$&";
        shop.api.post("/v1/stores", fields("store_no", "s1", "name", "Tea")).expect(201);
        shop.paid("earlier", WECHAT, "store", "s1", "amount", 100);
        till.set("store", "s1");
        till.reads("feed", "Store s1: live").mentions("sales", "¥1.00");

        till.type("2").scan(payCode(WECHAT, "pay")).shows("Paid");
        till.page.route("**/paid?*", Route::abort);
        shop.paid("table", ALIPAY, "store", "s1", "amount", 300, "subject", hostile);
        till.mentions("feed", "connecting");
        shop.paid("missed", WECHAT, "store", "s1", "amount", 400);
        till.page.unroute("**/paid?*");
        till.mentions("sales", "¥4.00").mentions("sales", hostile);

        assertThat(till.spoken()).map(words -> words.split(" ", 2)[0]).containsExactly("2", "3", "4");
        assertThat(till.chimes()).isEqualTo(3);
        till.page.click("#sales [value=table]");
        till.mentions("reference", hostile);
        assertThat(till.page.locator("img[src=x]")).hasCount(0);
    }

    @Test
    void pagesAreLockedDownAndAssetsAreCheckedOnEachUse() {
        assertThat(shop.api.get("/till").headers().firstValue("Content-Security-Policy"))
                .hasValueSatisfying(policy ->
                        assertThat(policy).contains("frame-ancestors 'none'").doesNotContain("unsafe"));
        Answer style = shop.api.get("/assets/base.css").expect(200);
        assertThat(style.headers().firstValue("Cache-Control")).hasValue("no-cache");
        String tag = style.headers().firstValue("ETag").orElseThrow();
        shop.api
                .send("GET", "/assets/base.css", new byte[0], "If-None-Match", tag)
                .expect(304);
        shop.api
                .send("GET", "/assets/till/till.css", new byte[0], "If-None-Match", tag)
                .expect(200);
        for (String absent : List.of("/assets/none.js", "/assets/../db/V1__payments.sql", "/demo/phone.js")) {
            shop.api.get(absent).expect(404);
        }
        shop.api.post("/demo/pay-codes", fields()).expect(404);
    }

    /** WeChat Pay's queries fail until the faults are cleared, and nothing is reversed in the meantime. */
    private void keepOutcomesUnknown() {
        var patient = new HashMap<>(Shop.QUICK);
        patient.putAll(Map.of("reverse_after_ms", "60000", "give_up_after_ms", "61000"));
        ChannelSpec main = shop.areas.providers.channels.of(shop.id).stream()
                .map(Channel::spec)
                .filter(spec -> spec.provider().equals(WECHAT))
                .findFirst()
                .orElseThrow();
        shop.put(new ChannelSpec(WECHAT, main.name(), main.url(), main.credentials(), 1, true, patient));
        shop.fault(WECHAT, "query", "error", -1);
    }

    private List<JsonNode> payments() {
        return shop.api.get("/v1/payments").list("data");
    }

    private Answer onlyPayment() {
        assertThat(payments()).hasSize(1);
        return shop.payment(payments().getFirst().required("order_no").asString());
    }
}
