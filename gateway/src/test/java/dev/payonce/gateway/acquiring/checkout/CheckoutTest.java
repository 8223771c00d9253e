package dev.payonce.gateway.acquiring.checkout;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.payonce.gateway.acquiring.checkout.Device.DESKTOP;
import static dev.payonce.gateway.acquiring.checkout.Device.PHONE;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.UNIONPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.zxing.ReaderException;
import com.microsoft.playwright.Page;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The hosted checkout in a real browser. Charges are counted in the sandbox's own books. */
@Audited
class CheckoutTest {
    @RegisterExtension
    static final Browser BROWSER = new Browser();

    private static final String RETURN_URL = "https://shop.example/orders/7?from=checkout&x=1";

    private final Shop shop = new Shop(WECHAT, ALIPAY, UNIONPAY);
    private final String url =
            shop.pay("dinner", "return_url", RETURN_URL).expect(201).get("checkout_url");

    @AfterEach
    void close() {
        shop.close();
    }

    @Test
    void aDoubleClickAndAReloadLeaveOneCodeWhichPaysAndLeadsBackToTheShop() throws IOException, ReaderException {
        Page page = DESKTOP.open(BROWSER, url);
        assertThat(page.locator("#amount")).hasText("¥18.50");

        page.dblclick("#wechat-qr");
        String code = qrCode(page);
        page.reload();

        assertThat(qrCode(page)).isEqualTo(code);
        Stage.SANDBOX.post("/sandbox/scans", fields("qr_code", code)).expect(200);
        assertThat(page.locator("#return")).hasAttribute("href", RETURN_URL);
        assertPaidOnce(page, 1);
    }

    @Test
    void theButtonsLockWhileTheFormIsOnItsWay() {
        Page page = DESKTOP.open(BROWSER, url);
        page.evaluate("addEventListener('submit', (event) => event.preventDefault())");

        page.click("#wechat-qr");

        assertThat(page.locator("#alipay-qr")).hasCSS("pointer-events", "none");
    }

    @Test
    void aSecondTabFollowsTheFirstAndItsStaleFormStartsNothing() {
        Page first = PHONE.open(BROWSER, url);
        Page live = first.context().newPage();
        live.navigate(url);
        Page stale = first.context().newPage();
        stale.route("**/status?*", _ -> {});
        stale.navigate(url);

        first.click("#wechat-mobile_web");
        assertOffersNoWayToPay(live);
        stale.click("#alipay-mobile_web");
        assertOffersNoWayToPay(stale);

        first.click("#pay");
        assertPaidOnce(first, 1);
        assertPaidOnce(live, 1);
    }

    @Test
    void goingBackFromTheWalletOffersAnotherWayOnlyOnceTheProviderHasClosedTheOrder() {
        Page page = PHONE.open(BROWSER, url);
        page.click("#wechat-mobile_web");
        assertThat(page.locator("#pay")).isVisible();
        assertThat(page.evaluate("document.referrer"))
                .as("all that the wallet is told")
                .isEqualTo(Stage.FIRST.url() + "/");

        page.goBack();
        assertOffersNoWayToPay(page);
        shop.fault(WECHAT, "close", "drop", -1);
        page.click("#cancel");
        assertThat(page.locator("#cancel")).hasCount(0);
        assertOffersNoWayToPay(page);

        shop.clearFaults(WECHAT);
        assertThat(page.locator("#choose")).containsText("took no money");
        assertThat(shop.trades(WECHAT).getFirst().required("state").asString()).isEqualTo("closed");
        page.click("#alipay-mobile_web");
        page.click("#pay");
        assertPaidOnce(page, 2);
    }

    @Test
    void switchingWalletKillsTheFirstCodeBeforeTheSecondWayOpens() throws IOException, ReaderException {
        Page page = DESKTOP.open(BROWSER, url);
        page.click("#wechat-qr");
        String first = qrCode(page);

        // If the provider takes longer than one request to confirm, the choice is offered again.
        page.addLocatorHandler(page.locator("#choose"), _ -> page.click("#alipay-desktop_web"));
        page.click("#alipay-desktop_web");
        assertThat(page.locator("#pay")).isVisible();

        Stage.SANDBOX.post("/sandbox/scans", fields("qr_code", first)).expect(409);
        page.click("#pay");
        assertPaidOnce(page, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"wechat", "alipay"})
    void aDinerWhoPaysSeesAnErrorAndTriesToPayAgainIsChargedOnce(Provider wallet) {
        shop.fault(wallet, "query", "drop", -1);
        Page page = PHONE.open(BROWSER, url);
        page.click("#" + wallet.name() + "-mobile_web");
        page.click("#pay-with-error");
        assertThat(page.locator("#error")).isVisible();

        page.click("#back");
        assertOffersNoWayToPay(page);
        page.navigate(shop.pay("dinner").expect(200).get("checkout_url"));
        assertOffersNoWayToPay(page);
        page.click("#cancel");
        assertThat(page.locator("#cancel")).hasCount(0);
        assertOffersNoWayToPay(page);

        shop.clearFaults(wallet);
        assertPaidOnce(page, 1);
        shop.awaitEvents("dinner", "payment.paid");
    }

    @ParameterizedTest
    @ValueSource(strings = {"wechat", "alipay"})
    void insideAWalletThePayerSignsInBacksOutOnceAndThenPaysDespiteAnError(Provider wallet) {
        var calls = new AtomicInteger();
        Page page = Device.inside(wallet).open(BROWSER, "zh-CN", url, scan -> {
            if (calls.incrementAndGet() == 1) {
                return "cancel";
            }
            Device.pay(scan.replaceFirst("\\{", "{\"callback\":\"lost\","));
            return "fail";
        });
        String button = "#" + wallet.name() + "-in_wallet";
        assertThat(page.locator("button")).hasCount(1);

        page.click(button);
        assertThat(page.locator("#choose")).containsText("没有扣款");
        page.click(button);

        assertPaidOnce(page, 2);
        assertThat(page.locator("#paid")).containsText("支付成功");
        assertThat(calls).hasValue(2);
    }

    @Test
    void aSlowProviderIsWaitedForAndThenThePayerIsHandedOver() {
        shop.fault(WECHAT, "order", "drop", -1);
        Page page = PHONE.open(BROWSER, url);
        page.click("#wechat-mobile_web");
        assertOffersNoWayToPay(page);

        shop.clearFaults(WECHAT);

        page.click("#pay");
        assertPaidOnce(page, 1);
    }

    @Test
    void anOpenPageSeesItsOrderExpire() {
        String soon = shop.pay(
                        "soon", "expires_at", Instant.now().plusSeconds(3).toString())
                .get("checkout_url");
        Page page = DESKTOP.open(BROWSER, soon);

        assertThat(page.locator("#closed")).containsText("expired");
        assertThat(page.locator("button")).hasCount(0);
        shop.await("soon", "closed");
    }

    @Test
    void hostileTextStaysTextAndTheChosenLanguageIsKept() {
        String hostile = "<img src=x onerror=alert(1)>\"'&${1}%s</p>";
        shop.api.post("/v1/stores", fields("store_no", "s", "name", hostile)).expect(201);
        Page page = DESKTOP.open(
                BROWSER,
                shop.pay("a:b@c*", "subject", "</title>" + hostile, "store", "s")
                        .get("checkout_url"));

        assertThat(page.locator("#payee")).hasText(hostile);
        assertThat(page.locator("#subject")).hasText("</title>" + hostile);
        assertThat(page).hasTitle(hostile);
        assertThat(page.locator("img")).hasCount(0);

        page.click("#language");
        assertThat(page.locator("#unionpay-qr")).hasText("云闪付扫码付款");
        page.click("#unionpay-qr");
        assertThat(page.locator("#scan h2")).hasText("云闪付扫码付款");
    }

    private static String qrCode(Page page) throws IOException, ReaderException {
        assertThat(page.locator("#qr")).hasJSProperty("complete", true);
        return Browser.readQrCode(page.locator("#qr").screenshot());
    }

    private static void assertOffersNoWayToPay(Page page) {
        assertThat(page.locator("#confirming")).containsText("Confirming, do not pay again");
        assertThat(page.locator("main a, main img, button:not(#cancel)")).hasCount(0);
    }

    private void assertPaidOnce(Page page, int attempts) {
        assertThat(page.locator("#paid")).isVisible();
        assertThat(shop.await("dinner", "paid").list("attempts")).hasSize(attempts);
        assertThat(Provider.outside().stream()
                        .flatMap(provider -> shop.trades(provider).stream())
                        .map(trade -> trade.required("charged").asLong())
                        .filter(charged -> charged > 0))
                .containsExactly(1850L);
    }
}
