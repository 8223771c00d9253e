package dev.payonce.gateway.acquiring.checkout;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.payonce.gateway.acquiring.fx.Border.SUSPECT;
import static dev.payonce.gateway.acquiring.fx.Border.decide;
import static dev.payonce.gateway.acquiring.fx.Border.priced;
import static dev.payonce.gateway.acquiring.fx.Border.review;
import static dev.payonce.gateway.acquiring.fx.Border.setMargin;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Till;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Audited
class CrossBorderPagesTest {
    @RegisterExtension
    static final Browser BROWSER = new Browser();

    @AutoClose
    private final Shop shop = new Shop(WECHAT);

    @Test
    void theTillHoldsAPossibleMatchAndTakesAFreshCodeOnceItIsCleared() {
        BROWSER.tolerate("status of 400");
        setMargin(shop, 100);
        var till = new Till(BROWSER, shop, "en-US");
        till.set("currency", "jpy");
        till.type("1200.00")
                .reads("amount", "JPY 1200.")
                .scan(payCode(WECHAT, "pay"))
                .mentions("advice", "payer’s name");
        till.page.fill("#payer-name", SUSPECT);
        till.scan(payCode(WECHAT, "pay")).shows("Being checked, not charged").mentions("converted", "57.57 yuan");
        assertThat((String) till.page.evaluate("JSON.stringify(localStorage)"))
                .contains("JPY")
                .doesNotContain("Villainova");

        till.page.reload();
        till.shows("Being checked, not charged");
        decide(shop, shop.api.get("/v1/payments").get("/data/0/order_no"), "cleared")
                .expect(201);
        till.shows("Cleared, not paid yet")
                .scan(payCode(WECHAT, "pay"))
                .shows("Paid")
                .reads("sum", "JPY 1,200");

        assertThat(shop.kept()).isEqualTo(5757);
        assertThat(till.spoken()).containsExactly("1200 Japanese Yen received by WeChat Pay");
        assertThat(till.page.evaluate("""
                        import("/assets/till/money.js").then(({ price }) =>
                          [price(1234567, "KWD"), price(5, "KWD"), price(150, "IDR"), price(5, "JPY"), price(123456)].join(" | "))"""))
                .isEqualTo("KWD\u00a01,234.567 | KWD\u00a00.005 | IDR\u00a01.50 | JPY\u00a05 | ¥1,234.56");
    }

    @Test
    void theCheckoutShowsPriceRateAndYuanAndOffersNoWayToPayWhileItIsHeld() {
        setMargin(shop, 150);
        Page page = BROWSER.open("en-US", 390, 760);
        page.navigate(shop.pay("tea", priced(12_345, "KWD", "payer", fields("name", SUSPECT)))
                .expect(201)
                .get("checkout_url"));

        assertThat(page.locator("#amount")).hasText("CNY291.33");
        assertThat(page.locator("#price")).hasText("Price KWD 12.345");
        assertThat(page.locator("#rate")).containsText("1 KWD = 23.59875 CNY");
        assertThat(page.locator("#held")).isVisible();
        assertThat(page.locator("form")).hasCount(0);

        clearAtTheConsole("tea");
        page.locator("#choose button").first().click();
        assertThat(page.locator("#qr")).isVisible();
        Shop.scan(shop.payment("tea")).expect(200);
        assertThat(page.locator("#paid")).isVisible();
        assertThat(shop.kept()).isEqualTo(29_133);
    }

    private void clearAtTheConsole(String orderNo) {
        String password = Tokens.random(20);
        Page console = BROWSER.open("en-US", 1280, 800);
        console.navigate(shop.api.base() + "/console#/" + shop.id + "/reviews/"
                + review(shop, orderNo).required("id").asString());
        console.fill("[name=name]", Person.add(shop, Role.OPERATOR, false, password));
        console.fill("[name=password]", password);
        console.press("[name=password]", "Enter");
        assertThat(console.locator("#view")).containsText("VILLAINOVA, Exampla");
        console.click("button:text-is('Clear')");
        console.fill("[name=reason]", "Another date of birth");
        console.click("dialog[open] button.primary");
        assertThat(console.locator(".page-head")).containsText("Cleared");
    }
}
