package dev.payonce.gateway.acquiring.checkout;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.payonce.gateway.acquiring.checkout.Device.PHONE;
import static dev.payonce.gateway.acquiring.checkout.Device.next;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.UNIONPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.zxing.ReaderException;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.RequestOptions;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

@Audited
class PrintedCodeTest {
    @RegisterExtension
    static final Browser BROWSER = new Browser();

    private static final String STORE = "/v1/stores/north";
    private static final String TABLE = STORE + "/terminals/t1";

    private final Shop shop = new Shop(WECHAT, ALIPAY, UNIONPAY);
    private String code;

    @BeforeEach
    void openStore() {
        shop.api
                .post("/v1/stores", fields("store_no", "north", "name", "北店 <b>"))
                .expect(201);
        code = shop.api
                .post(STORE + "/terminals", fields("terminal_no", "t1", "kind", "table", "name", "A1"))
                .expect(201)
                .get("code_url");
    }

    @AfterEach
    void close() {
        shop.close();
    }

    @EveryProvider
    void thePictureIsScannedAndPaidInAnyWalletAndReachesTheTill(Provider wallet) throws IOException, ReaderException {
        Page page = Device.inside(wallet).open(BROWSER, "about:blank");
        var key = RequestOptions.create().setHeader("Authorization", "Bearer " + shop.api.key());
        page.navigate(Browser.readQrCode(
                page.request().get(shop.api.base() + TABLE + "/code.png", key).body()));
        assertThat(page.locator("#payee")).hasText("北店 <b>");

        page.fill("#typed", "19.9");
        page.fill("#note", "少冰 \"<i>\"");
        page.dblclick("#next");
        page.click("#choose button");
        if (wallet.equals(UNIONPAY)) {
            page.click("#pay");
        } else {
            assertThat(page.locator("#paid")).isVisible();
        }

        Answer feed = shop.api.get(STORE + "/paid?after=0&wait=40");
        assertThat(feed.get("/data/0/amount")).isEqualTo("1990");
        assertThat(feed.get("/data/0/provider")).isEqualTo(wallet.name());
        assertThat(feed.get("/data/0/terminal")).isEqualTo("t1");
        assertThat(feed.get("/data/0/metadata/note")).isEqualTo("少冰 \"<i>\"");
        assertThat(payments()).hasSize(1);
        assertThat(shop.kept()).isEqualTo(1990);
    }

    @Test
    void goingBackOrScanningAgainMeetsThePaymentAlreadyMade() {
        shop.fault(WECHAT, "query", "drop", -1);
        Page page = PHONE.open(BROWSER, code);
        page.fill("#typed", "88");
        page.click("#next");
        assertThat(page.locator("#choose")).isVisible();

        page.goBack();
        page.click("#resume");
        page.click("#wechat-mobile_web");
        page.click("#pay-with-error");
        assertThat(page.locator("#error")).isVisible();
        page.navigate(code + "?new=1");
        assertThat(page.locator("#confirming")).isVisible();
        shop.clearFaults(WECHAT);
        assertThat(page.locator("#paid")).isVisible();
        page.navigate(code);
        assertThat(page.locator("#used")).containsText("already been paid");

        page.click("#afresh");
        assertThat(page.locator("#typed")).isEmpty();
        assertThat(payments()).hasSize(1);
        assertThat(shop.kept()).isEqualTo(8800);
    }

    @Test
    void oneFormIsOnePaymentAndTwoDinersAreTwo() {
        String form = next(PHONE.get(code));

        Shop.atOnce(
                8, i -> PHONE.post(form, "amount=" + (i % 2 == 0 ? "30" : "40")).expect(303));
        assertThat(payments()).hasSize(1);
        String made = Long.toString(payments().getFirst().required("amount").asLong() / 100);
        assertThat(next(PHONE.post(form, "amount=" + made)))
                .isEqualTo(payments().getFirst().required("checkout_url").asString());
        assertThat(next(PHONE.post(form, "amount=50"))).isEqualTo(form);

        PHONE.post(next(PHONE.get(code)), "amount=" + made).expect(303);
        assertThat(payments()).hasSize(2);
    }

    @Test
    void aBadAmountOrNoteIsNamedAndMakesNoPayment() {
        String form = next(PHONE.get(code));

        assertThat(PHONE.post(form, "amount=1.005").expect(400).text()).contains("from 0.01 to 50,000.00");
        assertThat(PHONE.post(form, "amount=%22%3E%3Cscript%3E").expect(400).text())
                .doesNotContain("\"><script>");
        assertThat(PHONE.post(form, "amount=1&note=a%00b").expect(400).text()).contains("one line");
        PHONE.post(form, "amount=1&note=" + "x".repeat(61)).expect(400);

        assertThat(payments()).isEmpty();
    }

    @Test
    void aCodeMakesOnlySoManyPaymentsAtOnceAndLeavesOtherCodesAlone() {
        String early = next(PHONE.get(code));
        PHONE.post(early, "amount=1").expect(303);

        List<Answer> answers = Shop.atOnce(90, _ -> PHONE.post(next(PHONE.get(code)), "amount=1"));

        assertThat(answers).extracting(Answer::status).containsOnly(303, 429);
        assertThat(payments())
                .hasSize(1
                        + (int) answers.stream()
                                .filter(answer -> answer.status() == 303)
                                .count());
        PHONE.post(early, "amount=1").expect(303);
        PHONE.post(next(PHONE.get(shop.api.get(STORE).get("code_url"))), "amount=1")
                .expect(303);
    }

    @Test
    void aReplacedDisabledOrAlteredCodeTakesNothing() {
        String form = next(PHONE.get(code));
        PHONE.post(form + "0", "amount=1").expect(404);
        try (var other = new Shop(WECHAT)) {
            PHONE.get(code.replace("/" + shop.id + "/", "/" + other.id + "/")).expect(404);
        }

        String replacement =
                shop.api.post(TABLE + "/replace-code", "").expect(200).get("code_url");
        PHONE.get(code).expect(404);
        PHONE.post(form, "amount=1").expect(404);
        PHONE.post(form.replace(code, replacement), "amount=1").expect(404);

        String fresh = next(PHONE.get(replacement));
        shop.api.send("PATCH", STORE, "{\"enabled\":false}".getBytes(UTF_8)).expect(200);
        assertThat(PHONE.post(fresh, "amount=1").expect(409).text()).contains("not in use");
        assertThat(payments()).isEmpty();
    }

    private List<JsonNode> payments() {
        return shop.api.get("/v1/payments?limit=200").expect(200).list("data");
    }
}
