package dev.payonce.gateway.operations.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.payonce.gateway.operations.console.ConsoleTest.press;
import static dev.payonce.gateway.operations.console.ConsoleTest.submit;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.OnCall.send;
import static dev.payonce.gateway.support.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EditFormsTest {
    private static final String PASSWORD = "a random one, 4F7QZ";

    @RegisterExtension
    static final Browser BROWSER = new Browser();

    @AutoClose
    private static final MovableStage STAGE = new MovableStage();

    @AutoClose
    private final Shop shop = new Shop(STAGE.first);

    @Test
    void aFormChangesOnlyWhatWasTypedAndNothingFromAStalePage() {
        String store = "/v1/stores/s";
        shop.api.post("/v1/stores", fields("store_no", "s", "name", "西湖店")).expect(201);
        BROWSER.tolerate("status of 409");
        Page page = open("stores/s");
        press(page, "编辑");
        send(shop.api, "PATCH", store, "enabled", false, "revert_at", STAGE.in(Duration.ofHours(1)))
                .expect(200);

        submit(page, "name", "东湖店");
        assertThat(page.locator("dialog[open] .notice")).containsText("本次未保存");
        press(page, "取消");
        assertThat(page.locator(".page-head")).containsText("停用");
        press(page, "编辑");
        submit(page, "name", "东湖店");
        assertThat(page.locator("#view h1")).hasText("东湖店");

        assertThat(shop.api.get(store).get("enabled")).isEqualTo("false");
        STAGE.jump(Duration.ofHours(1));
        eventually(() -> assertThat(shop.api.get(store).get("enabled")).isEqualTo("true"));
    }

    @Test
    void aMerchantIsRenamedAndItsNumberIsNotGivenAgain() {
        String number = "No-" + shop.id;
        Page page = open("merchants/" + shop.id);
        press(page, "编辑");
        submit(page, "name", "茶馆", "merchant_no", number, "reason", "更名");
        assertThat(page.locator("select.merchant option:checked")).hasText("茶馆 (" + number + ")");

        page.navigate(address("merchants"));
        press(page, "添加商户");
        submit(page, "name", "茶馆", "merchant_no", number);
        assertThat(page.locator("dialog[open] .notice")).containsText(number + " 已被使用");
        press(page, "取消");
    }

    @Test
    void aRotationWhoseAnswerIsLostIsRepeatedAndCountsOnce() {
        BROWSER.tolerate("ERR_FAILED");
        Page page = open("webhooks");
        page.route(
                "**/rotate-secret",
                route -> {
                    route.fetch();
                    route.abort();
                },
                new Page.RouteOptions().setTimes(1));
        press(page, "更换密钥");
        submit(page);
        assertThat(page.locator("dialog[open] .form .notice")).containsText("没有应答");
        submit(page);
        assertThat(page.getByText("签名密钥不再显示")).isVisible();
        assertThat(shop.areas.core.endpoints.of(shop.id).getFirst().oldSecret()).isEqualTo(shop.webhookSecret);
    }

    private Page open(String place) {
        Page page = BROWSER.open("zh-CN", 1280, 800);
        page.navigate(address(place));
        submit(page, "name", Person.add(shop, Role.ADMIN, false, PASSWORD), "password", PASSWORD);
        return page;
    }

    private String address(String place) {
        return shop.api.base() + "/console#/" + shop.id + "/" + place;
    }
}
