package dev.payonce.gateway.operations.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;

import com.microsoft.playwright.Page;
import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Instant;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An admin, in Chinese, grants an advance and gives a shared account's row to a merchant. */
class HeldMoneyPagesTest {
    @RegisterExtension
    static final Browser BROWSER = new Browser();

    @Test
    void anAdminGrantsAnAdvanceAndGivesARowToAMerchant() {
        try (var node = Stage.Node.start(Stage.newDatabase(), Stage.LOOPBACK, _ -> _ -> {});
                var office = new Office(node, ALIPAY).collect("t1");
                var other = new Shop(node)) {
            Shop shop = office.shop;
            other.put(shop.areas.providers.channels.of(shop.id).getFirst().spec());
            // A bill's times are whole seconds, and its row must come after the terms.
            long second = Instant.now().getEpochSecond();
            shop.paid("tea", ALIPAY);
            Shop.eventually(
                    () -> Assertions.assertThat(Instant.now().getEpochSecond()).isGreaterThan(second));
            office.reconcile(fields("kind", "theirs_only"));

            Page page = Person.at(shop, Role.ADMIN).open(BROWSER, "zh-CN", "settlements");
            String console = node.url() + "/console#/" + shop.id;

            ConsoleTest.press(page, "设置垫资额度");
            page.fill("dialog[open] [name=advance]", "100");
            page.fill("dialog[open] [name=reason]", "合同约定");
            page.click("dialog[open] .button.primary");
            assertThat(page.locator("#view")).containsText("118.50");

            page.navigate(console + "/discrepancies?whose=shared");
            page.locator("#view tbody a").first().waitFor();
            page.locator("#view a", new Page.LocatorOptions().setHasText("长款")).click();
            ConsoleTest.press(page, "处理");
            page.selectOption("dialog[open] [name=outcome]", "to_merchant");
            page.selectOption("dialog[open] [name=merchant]", shop.id.toString());
            page.fill("dialog[open] [name=reason]", "旧收银机的交易");
            page.click("dialog[open] .button.primary");
            assertThat(page.locator("#view")).containsText("归属商户");

            page.navigate(console + "/settlements");
            assertThat(page.locator("#view")).containsText("128.44");
        }
    }
}
