package dev.payonce.gateway.operations.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.payonce.gateway.operations.console.ConsoleTest.press;
import static dev.payonce.gateway.operations.console.ConsoleTest.submit;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FilePayload;
import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A shift at the console, on an installation of its own, since it moves the degradation level. */
class EveryPageTest {
    /** In one step, so that the heading that appears next is the new page's. */
    private static final String OPEN_AFRESH = """
            hash => {
              document.querySelector("#view").replaceChildren();
              history.pushState(null, "", hash);
              dispatchEvent(new Event("hashchange"));
            }""";

    @RegisterExtension
    static final Browser BROWSER = new Browser();

    @AutoClose
    private final OnCall onCall = new OnCall();

    @AutoClose
    private final Office office = new Office(onCall.first, WECHAT);

    private final Shop shop = office.shop;

    @AutoClose
    private final Shop otherBank = new Shop(onCall.first);

    @Test
    void twoPeopleWorkAShiftAndThenEveryPageOpensWithItsRecords() {
        shop.api
                .post("/v1/stores", fields("store_no", "high-street", "name", "High Street"))
                .expect(201);
        String misbilled = shop.paid("cake", WECHAT).get("/attempts/0/number");
        office.settle(office.reconcile(fields("kind", "amount", "number", misbilled, "amount", 1900)));
        BROWSER.tolerate("status of 403", "status of 409", "status of 422");
        Page admin = browser(Role.ADMIN, "en-GB");
        Page operator = browser(Role.OPERATOR, "zh-CN");

        keepAnAccount(admin);
        transferToAPeer(admin);
        issueVouchers(admin, operator);
        answerAnAlert(admin);
        handOver(admin, operator);

        open(operator, "accounts/alice");
        press(operator, "提现");
        submit(operator, "amount", "900");
        assertThat(operator.locator("dialog[open] .notice")).hasText("账户可用金额不足。");

        Page reader = browser(Role.READ_ONLY, "zh-CN");
        for (String address : List.of("accounts/alice", "batches", "peers/other", "switches", "destinations")) {
            open(reader, address);
            assertThat(reader.locator("#view button")).hasCount(0);
        }
        for (String address : addresses(admin.locator("#side nav a"))) {
            browse(admin, address);
        }
        List.of("batches", "redemptions", "incoming", "peers", "destinations", "handover?show=earlier")
                .forEach(address -> browse(admin, address));
    }

    private void keepAnAccount(Page page) {
        open(page, "accounts");
        act(page, "Open an account", "account_no", "alice");
        act(page, "Top up", "amount", "300", "note", "<i>Allowance</i>");
        assertThat(page.locator("tbody")).containsText("<i>Allowance</i>");
        act(page, "Withdraw", "amount", "20.5");
        assertThat(page.locator(".figures")).containsText("¥279.50");

        press(page, "Change limits");
        OnCall.send(shop.api, "PUT", "/v1/accounts/alice/limits", "daily_limit", 5000)
                .expect(200);
        submit(page, "payment_limit", "10", "reason", "Asked for");
        assertThat(page.locator("dialog[open] .notice")).containsText("nothing was saved");
        press(page, "Cancel");
        assertThat(page.locator(".facts")).containsText("¥50.00");

        shop.api
                .post("/v1/holds", fields("hold_no", "deposit", "account_no", "alice", "amount", 3000))
                .expect(201);
        open(page, "search?number=deposit");
        page.locator(".tabs").getByText("Holds").click();
        act(page, "Capture", "amount", "9.5");
        assertThat(page.locator(".figures")).containsText("¥270.00");
        page.locator(".tabs").getByText("Payer’s links").click();
        press(page, "Make a link");
        submit(page, "link_no", "phone");
        assertThat(page.locator(".secret code")).containsText("/wallet");
        press(page, "Done");
    }

    private void transferToAPeer(Page page) {
        otherBank
                .api
                .post("/v1/accounts", fields("account_no", "bob", "currency", "CNY"))
                .expect(201);
        Answer theirs = otherBank.api.post("/v1/peers", fields("peer_no", "shop", "currency", "CNY"));
        open(page, "peers");
        act(page, "Add a peer", "peer_no", "other");
        act(
                page,
                "Link",
                "url",
                theirs.get("our_url"),
                "public_key",
                theirs.get("our_public_key"),
                "exposure_limit",
                "200",
                "reason",
                "Agreed");
        Answer ours = shop.api.get("/v1/peers/other");
        OnCall.send(
                        otherBank.api,
                        "PUT",
                        "/v1/peers/shop/link",
                        "url",
                        ours.get("our_url"),
                        "public_key",
                        ours.get("our_public_key"),
                        "exposure_limit",
                        20_000)
                .expect(200);

        open(page, "transfers");
        press(page, "New transfer");
        page.selectOption("dialog[open] [name=to_peer]", "other");
        submit(page, "from_account", "alice", "to_account", "bob", "amount", "50");
        assertThat(page.locator(".moments")).containsText("The payee is credited");
        open(page, "peers/other");
        act(page, "Settle up");
        assertThat(page.locator("tbody")).containsText("¥50.00We paid the peer");
        otherBank
                .api
                .post(
                        "/v1/transfers",
                        fields(
                                "transfer_no",
                                "back",
                                "from_account",
                                "bob",
                                "to_peer",
                                "shop",
                                "to_account",
                                "alice",
                                "amount",
                                100))
                .expect(201);
        Shop.eventually(() -> assertThat(otherBank.api.get("/v1/transfers/back").get("status"))
                .isEqualTo("succeeded"));
    }

    private void issueVouchers(Page page, Page second) {
        open(page, "vouchers");
        act(page, "Issue a voucher", "code", "SPRING", "amount", "5");
        shop.api
                .post("/v1/redemptions", fields("redemption_no", "used", "code", "SPRING"))
                .expect(201);
        act(page, "Disable");
        assertThat(page.locator(".page-head")).containsText("Disabled");
        open(page, "batches");
        act(page, "Issue a batch", "count", "3", "amount", "2");
        assertThat(page.waitForDownload(() -> press(page, "CSV")).path())
                .content()
                .hasLineCount(4);

        open(page, "batches");
        press(page, "Import a file");
        upload(page, "GIFT,400,3");
        page.getByText("See the request").click();
        assertThat(page.locator("h1")).containsText("¥1,200.00");
        shop.api.get("/v1/vouchers/GIFT").expect(404);
        second.navigate(page.url());
        press(second, "通过");
        upload(second, "MINE,400,3");
        assertThat(second.locator("dialog[open] .notice")).containsText("not the request that was made");
        upload(second, "GIFT,400,3");
        assertThat(second.locator(".page-head")).containsText("已执行");
        assertThat(shop.api.get("/v1/vouchers/GIFT").get("amount")).isEqualTo("40000");
    }

    private void answerAnAlert(Page page) {
        shop.paid("tea", WECHAT);
        shop.fault(WECHAT, "refund", "abnormal", 1);
        shop.refund("stuck", "tea", 500).expect(201);
        Shop.eventually(() -> assertThat(shop.alerts()).contains(Alert.Kind.REFUND_STUCK));
        open(page, "destinations");
        press(page, "Add a destination");
        page.uncheck("[name=all]");
        page.check("[name=kinds][value=certificate_expiring]");
        submit(page, "name", "ops", "url", shop.receiver.url());
        assertThat(page.locator("tbody")).containsText("Certificate expiring");

        open(page, "alerts");
        page.locator("td").getByText("Refund stuck").click();
        act(page, "Acknowledge", "note", "Calling them");
        String alert = page.url();
        press(page, "Change a rule on this alert");
        act(page, "Up to level 1", "reason", "Lightening the load");
        assertThat(page.locator(".ladder [aria-current]")).containsText("Marketing off");
        assertThat(page.locator("#view")).containsText("holds the level");
        press(page, "Stop");
        page.locator("tr:has-text('Large amount') button:text-is('Change')").click();
        page.selectOption("[name=lasts]", "60 min");
        submit(page, "value", "2500", "reason", "Furniture sale");
        assertThat(page.locator(".off-normal")).hasText("¥2,500.00");
        assertThat(onCall.admin
                        .get("/v1/admin/switches/large_amount")
                        .json()
                        .get("revert_at")
                        .isString())
                .isTrue();

        page.navigate(alert);
        page.getByText("Lightening the load").click();
        act(page, "Revert", "reason", "No need");
        assertThat(onCall.admin.get("/v1/admin/switches/degradation").get("value"))
                .isEqualTo("0");
        assertThat(page.locator(".facts")).containsText("Takes back");
        page.navigate(alert);
        page.getByText("Open what it is about").click();
        act(page, "Resolve manually", "reason", "Seen in the portal");
        shop.awaitRefund("stuck", "failed");
    }

    private void handOver(Page leaving, Page arriving) {
        open(leaving, "handover");
        act(leaving, "Prepare the handover", "note", "Mind the sale.\nIt ends at ten.");
        assertThat(leaving.locator("#view")).containsText("whoever takes over must sign it");
        assertThat(leaving.locator(".shift h2")).containsText(new String[] {
            "Rule changes", "Still off normal", "Open alerts", "Open money", "Business figures"
        });
        open(arriving, "handover");
        arriving.getByText("查看交接单").click();
        assertThat(arriving.locator("#view")).containsText("Mind the sale. It ends at ten.");
        act(arriving, "签收并接班");
        assertThat(arriving.locator(".page-head")).containsText("已签收");
    }

    /** Opens a page, and the first of its records. */
    private void browse(Page page, String address) {
        open(page, address);
        Locator rows = page.locator("tr.opens");
        if (rows.count() > 0) {
            rows.first().dispatchEvent("click");
            page.locator("#view .back").waitFor();
            isSound(page);
        }
    }

    private void open(Page page, String address) {
        page.evaluate(OPEN_AFRESH, "#/" + shop.id + "/" + address);
        page.locator("#view h1").waitFor();
        isSound(page);
    }

    /** The shell catches a page's exception, and shows it as an alert. */
    private static void isSound(Page page) {
        assertThat(page.locator("#view [role=alert]").allTextContents())
                .as(page.url())
                .isEmpty();
        assertThat(page.locator("#view").textContent())
                .as(page.url())
                .doesNotContain("undefined", "NaN", "[object", "No such page", "页面不存在");
    }

    private static List<String> addresses(Locator links) {
        return links.all().stream()
                .map(link -> link.getAttribute("href").split("/", 3)[2])
                .toList();
    }

    private static void act(Page page, String label, String... namesAndValues) {
        press(page, label);
        submit(page, namesAndValues);
        assertThat(page.locator("dialog")).hasCount(0);
    }

    private static void upload(Page page, String line) {
        page.setInputFiles(
                "[name=file]",
                new FilePayload("codes.csv", "text/csv", ("Code,Amount,Max uses\n" + line + "\n").getBytes(UTF_8)));
        submit(page);
    }

    private Page browser(Role role, String locale) {
        return Person.at(shop, role).open(BROWSER, locale, "accounts");
    }
}
