package dev.payonce.gateway.reconciliation;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.payonce.gateway.reconciliation.Office.plant;
import static dev.payonce.gateway.value.Provider.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FilePayload;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Browser;
import java.io.IOException;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Audited
class BillsPageTest {
    @RegisterExtension
    static final Browser BROWSER = new Browser();

    @Test
    void aBillIsUploadedAndItsDiscrepancyResolvedInEitherLanguage() throws IOException {
        try (var office = new Office(WECHAT)) {
            LocalDate date = office.endDay(
                    WECHAT,
                    plant("amount", office.paid("tea", WECHAT), "amount", 1900),
                    plant("theirs_only", "ELSEWHERE"));
            byte[] file = office.download(WECHAT, date);
            BROWSER.tolerate("400", "401");
            Page page = BROWSER.open("en-GB", 1200, 800);
            page.navigate(office.api.base() + "/bills");
            enter(page, "wrong");
            assertThat(page.locator("#notice")).containsText("a key that is in force");
            enter(page, office.api.key());

            page.setInputFiles("#file", new FilePayload("微信账单.csv.gz", "application/gzip", file));
            page.click("#send");
            assertThat(page.locator("#notice")).containsText("date is required");
            page.fill("#date", date.toString());
            page.click("#send");
            assertThat(page.locator("#notice")).containsText("Rows: 2; confirmed: 1; differing: 2");
            assertThat(page.waitForDownload(() -> page.click("#bills button")).path())
                    .hasBinaryContent(file);

            decide(page, "", "<b>Asking</b> WeChat Pay");
            assertThat(page.locator("#discrepancies")).containsText("Finance");
            page.click("#language");
            assertThat(page.locator("#discrepancies")).containsText("金额不符");
            decide(page, "ours_stands", "账单有误");
            assertThat(page.locator("#discrepancies tbody tr")).hasCount(1);
            page.selectOption("#status", "resolved");
            page.click("#discrepancies tr:has-text('tea') button");
            assertThat(page.locator("#facts")).containsText("Finance: <b>Asking</b> WeChat Pay");
            assertThat(office.queue()).containsExactlyInAnyOrder("resolved amount 50", "open theirs_only 994");
        }
    }

    private static void enter(Page page, String key) {
        page.fill("#key", key);
        page.click("#sign-in button");
    }

    private static void decide(Page page, String outcome, String words) {
        page.click("#discrepancies tr:has-text('tea') button");
        page.fill("#name", "Finance");
        page.fill("#words", words);
        page.selectOption("#outcome", outcome);
        page.click("#save");
    }
}
