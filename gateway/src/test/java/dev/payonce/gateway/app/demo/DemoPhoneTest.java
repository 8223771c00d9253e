package dev.payonce.gateway.app.demo;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.UNIONPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.core.webhook.Endpoints;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import dev.payonce.gateway.support.Till;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DemoPhoneTest {
    @RegisterExtension
    static final Browser BROWSER = new Browser();

    @AutoClose
    private static final MovableStage STAGE = new MovableStage();

    private static final Stage.Node DEMO = STAGE.addDemoNode();

    @AutoClose
    private final Shop shop = new Shop(DEMO, WECHAT, ALIPAY);

    @Test
    void aPaymentThatGoesWrongIsDrawnAcrossEveryLane() {
        Endpoints endpoints = shop.areas.core.endpoints;
        endpoints.remove(Shop.AUTHOR, shop.id, endpoints.of(shop.id).getFirst().id());
        var till = new Till(BROWSER, shop, "en-US").shows("Ready");
        assertThat(endpoints.of(shop.id)).isEmpty();
        till.page.selectOption("#behaviour", "charge_then_hang");
        till.type("18.5").press("present").shows("Paid");

        till.reads("charged", "¥18.50").reads("returned", "¥0.00").mentions("budget", "1,200 ms");
        assertThat(hop(till, "webhook_delivered")).hasText("Delivered");
        assertThat(till.page.locator(".hop"))
                .containsText(new String[] {"Request", "Risk check", "Freeze", "Debit", "Querypaid"});
        assertThat(hop(till, "debit")).hasAttribute("data-lane", "bank");
        // Both are measured in one script, since a late hop redraws the lanes.
        assertThat((Boolean) till.page.evaluate("""
                        () => {
                          const left = (selector) => [...document.querySelectorAll(selector)].at(-1).getBoundingClientRect().x;
                          return left("[data-hop=query_answered]") > left(".beyond");
                        }"""))
                .as("the answer is drawn beyond the budget")
                .isTrue();
    }

    @Test
    void withTheNetworkCutTheCardLeavesAnIouThatIsPaidOnReconnecting() {
        var till = new Till(BROWSER, shop, "en-US");
        assertThat(till.page.locator("[data-offline-ready]")).isAttached();
        till.page.click("#wallets [value=wallet]");
        till.press("network").mentions("offline", "No connection");
        till.type("18.5").press("present").shows("Accepted offline");

        till.press("network").shows("Paid");
        assertThat(shop.api.all("/v1/ious?status=cleared")).hasSize(1);
    }

    @Test
    void endingTheDaySettlesTheMilkTeaAndOffersTheReport() throws IOException {
        var till = new Till(BROWSER, shop, "en-US");
        till.type("18.5").press("present").shows("Paid");
        assertThat(till.the("fact-paid")).hasAttribute("data-status", "paid");
        till.reads("fact-settled", "Settled—");

        till.press("end-day").mentions("night", "WeChat: ¥18.50 less a fee of ¥0.11 settles ¥18.39");
        assertThat(till.the("fact-settled")).hasAttribute("data-status", "paid");
        Download report = till.page.waitForDownload(() -> till.page.click("#night a"));
        try (var workbook = new ReadableWorkbook(report.path().toFile())) {
            assertThat(workbook.getFirstSheet().read().getLast().getCellText(12))
                    .isEqualTo("18.39");
        }

        till.press("end-day").reads("night", "There was nothing to settle.");
    }

    @Test
    void theClocksButtonsExpireAnOrderAndBringTheNextDaysSettlement() {
        var till = new Till(BROWSER, shop, "zh-CN");
        till.type("6").page.click("#providers [data-provider=alipay]");
        assertThat(till.the("sale")).hasAttribute("data-phase", "qr");
        till.press("advance-hour");
        assertThat(till.the("sale")).hasAttribute("data-phase", "closed");
        // The order expires early in the hour. A payment that began during the rest of it could time out.
        assertThat(till.the("advance-hour")).isEnabled();

        till.press("next").type("18.5").press("present");
        assertThat(till.the("fact-paid")).hasAttribute("data-status", "paid");
        LocalDate tomorrow = Beijing.date(STAGE.now()).plusDays(1);
        till.press("advance-morning");

        assertThat(till.the("fact-settled")).hasAttribute("data-status", "paid");
        till.mentions("demo-time", tomorrow.getDayOfMonth() + "日")
                .mentions("demo-time", "10:3")
                .mentions("clock-standing", "比真实时间快");
    }

    @Test
    void accountsThatStandAtDifferentDatesAreAllSettledAtEachPress() {
        shop.open(UNIONPAY, "key");
        shop.sandbox
                .post("/sandbox/day-ends", fields("payee", shop.payee(UNIONPAY)))
                .expect(200);
        for (int day = 0; day < 2; day++) {
            for (Provider provider : Provider.outside()) {
                shop.paid(provider + "-" + day, provider);
            }
            Http.Answer ended = shop.api.post("/demo/day-ends", fields()).expect(200);
            assertThat(ended.list("settlements"))
                    .map(each -> each.required("net").asInt())
                    .containsExactly(1839, 1839, 1839);
        }
    }

    @Test
    void aDayThatWasCutAndNeverReconciledIsSettledAtTheNextPress() {
        shop.paid("tea", WECHAT);
        for (Provider provider : List.of(WECHAT, ALIPAY)) {
            shop.sandbox
                    .post("/sandbox/day-ends", fields("payee", shop.payee(provider)))
                    .expect(200);
        }

        assertThat(shop.api.post("/demo/day-ends", fields()).expect(200).list("settlements"))
                .map(each -> each.required("net").asInt())
                .containsExactly(1839);
        assertThat(shop.api.post("/demo/day-ends", fields()).expect(200).list("days_with_trades"))
                .isEmpty();
    }

    @Test
    void itSpendsTheReadyCardWhoseDayEndsWithTheOthers() {
        shop.api.post("/v1/stores", fields("store_no", "demo", "name", "Tea")).expect(201);
        var till = new Till(BROWSER, shop, "en-US");
        till.page.click("#wallets [value=wallet]");
        till.type("18.5").press("present").shows("Paid");
        Page card = till.page.waitForPopup(() -> till.press("card"));
        assertThat(card.locator("#balance")).hasText("¥181.50");

        till.press("end-day").mentions("night", "Card: ¥18.50 less a fee of ¥0.00 settles ¥18.50");
    }

    @Test
    void itScansTheTillsQrCode() {
        var till = new Till(BROWSER, shop, "en-US");
        till.type("6").page.click("#providers [data-provider=alipay]");
        till.page.selectOption("#callback", "lost");
        till.press("present").shows("Paid").reads("charged", "¥6.00");

        assertThat(hop(till, "query_answered").last()).containsText("paid");
        assertThat(hop(till, "callback_received")).hasCount(0);
    }

    @Test
    void itOpensACheckoutAndTheStoresPrintedCode() {
        String codeUrl = shop.api
                .post("/v1/stores", fields("store_no", "demo", "name", "Tea"))
                .get("code_url");
        var till = new Till(BROWSER, shop, "en-US");

        Page checkout = till.page.waitForPopup(() -> till.press("checkout"));
        assertThat(checkout).hasURL(Pattern.compile("/checkout/"));
        assertThat(till.page.waitForPopup(() -> till.press("sticker"))).hasURL(Pattern.compile("^" + codeUrl));
        till.reads("feed", "Store demo: live");
    }

    @Test
    void itsRoutesNeedAKeyAndItsEndpointNeedsASignature() {
        var stranger = new Http(DEMO.url(), null);
        for (String path :
                List.of("/demo/pay-codes", "/demo/scans", "/demo/webhooks", "/demo/day-ends", "/demo/clock")) {
            stranger.post(path, fields()).expect(401);
        }
        stranger.get("/demo/trades/1").expect(401);
        stranger.get("/demo/reports/daily").expect(401);
        shop.api.post("/demo/faults", fields()).expect(404);

        String url = shop.api.post("/demo/webhooks", fields()).expect(200).get("url");
        String[] forged = {
            "webhook-id", "1", "webhook-timestamp", "" + Instant.now().getEpochSecond(), "webhook-signature", "v1,AAAA"
        };
        stranger.send("POST", url.replace(DEMO.url().toString(), ""), "{}".getBytes(UTF_8), forged)
                .expect(400);
    }

    private static Locator hop(Till till, String name) {
        return till.page.locator("[data-hop=" + name + "]");
    }
}
