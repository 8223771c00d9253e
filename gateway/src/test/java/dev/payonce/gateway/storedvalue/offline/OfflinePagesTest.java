package dev.payonce.gateway.storedvalue.offline;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.payonce.gateway.support.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.zxing.ReaderException;
import com.google.zxing.common.BitMatrix;
import com.google.zxing.common.DecoderResult;
import com.google.zxing.qrcode.decoder.Decoder;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.Cookie;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.storedvalue.wallet.Holder;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Till;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Audited
class OfflinePagesTest {
    @RegisterExtension
    static final Browser BROWSER = new Browser();

    private static final String ACCEPTED = "Accepted offline";

    @AutoClose
    private final Shop shop = new Shop();

    @AutoClose
    private final Uplink uplink = new Uplink(shop.api.base());

    private final Holder holder = Holder.of(shop, "card", 15_000);

    OfflinePagesTest() throws IOException {
        BROWSER.tolerate("net::ERR_");
    }

    @Test
    void aPhoneAndATillThatBothReloadWithNoNetworkMakeASaleThatIsPaidLater() throws IOException, ReaderException {
        Page phone = BROWSER.open("en-GB", 375, 760);
        phone.navigate(holder.link("phone")
                .replace(shop.api.base().toString(), uplink.url().toString()));
        phone.click("#enrol");
        awaitReady(phone);
        assertThat(phone.locator("#held")).hasText("¥100.00");
        Till till = till();

        uplink.cut();
        Stream.of(phone, till.page).forEach(page -> {
            page.context().setOffline(true);
            page.reload();
        });
        assertThat(phone.locator("#freshness")).containsText("Offline code");
        String code = shownCode(phone);
        till.type("18.5").scan(code).shows(ACCEPTED);
        till.page.reload();
        till.shows(ACCEPTED).mentions("offline", "1, for ¥18.50").mentions("sales", "Accepted");
        pass(till.type("2"), code).mentions("advice", "This code has been used");
        phone.reload();
        pass(till, shownCode(phone)).shows(ACCEPTED);
        assertThat(till.chimes()).isZero();
        assertThat(shop.api.all("/v1/payments?limit=9")).isEmpty();
        assertThat(phone.evaluate("""
                import("/assets/offline/storage.js").then(({ fetchKept }) => fetchKept("device %s/card"))
                  .then(({ privateKey }) => privateKey.extractable)""".formatted(shop.id))).isEqualTo(false);

        uplink.mend();
        Stream.of(phone, till.page).forEach(page -> page.context().setOffline(false));
        till.shows("Paid");
        assertThat(till.the("offline")).isHidden();
        assertThat(phone.locator("#balance")).hasText("¥129.50");
        assertThat(phone.locator("#device-state")).containsText("¥79.50");

        phone.click("#prefer");
        assertThat(phone.locator("#freshness")).containsText("Offline code");
        pass(till.type("3"), shownCode(phone)).mentions("sum", "¥3.00").shows("Paid");
        assertThat(shop.api.all("/v1/ious?limit=9")).hasSize(2);
        phone.click("#retire");
        assertThat(phone.locator("#enrol")).hasText("Turn on, and hold ¥50.00");
    }

    @Test
    void anOfflineTillKeepsToItsLimitsAndToTheListOfItsLastContact() throws IOException {
        shop.areas.core.switches.set(
                Shop.AUTHOR, OfflineTerms.SWITCH, shop.id, new OfflineTerms(2000, 3000, 3500, 30, 24, 48));
        Phone phone = Phone.of(holder);
        Phone other = Phone.of(holder);
        Phone lost = Phone.of(holder);
        shop.api.post("/v1/offline-devices/" + lost.no() + "/revoke", "").expect(200);
        Till till = till();
        uplink.cut();
        shop.api.post("/v1/offline-devices/" + other.no() + "/revoke", "").expect(200);
        String raised =
                phone.certificate().substring(0, 37) + "9" + phone.certificate().substring(38);

        pass(till.type("21"), phone.code()).mentions("advice", "above the limit");
        till.press("cancel").type("20");
        pass(till, new Phone(holder, phone.no(), P256.generate(), phone.certificate()).code())
                .mentions("advice", "no code of this shop");
        pass(till, lost.code()).mentions("advice", "may no longer pay");
        pass(till, new Phone(holder, phone.no(), phone.keys(), raised).code())
                .mentions("advice", "no code of this shop");
        pass(till, phone.code(Instant.now().plusSeconds(900))).mentions("advice", "clock is wrong");
        pass(till, holder.code()).mentions("advice", "nothing was sent");
        pass(till, phone.code()).shows(ACCEPTED);
        pass(till.type("11"), phone.code()).mentions("advice", "too little of its offline allowance");
        pass(till, other.code(Instant.now().plusSeconds(200))).shows(ACCEPTED);
        pass(till.type("5"), other.code()).mentions("advice", "taken all that it may");
        moveClock(till, Duration.ofHours(25));
        pass(till, phone.code()).mentions("advice", "offline too long");
        moveClock(till, Duration.ofHours(-26));
        pass(till, phone.code()).mentions("advice", "clock has gone back");

        uplink.mend();
        assertThat(till.page.locator("#sales .badge")).hasText(new String[] {"Not paid", "Paid"});
        assertThat(holder.net()).isEqualTo(13_000);

        // The till's clock is still an hour behind, and it now knows by how much.
        assertThat(till.the("offline")).isHidden();
        uplink.cut();
        pass(till, phone.code()).shows(ACCEPTED);
    }

    @Test
    void aSaleWhoseAnswerWasLostTakesNoIou() throws IOException {
        Phone phone = Phone.of(holder);
        Till till = till();
        till.page.route("**/v1/payments", route -> {
            route.fetch(new Route.FetchOptions().setUrl(shop.api.base() + "/v1/payments"));
            route.abort();
        });
        String sent = phone.code();
        pass(till.type("7"), sent).shows("Confirming, do not pay again");
        uplink.cut();
        till.page.unrouteAll();

        till.page.reload();
        pass(till.shows("Confirming, do not pay again"), phone.code()).shows("Confirming, do not pay again");
        till.press("aside");
        pass(till.type("7"), phone.code()).mentions("advice", "still open on this till");
        pass(till.press("cancel").type("8"), sent).mentions("advice", "This code has been used");

        uplink.mend();
        assertThat(till.page.locator("#sales .badge")).hasText(new String[] {"Paid"});
        eventually(() -> assertThat(holder.net()).isEqualTo(14_300));
        assertThat(shop.api.all("/v1/ious?limit=9")).isEmpty();
    }

    @Test
    void aKeyThatIsRotatedInTheConsoleReachesThePhoneAndTheTill() throws IOException, ReaderException {
        BROWSER.tolerate("status of 401");
        Page phone = BROWSER.open("en-GB", 375, 760);
        String link = holder.link("phone");
        phone.navigate(link);
        phone.click("#enrol");
        awaitReady(phone);
        Phone stale = Phone.of(holder);
        Page console = BROWSER.open("zh-CN", 1280, 800);
        String[] session = Person.at(shop, Role.MERCHANT).cookie().split("=", 2);
        console.context()
                .addCookies(List.of(new Cookie(session[0], session[1])
                        .setUrl(shop.api.base().toString())));
        console.navigate(shop.api.base() + "/console#/" + shop.id + "/offline?show=key");
        console.getByText("更换密钥").click();
        console.fill("dialog[open] [name=reason]", "泄露");
        console.press("dialog[open] [name=reason]", "Enter");
        assertThat(console.locator(".facts")).not().containsText("从未更换");
        assertThat(console.locator(".secret code"))
                .hasText(shop.api.get("/v1/offline-key").get("issuer_key"));

        // A link that is merely out of date does not cost the phone its device.
        phone.navigate(link.replaceFirst("[0-9a-f]{32}$", "0".repeat(32)));
        assertThat(phone.locator("#why")).hasText("This link does not work");
        phone.navigate(link);
        assertThat(phone.locator("#open")).isVisible();
        awaitReady(phone);
        phone.click("#prefer");
        assertThat(phone.locator("#freshness")).containsText("Offline code");
        Till till = till();
        uplink.cut();

        pass(till.type("5"), stale.code()).mentions("advice", "no code of this shop");
        pass(till, shownCode(phone)).shows(ACCEPTED);
        uplink.mend();
        till.shows("Paid");
    }

    private Till till() {
        var till = new Till(BROWSER, shop, "en-US", uplink.url());
        awaitReady(till.page);
        return till;
    }

    /** Read module by module, as a detector fails on a rare random picture. It must need no error corrected. */
    private static String shownCode(Page phone) throws ReaderException {
        assertThat(phone.locator("#qr")).isVisible();
        String dark = (String) phone.evaluate("""
                async () => {
                  const picture = new Image(61, 61);
                  picture.src = document.getElementById("qr").src;
                  await picture.decode();
                  const canvas = new OffscreenCanvas(61, 61).getContext("2d");
                  canvas.drawImage(picture, 0, 0, 61, 61);
                  return canvas.getImageData(4, 4, 53, 53).data.filter((_, at) => at % 4 === 0).map((red) => red < 128).join("");
                }""");
        DecoderResult read = new Decoder().decode(BitMatrix.parse(dark.replaceAll(".{53}", "$0\n"), "1", "0"));
        assertThat(read.getErrorsCorrected()).isZero();
        return read.getText();
    }

    private static void awaitReady(Page page) {
        assertThat(page.locator("[data-offline-ready]")).isAttached();
    }

    private static void moveClock(Till till, Duration by) {
        till.page.evaluate("by => { const now = Date.now; Date.now = () => now() + by * 1000; }", (int) by.toSeconds());
    }

    /** As a scan long after the last key, in one step: each of a code's 537 keys is otherwise a call to the browser. */
    private static Till pass(Till till, String code) {
        till.page.evaluate("""
                code => {
                  const value = (window.scans = (window.scans ?? 0) + 1) * 1e7;
                  for (const key of [...code, "Enter"]) {
                    const event = new KeyboardEvent("keydown", { key, bubbles: true });
                    document.body.dispatchEvent(Object.defineProperty(event, "timeStamp", { value }));
                  }
                }""", code);
        return till;
    }
}
