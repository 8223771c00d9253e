package dev.payonce.gateway.storedvalue.wallet;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.payonce.gateway.support.Http.fields;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.zxing.ReaderException;
import com.microsoft.playwright.Browser.NewContextOptions;
import com.microsoft.playwright.Page;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Till;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Audited
class WalletPageTest {
    @RegisterExtension
    static final Browser BROWSER = new Browser();

    @AutoClose
    private final Shop shop = new Shop();

    private final Holder holder = Holder.of(shop, "card", 1000, "credit_limit", 1000);

    @Test
    void theTillScansThePhoneWhichShowsEachResultUntilItsLinkIsRevoked() throws IOException, ReaderException {
        BROWSER.tolerate("status of 401");
        Page phone = phone("en-GB", holder.link("phone"));
        var till = new Till(BROWSER, shop, "en-US").shows("Ready");
        assertThat(phone.locator("#balance")).hasText("¥10.00");
        String first = Browser.readQrCode(phone.locator("#qr").screenshot());
        assertThat(shownCode(phone)).isEqualTo(first);

        till.type("18.5").scan(first).shows("Paid");

        assertThat(phone.locator("#headline")).hasText("Paid");
        assertThat(phone.locator("#credit_used")).hasText("¥8.50");
        assertThat(phone.locator("#history .amount")).hasText(new String[] {"−¥18.50", "+¥10.00"});
        phone.click("#dismiss");

        till.type("2").scan(shownCode(phone)).mentions("advice", "balance is too low");
        assertThat(phone.locator("#reason")).hasText("There is not enough on this card.");

        shop.api.post(holder.path("/links/phone/revoke"), "").expect(200);
        assertThat(phone.locator("#why")).hasText("This link does not work");
        assertThat(phone.locator("#qr")).isHidden();
    }

    @Test
    void aPrintedCodeLeadsThroughTheCheckoutToTheCardAndBack() {
        BROWSER.tolerate("status of 409");
        String printed = shop.api
                .post("/v1/stores", fields("store_no", "s", "name", "<b>茶馆</b>"))
                .expect(201)
                .get("code_url");
        Page phone = phone("zh-CN", holder.link("phone"));
        assertThat(phone.locator("#qr")).isVisible();

        phone.navigate(printed);
        phone.fill("#typed", "25");
        phone.click("#next");
        phone.click("#wallet-qr");
        assertThat(phone.locator("#subject")).hasText("<b>茶馆</b>");
        phone.click("#confirm");
        assertThat(phone.locator("#reason")).hasText("余额不足。");
        holder.topUp(500);
        phone.click("#confirm");
        assertThat(phone.locator("#headline")).hasText("支付成功");
        phone.click("#dismiss");

        assertThat(phone.locator("#paid")).containsText("储值卡");
        assertThat(holder.net()).isEqualTo(-1000);
    }

    @Test
    void aDesktopCheckoutShowsACodeAndABrowserWithNoCardIsToldSo() {
        holder.link("phone");
        Page desktop = BROWSER.open("en-GB", 1280, 800);
        desktop.navigate(shop.pay("tea").expect(201).get("checkout_url"));
        desktop.click("#wallet-qr");
        assertThat(desktop.locator("#qr")).isVisible();

        desktop.click("a#card");

        assertThat(desktop.locator("#why")).hasText("No card in this browser");
    }

    private static String shownCode(Page phone) {
        assertThat(phone.locator("#qr")).isVisible();
        return phone.locator("#digits").innerText().replace(" ", "");
    }

    private static Page phone(String locale, String url) {
        Page page = BROWSER.open(new NewContextOptions()
                .setUserAgent("Mozilla/5.0 (Linux; Android 15) Chrome/140.0 Mobile Safari/537.36")
                .setLocale(locale)
                .setViewportSize(375, 760));
        page.navigate(url);
        return page;
    }
}
