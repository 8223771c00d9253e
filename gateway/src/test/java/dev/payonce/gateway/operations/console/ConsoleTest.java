package dev.payonce.gateway.operations.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.infra.file.ScratchFile;
import dev.payonce.gateway.operations.staff.Totp;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.storedvalue.wallet.Holder;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Audited
class ConsoleTest {
    private static final String PASSWORD = "a random one, 4F7QZ";

    @RegisterExtension
    static final Browser BROWSER = new Browser();

    @AutoClose
    private final Office office = new Office(WECHAT);

    private final Shop shop = office.shop;

    @Test
    void aNewUserSetsUpFindsAPaymentAndRefundsItOnceWithDualApproval() {
        String providerRef = shop.paid("sofa", WECHAT, "amount", 500_000, "subject", "<b>Sofa</b>")
                .get("/attempts/0/provider_ref");
        String name = "shop-" + shop.id;
        String temporary = office.admin
                .post("/v1/admin/users", fields("name", name, "role", "merchant", "merchant", shop.id.value()))
                .get("temporary_password");
        BROWSER.tolerate("status of 403", "ERR_FAILED");

        Page clerk = signIn(name, temporary, "en-GB");
        var phone = new Totp(clerk.locator(".enrol code").textContent());
        submit(
                clerk,
                "current_password",
                temporary,
                "password",
                PASSWORD,
                "again",
                PASSWORD,
                "code",
                phone.codeAt(Instant.now()));
        assertThat(clerk.locator(".figures")).containsText("¥5,000.00");
        assertThat(clerk.locator("#side")).not().containsText("Users");

        clerk.fill("#search", providerRef);
        clerk.press("#search", "Enter");
        assertThat(clerk.locator(".page-head")).containsText("<b>Sofa</b>");
        assertThat(clerk.locator(".hop[data-hop=recorded]")).isVisible();

        clerk.route(
                "**/v1/refunds",
                route -> {
                    route.fetch();
                    route.abort();
                },
                new Page.RouteOptions().setTimes(1));
        press(clerk, "Refund");
        submit(clerk, "amount", "10.5");
        assertThat(clerk.locator(".form .notice")).containsText("did not answer");
        clerk.reload();
        press(clerk, "Refund");
        assertThat(clerk.locator("dialog[open] .notice")).containsText("This repeats it");
        submit(clerk);
        assertThat(clerk.locator("#toasts")).containsText("Done");
        assertThat(clerk.locator(".figures")).containsText("Refunded ¥10.50");

        press(clerk, "Refund");
        submit(clerk, "amount", "5000");
        assertThat(clerk.locator("dialog[open] .notice")).containsText("¥4,989.50 at most");
        submit(clerk, "amount", "2000");
        clerk.getByText("See the request").click();
        assertThat(clerk.locator("#view")).containsText("someone else must approve it");

        Page finance = signIn(Person.add(shop, Role.FINANCE, true, PASSWORD), PASSWORD, "zh-CN");
        finance.getByText("待复核的操作").click();
        finance.locator("td").getByText("¥2,000.00").click();
        press(finance, "通过");
        submit(finance);
        assertThat(clerk.locator(".page-head")).containsText("Carried out");
        Shop.eventually(() -> assertThat(shop.kept()).isEqualTo(500_000 - 201_050));
    }

    @Test
    void anAdminReconcilesABillOnboardsAMerchantAndOpensEveryPage() throws IOException {
        String number = shop.paid("tea", WECHAT).get("/attempts/0/number");
        LocalDate date = office.cut(fields("kind", "amount", "number", number, "amount", 1900));
        byte[] file = bill(date);
        BROWSER.tolerate("status of 400");
        Page page = signIn(Person.add(shop, Role.ADMIN, false, PASSWORD), PASSWORD, "en-GB");

        page.navigate(shop.api.base() + "/console#/" + shop.id + "/bills");
        press(page, "Upload a bill");
        page.setInputFiles("[name=file]", new FilePayload("微信账单.csv.gz", "application/gzip", file));
        submit(page);
        assertThat(page.locator(".at-fault")).containsText("Business day");
        submit(page, "date", date.toString());
        assertThat(page.locator("dialog[open]")).containsText("differing: 1");
        press(page, "Done");
        assertThat(page.waitForDownload(() -> press(page, "Original")).path()).hasBinaryContent(file);
        page.getByText("1 differing").click();
        page.locator("td").getByText("¥19.00").click();
        press(page, "Resolve");
        submit(page, "reason", "账单有误");
        assertThat(page.locator("#view .notice")).containsText("Our record is right · 账单有误");

        for (String title : page.locator("#side nav a").allTextContents()) {
            open(page, title);
            assertThat(page.locator(".list [role=alert]")).hasCount(0);
        }

        open(page, "Merchants");
        press(page, "Add a merchant");
        submit(page, "name", "Branch of " + shop.id);
        page.getByText("Issue an API key").click();
        press(page, "Issue a key");
        submit(page, "label", "till");
        var till = new Http(shop.api.base(), page.locator(".secret code").textContent());
        press(page, "Done");
        open(page, "Provider accounts");
        press(page, "Add an account");
        ChannelSpec account = shop.account(WECHAT, "branch", "key");
        account.credentials().forEach((name, value) -> page.fill("[name='wechat." + name + "']", value));
        submit(page, "url", String.valueOf(account.url()));
        assertThat(page.locator("tbody")).containsText("Healthy");
        till.get("/v1/payments/tea").expect(404);
        till.post("/v1/payments", Shop.sale("first", "pay_code", Shop.payCode(WECHAT, "pay")))
                .expect(201);
        Shop.eventually(
                () -> assertThat(till.get("/v1/payments/first").get("status")).isEqualTo("paid"));
        till.get("/v1/payments").expect(403);
    }

    @Test
    void aFormWhoseRequestWasLostRepeatsItsOwnValues() {
        shop.paid("tea", WECHAT, "amount", 10_000);
        BROWSER.tolerate("ERR_FAILED");
        Page clerk = at(Role.MERCHANT, "payments/tea");
        clerk.route("**/v1/refunds", Route::abort, new Page.RouteOptions().setTimes(1));
        press(clerk, "退款");
        submit(clerk, "amount", "10", "reason", "少了一杯");
        assertThat(clerk.locator(".form .notice")).containsText("没有应答");
        press(clerk, "取消");

        press(clerk, "退款");
        assertThat(clerk.locator("[name=amount]")).hasValue("10");
        assertThat(clerk.locator("[name=amount]")).isDisabled();
        submit(clerk);

        assertThat(clerk.locator(".figures")).containsText("已退款 ¥10.00");
        assertThat(shop.api.get("/v1/refunds").get("/data/0/reason")).isEqualTo("少了一杯");
        press(clerk, "退款");
        assertThat(clerk.locator("[name=amount]")).isEnabled();
    }

    @Test
    void aRefundThatAwaitsApprovalIsShownOnItsPaymentAndIsNotAskedForTwice() {
        shop.paid("sofa", WECHAT, "amount", 500_000);
        BROWSER.tolerate("status of 409");
        Page clerk = at(Role.MERCHANT, "payments/sofa");
        press(clerk, "退款");
        Person.at(shop, Role.MERCHANT)
                .post("/v1/refunds", fields("refund_no", "first", "order_no", "sofa", "amount", 150_000))
                .expect(403);

        submit(clerk, "amount", "1500");
        assertThat(clerk.locator(".form .notice")).containsText("相同金额的申请");
        press(clerk, "取消");
        assertThat(clerk.locator("#view .notice")).containsText("退款 ¥1,500.00 正在等待复核");
        press(clerk, "退款");
        assertThat(clerk.locator("dialog[open]")).containsText("最多可原路退回 ¥3,500.00");
    }

    @Test
    void aNumberInUseIsRefusedAndOpensNobodysRecord() {
        Holder.of(shop, "card", 5000).link("phone");
        Page clerk = at(Role.MERCHANT, "accounts");

        press(clerk, "开户");
        submit(clerk, "account_no", "card");
        assertThat(clerk.locator(".form .notice")).containsText("账号 card 已被使用");
        press(clerk, "取消");
        assertThat(clerk.locator("#view h1")).hasText("储值账户");

        clerk.navigate(shop.api.base() + "/console#/" + shop.id + "/accounts/card?show=links");
        press(clerk, "生成链接");
        submit(clerk, "link_no", "phone");
        assertThat(clerk.locator(".form .notice")).containsText("phone 已被使用");
        assertThat(clerk.locator(".secret")).hasCount(0);
        press(clerk, "取消");

        press(clerk, "充值");
        submit(clerk, "amount", "500", "bonus", "100");
        assertThat(clerk.locator(".figures")).containsText("赠送金¥100.00");
    }

    @Test
    void theAdminWhoApprovesAKeyIsShownIt() {
        BROWSER.tolerate("status of 403");
        Page other = at(Role.ADMIN, "approvals");
        Page admin = at(Role.ADMIN, "keys");
        press(admin, "签发密钥");
        admin.check("[name=scopes][value=stored_value]");
        submit(admin, "label", "会员系统");
        admin.getByText("查看申请").click();
        assertThat(admin.locator("#view")).containsText("须由他人复核");

        other.navigate(admin.url());
        assertThat(other.locator("#view")).containsText("pay stored_value");
        press(other, "通过");
        submit(other);

        new Http(shop.api.base(), other.locator(".secret code").textContent())
                .post("/v1/accounts", fields("account_no", "card", "currency", "CNY"))
                .expect(201);
    }

    @Test
    void anOperatorEndsAStuckReturnByHand() {
        Http.Answer shown = shop.qr("tea", WECHAT);
        shop.api.post("/v1/payments/tea/close", "");
        shop.await("tea", "closed");
        shop.fault(WECHAT, "refund", "abnormal", 1);
        Shop.scan(shown, "force", true).expect(200);
        Shop.eventually(() -> assertThat(shop.alerts()).contains(Alert.Kind.REFUND_STUCK));
        BROWSER.tolerate("status of 409");
        Page page = signIn(Person.add(shop, Role.OPERATOR, false, PASSWORD), PASSWORD, "en-GB");

        page.navigate(shop.api.base() + "/console#/" + shop.id + "/payments/tea");
        press(page, "Resolve manually");
        page.selectOption("[name=outcome]", "succeeded");

        // It is refused for as long as its send may be under way.
        Shop.eventually(() -> assertThat(page.waitForResponse(
                                "**/verdicts", () -> submit(page, "provider_ref", "503002", "reason", "Repaid"))
                        .status())
                .isEqualTo(201));
        assertThat(shop.payment("tea").get("/attempts/0/amount_returned")).isEqualTo("1850");
    }

    private byte[] bill(LocalDate date) throws IOException {
        try (ScratchFile file = ScratchFile.create("bill")) {
            shop.areas
                    .providers
                    .channels
                    .of(shop.id)
                    .getFirst()
                    .connector()
                    .fetchBill(date, BillKind.TRADES, file.path());
            return Files.readAllBytes(file.path());
        }
    }

    /** A new user's browser, in Chinese. */
    private Page at(Role role, String view) {
        return Person.at(shop, role).open(BROWSER, "zh-CN", view);
    }

    private Page signIn(String name, String password, String locale) {
        Page page = BROWSER.open(locale, 1280, 800);
        page.navigate(shop.api.base() + "/console#/" + shop.id + "/overview");
        submit(page, "name", name, "password", password);
        page.locator("#view h1, .enrol").waitFor();
        return page;
    }

    private static void open(Page page, String title) {
        page.locator("#side nav")
                .getByText(title, new Locator.GetByTextOptions().setExact(true))
                .last()
                .click();
        assertThat(page.locator("#view[aria-busy=false] h1")).hasText(title);
    }

    static void press(Page page, String label) {
        page.getByRole(
                        AriaRole.BUTTON,
                        new Page.GetByRoleOptions().setName(label).setExact(true))
                .click();
    }

    static void submit(Page page, String... namesAndValues) {
        for (int i = 0; i < namesAndValues.length; i += 2) {
            page.fill(".form [name=" + namesAndValues[i] + "]", namesAndValues[i + 1]);
        }
        page.click(".form footer button:last-child");
    }
}
