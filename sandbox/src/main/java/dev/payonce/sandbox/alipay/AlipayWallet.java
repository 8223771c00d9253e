package dev.payonce.sandbox.alipay;

import dev.payonce.sandbox.bills.Printing;
import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Accounts;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.books.Terms;
import dev.payonce.sandbox.books.Trade;
import dev.payonce.sandbox.keys.Crypto;
import dev.payonce.sandbox.network.Grants;
import dev.payonce.sandbox.network.Network;
import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wire.Problem;
import dev.payonce.sandbox.wire.Rejection;
import dev.payonce.sandbox.wire.Reply;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.webserver.http.HttpRules;
import io.helidon.webserver.http.HttpService;
import io.helidon.webserver.http.ServerRequest;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/** The Alipay app or the payer's browser: it says who the payer is, and brings orders that the merchant only signed. */
public final class AlipayWallet implements HttpService {
    private static final Map<String, Terms.Kind> KINDS = Map.of(
            "alipay.trade.wap.pay", Terms.Kind.MOBILE_WEB,
            "alipay.trade.page.pay", Terms.Kind.DESKTOP_WEB,
            "alipay.trade.app.pay", Terms.Kind.APP);

    private final AlipayDialect dialect;
    private final Accounts accounts;
    private final Network network;
    private final Grants grants = new Grants();

    public AlipayWallet(AlipayDialect dialect, Accounts accounts, Network network) {
        this.dialect = dialect;
        this.accounts = accounts;
        this.network = network;
    }

    @Override
    public void routing(HttpRules rules) {
        rules.get(
                "/oauth2/publicAppAuthorize.htm",
                (request, response) -> authorize(Urls.parameters(request)).send(response));
    }

    /**
     * The order that a signed order string, or a signed {@code gateway.do} URL, describes.
     *
     * @throws Problem with Alipay's reason for refusing it
     */
    public Trade open(String orderString) {
        try {
            return open(dialect.authenticate(orderString.substring(orderString.indexOf('?') + 1), ""));
        } catch (Rejection rejection) {
            throw problem(rejection);
        }
    }

    static boolean opensInBrowser(AlipayRequest request) {
        return KINDS.getOrDefault(request.method(), Terms.Kind.APP) != Terms.Kind.APP;
    }

    Reply sendToCashier(ServerRequest http, AlipayRequest request) {
        Map<String, String> waysBack = new TreeMap<>();
        waysBack.put("redirect_url", request.parameters().getOrDefault("return_url", ""));
        request.optional("quit_url").ifPresent(url -> waysBack.put("quit_url", url));
        try {
            return Reply.redirect(Urls.with(Urls.cashier(http, open(request).standing()), waysBack));
        } catch (Rejection rejection) {
            throw problem(rejection);
        }
    }

    /** The one answer that has no {@code code} when it succeeds. */
    ObjectNode identify(AlipayRequest request) {
        String code = request.parameters().getOrDefault("code", "");
        if (!"authorization_code".equals(request.parameters().get("grant_type"))) {
            throw AlipayError.of("40002", "Invalid Arguments", "isv.grant-type-invalid", "grant_type参数不正确");
        }
        if (!grants.redeem(request.account(), code)) {
            throw AlipayError.of("40002", "Invalid Arguments", "isv.code-invalid", "授权码code无效");
        }
        return Json.object()
                .put("user_id", "2088" + Crypto.digits(code, 12))
                .put("open_id", "0" + Crypto.digits(code, 46))
                .put("access_token", Crypto.nonce(40))
                .put("expires_in", 1_296_000)
                .put("refresh_token", Crypto.nonce(40))
                .put("re_expires_in", 2_592_000)
                .put("auth_start", Printing.time(network.clock().millis()));
    }

    /** An order met again on the same terms is the same trade, payable or not. */
    private Trade open(AlipayRequest request) {
        Terms.Kind kind = KINDS.get(request.method());
        if (kind == null) {
            throw AlipayError.invalid("method", "a payer cannot present " + request.method());
        }
        if (kind == Terms.Kind.DESKTOP_WEB && !request.required("product_code").equals("FAST_INSTANT_TRADE_PAY")) {
            throw AlipayError.parameter("product_code must be FAST_INSTANT_TRADE_PAY");
        }
        return request.opening(network, kind).trade();
    }

    private Reply authorize(Map<String, String> query) {
        Account account = accounts.byAppId(Provider.ALIPAY, query.getOrDefault("app_id", ""))
                .orElseThrow(() -> Problem.invalid("no account has this app_id"));
        String scope = query.getOrDefault("scope", "");
        if (!scope.matches("auth_(base|user)")) {
            throw Problem.invalid("scope must be auth_base or auth_user");
        }
        var answer =
                new TreeMap<>(Map.of("app_id", account.appId(), "scope", scope, "auth_code", grants.issue(account)));
        Optional.ofNullable(query.get("state")).ifPresent(state -> answer.put("state", state));
        return Reply.redirect(Urls.with(query.getOrDefault("redirect_uri", ""), answer));
    }

    private static Problem problem(Rejection rejection) {
        ObjectNode error = rejection.answer();
        return Problem.invalid(
                error.path("sub_code").asString() + ": " + error.path("sub_msg").asString());
    }
}
