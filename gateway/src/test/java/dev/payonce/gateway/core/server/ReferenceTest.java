package dev.payonce.gateway.core.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Response;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.TestProviders;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReferenceTest {
    @RegisterExtension
    static final Browser BROWSER = new Browser();

    @AutoClose
    private static final Shop SHOP = new Shop(TestProviders.WECHAT);

    @Test
    void aSearchLeadsToACallWhoseAddressCanBeShared() {
        Page page = BROWSER.open("en", 1440, 900);
        page.navigate(address());

        assertThat(find(page, "createPayment")).containsText("another_sale");

        Page second = page.context().newPage();
        second.navigate(page.url());
        assertThat(second.locator(".opblock.is-open")).containsText("another_sale");
    }

    @Test
    void aCallCanBeTriedWithAKeyThatTheBrowserDoesNotKeep() {
        SHOP.paid("A-1", TestProviders.WECHAT);
        Page page = BROWSER.open("zh-CN", 1440, 900);
        page.navigate(address());

        page.locator("button.authorize").click();
        page.locator("#auth-bearer-value").first().fill(SHOP.api.key());
        page.getByLabel("Apply credentials").first().click();
        page.locator("button.btn-done").first().click();
        Locator call = find(page, "getPayment");
        call.getByText("Try it out").click();
        call.getByPlaceholder("order_no").fill("A-1");
        call.locator("button.execute").click();

        assertThat(call.locator(".live-responses-table")).containsText("\"status\": \"paid\"");
        assertThat(page.context().storageState()).doesNotContain(SHOP.api.key());
        assertThat(page.evaluate("sessionStorage.length")).isEqualTo(0);
    }

    @Test
    void itAllowsNoInlineCodeAndNoOtherHost() {
        Page page = BROWSER.open("en", 1440, 900);

        Response answer = page.navigate(address() + "?url=/nothing.json&configUrl=/nothing.json");

        assertThat(page.locator(".opblock-tag").first()).isVisible();
        assertThat(answer.headerValues("Content-Security-Policy"))
                .singleElement()
                .asString()
                .contains("default-src 'none'", "script-src 'self';", "style-src 'self';", "connect-src 'self';");
    }

    /** Searches for an operation, and opens it. */
    private static Locator find(Page page, String operationId) {
        page.locator(".operation-filter-input").fill(operationId);
        Locator topics = page.locator(".opblock-tag");
        assertThat(topics.nth(3)).not().isAttached();
        topics.all().forEach(Locator::click);
        Locator call = page.locator(".opblock[id$='-" + operationId + "']");
        call.locator(".opblock-summary-control").click();
        return call;
    }

    private static String address() {
        return SHOP.api.base().resolve("/docs").toString();
    }
}
