package dev.payonce.gateway.core.degradation;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;

import com.microsoft.playwright.Page;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Till;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PagesTest {
    @RegisterExtension
    static final Browser BROWSER = new Browser();

    @AutoClose
    private static final Post POST = new Post();

    @AfterEach
    void backToNormal() {
        POST.backToNormal();
    }

    @Test
    void theTillSaysWhatIsPausedAndThatNothingWasCharged() {
        BROWSER.tolerate("status of 503");
        try (var shop = new Shop(POST.node, WECHAT, ALIPAY)) {
            POST.put(shop, "main_channels", fields("providers", List.of("wechat", "unionpay")))
                    .expect(200);
            POST.walkTo(1);
            var till = new Till(BROWSER, shop, "en-US").mentions("level", "vouchers and promotions are paused");

            POST.walkTo(2);
            till.type("1001").scan(payCode(WECHAT, "pay")).shows("Not sent");
            till.mentions("advice", "Large payments are paused")
                    .mentions("level", "¥1,000.00 are paused. Paused too: Alipay.");

            POST.walkTo(4);
            till.press("language").scan(payCode(WECHAT, "pay"));
            till.mentions("advice", "暂时停止新的收款，未发起扣款").mentions("level", "进行中的交易不受影响");

            POST.walkTo(0);
            till.scan(payCode(WECHAT, "pay")).shows("收款成功").press("language");
            assertThat(till.the("level")).isHidden();
        }
    }

    @Test
    void theTillAndTheCheckoutShowAPlaceInLine() {
        try (var shop = POST.patientShop()) {
            var till = new Till(BROWSER, shop, "en-US").type("18.5");
            Page checkout = BROWSER.open("zh-CN", 375, 667);
            POST.walkTo(3);
            checkout.navigate(shop.pay("online").get("checkout_url"));
            assertThat(checkout.locator("#rush")).containsText("可能需要排队几秒");
            POST.jam(shop, 28);

            till.scan(payCode(WECHAT, "pay"))
                    .shows("In the queue, do not pay again")
                    .mentions("advice", "in line, about");
            checkout.locator(".ways button").first().click();
            assertThat(checkout.locator("#rush")).containsText("正在排队：第");
        }
    }

    @Test
    void theCheckoutOffersOnlyWhatWillBeTakenAndSaysWhy() {
        try (var shop = new Shop(POST.node, WECHAT, ALIPAY)) {
            POST.put(shop, "main_channels", fields("providers", List.of("wechat")))
                    .expect(200);
            String small = shop.pay("small").get("checkout_url");
            String large = shop.pay("large", "amount", 100_001).get("checkout_url");
            Page page = BROWSER.open("en-GB", 375, 667);

            assertShown(page, 1, large, "promotions are paused", 1);
            assertShown(page, 2, small, "Some ways to pay are paused", 0);
            assertThat(page.locator(".ways .wechat")).hasCount(1);
            assertShown(page, 2, large, "large payments are paused", 0);
            assertThat(page.locator(".ways button")).hasCount(0);
            assertShown(page, 4, small + "?lang=zh", "暂时停止新的付款", 0);
            assertThat(page.locator(".ways button")).hasCount(0);
        }
    }

    private static void assertShown(Page page, int level, String url, String words, int alipayWays) {
        POST.walkTo(level);
        page.navigate(url);
        assertThat(page.locator("#rush")).containsText(words);
        assertThat(page.locator(".ways .alipay:first-of-type, .ways .wechat + .alipay"))
                .hasCount(alipayWays);
    }
}
