package dev.payonce.gateway.acquiring.checkout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser.NewContextOptions;
import com.microsoft.playwright.Page;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.support.Browser;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Stage;
import java.net.URI;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a payer opens a page. */
enum Device {
    DESKTOP("Mozilla/5.0 (X11; Linux x86_64) Chrome/140.0 Safari/537.36"),
    PHONE("Mozilla/5.0 (Linux; Android 15) Chrome/140.0 Mobile Safari/537.36"),
    IN_WECHAT(PHONE.agent + " MicroMessenger/8.0.50"),
    IN_ALIPAY(PHONE.agent + " AlipayClient/10.6.0"),
    IN_UNIONPAY(PHONE.agent + " UnionPay/1.0 CloudPay");

    /** Both wallets' bridges. As in the real ones, they appear only after the page has loaded. */
    private static final String BRIDGES = """
            addEventListener("load", () => {
              window.WeixinJSBridge = {
                invoke: (call, parameters, done) => call === "getBrandWCPayRequest" &&
                  wallet(JSON.stringify({pay_params: parameters}))
                    .then((result) => done({err_msg: "get_brand_wcpay_request:" + result})),
              };
              window.AlipayJSBridge = {
                call: (call, parameters, done) => call === "tradePay" &&
                  wallet(JSON.stringify({trade_no: parameters.tradeNO}))
                    .then((result) => done({resultCode: {ok: "9000", cancel: "6001", fail: "4000"}[result]})),
              };
              document.dispatchEvent(new Event("WeixinJSBridgeReady"));
              document.dispatchEvent(new Event("AlipayJSBridgeReady"));
            });""";

    private final String agent;

    Device(String agent) {
        this.agent = agent;
    }

    static Device inside(Provider wallet) {
        return valueOf("IN_" + wallet.name().toUpperCase(Locale.ROOT));
    }

    /** A new visitor at this address, whose wallet pays whatever it is handed. */
    Page open(Browser browser, String url) {
        return open(browser, "en-GB", url, Device::pay);
    }

    /** {@code wallet} takes what the bridge was given, as a scan for the sandbox, and answers ok, cancel or fail. */
    Page open(Browser browser, String locale, String url, UnaryOperator<String> wallet) {
        Page page = browser.open(new NewContextOptions()
                .setUserAgent(agent)
                .setLocale(locale)
                .setViewportSize(this == DESKTOP ? 1280 : 375, this == DESKTOP ? 800 : 667));
        if (this == IN_WECHAT || this == IN_ALIPAY) {
            page.context().exposeFunction("wallet", arguments -> wallet.apply((String) arguments[0]));
            page.context().addInitScript(BRIDGES);
        }
        page.navigate(url);
        return page;
    }

    static String pay(String scan) {
        Stage.SANDBOX.post("/sandbox/scans", scan).expect(200);
        return "ok";
    }

    /** A request with no script and no cookies, whose redirect is not followed. */
    Answer get(String url) {
        return send("GET", url, "");
    }

    Answer post(String url, String form) {
        return send("POST", url, form);
    }

    /** The token of the forms on the checkout as it stands. */
    String token(String checkoutUrl) {
        Matcher token = Pattern.compile("name=\"token\" value=\"(\\w+)\"")
                .matcher(get(checkoutUrl).expect(200).text());
        assertThat(token.find()).isTrue();
        return token.group(1);
    }

    /** Where a redirect leads. */
    static String next(Answer redirect) {
        return Stage.FIRST
                .url()
                .resolve(redirect.expect(303).headers().firstValue("Location").orElseThrow())
                .toString();
    }

    private Answer send(String method, String url, String form) {
        return new Http(URI.create(url), null)
                .send(method, "", form.getBytes(UTF_8), "User-Agent", agent, "Accept-Language", "en");
    }
}
