package dev.payonce.gateway.core.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.payonce.gateway.api.Description;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.Shop;
import java.util.ArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReferenceTest {
    @RegisterExtension
    static final Browser BROWSER = new Browser();

    @AutoClose
    private static final Shop SHOP = new Shop();

    @Test
    void itsTopicsShowEveryOperationAndEventOnce() {
        Page page = open("");
        assertThat(page.locator("h1")).hasText("The PayOnce API");
        var shown = new ArrayList<String>();
        for (Locator topic : page.locator("nav a").all()) {
            topic.dispatchEvent("click");
            assertThat(topic).hasAttribute("aria-current", "page");
            shown.addAll(Json.MAPPER
                    .valueToTree(page.locator("article").evaluateAll("all => all.map(each => each.id)"))
                    .valueStream()
                    .map(id -> id.asString())
                    .toList());
        }
        assertThat(shown)
                .containsExactlyInAnyOrderElementsOf(
                        Json.MAPPER.readTree(Description.JSON).findValuesAsString("operationId"));
    }

    @Test
    void aSearchForAFieldLeadsToTheCallThatTakesIt() {
        Page page = open("#refunds");
        assertThat(page.locator("h1")).hasText("Refunds");
        page.keyboard().press("/");
        page.keyboard().insertText("<b>nothing</b>");
        assertThat(page.locator("h1")).hasText("<b>nothing</b>");
        assertThat(page.locator("[role=status]")).hasText("Nothing found");

        page.locator("input").fill("post ANOTHER_SALE");
        page.keyboard().press("Enter");

        Locator call = page.locator("#createPayment");
        assertThat(call.locator("h2")).isInViewport();
        assertThat(call.locator("pre").first()).containsText(SHOP.api.base().resolve("/v1/payments") + "\"");
        call.locator("summary:has-text('201')").click();
        assertThat(call).containsText("amount_refunded");
        assertThat(call.getByText("Fields of attempts")).isVisible();
    }

    private static Page open(String fragment) {
        Page page = BROWSER.open("en", 1440, 900);
        page.navigate(SHOP.api.base().resolve("/docs") + fragment);
        return page;
    }
}
