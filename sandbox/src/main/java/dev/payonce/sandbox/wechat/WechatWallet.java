package dev.payonce.sandbox.wechat;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Accounts;
import dev.payonce.sandbox.books.Books;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.books.Terms;
import dev.payonce.sandbox.books.Trade;
import dev.payonce.sandbox.keys.Crypto;
import dev.payonce.sandbox.network.Grants;
import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wire.Problem;
import dev.payonce.sandbox.wire.Reply;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.webserver.http.HttpRules;
import io.helidon.webserver.http.HttpService;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ObjectNode;

/** The WeChat app on the payer's phone: it says who the payer is, and checks what a page or app asks it to pay. */
public final class WechatWallet implements HttpService {
    private final WechatDialect dialect;
    private final Accounts accounts;
    private final Books books;
    private final Grants grants = new Grants();

    public WechatWallet(WechatDialect dialect, Accounts accounts, Books books) {
        this.dialect = dialect;
        this.accounts = accounts;
        this.books = books;
    }

    @Override
    public void routing(HttpRules rules) {
        rules.get(
                        "/connect/oauth2/authorize",
                        (request, response) ->
                                authorize(Urls.parameters(request)).send(response))
                .get("/sns/oauth2/access_token", Reply.answering(request -> identify(Urls.parameters(request), false)))
                .get("/sns/jscode2session", Reply.answering(request -> identify(Urls.parameters(request), true)));
    }

    /**
     * The order that these JSAPI or App pay parameters name.
     *
     * @throws Problem unless its merchant signed them
     */
    public Trade open(Map<String, String> given) {
        Map<String, String> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        parameters.putAll(given);
        UnaryOperator<String> field = name -> Optional.ofNullable(parameters.get(name))
                .orElseThrow(() -> Problem.invalid("pay_params lacks " + name));
        boolean app = parameters.containsKey("prepayid");
        String prepay = field.apply(app ? "prepayid" : "package");
        Trade trade =
                books.byToken(prepay).orElseThrow(() -> Problem.unknown("no order has the prepay id in pay_params"));
        Account account = accounts.byPayee(trade.order().payee()).orElseThrow();
        String prepayId = "wx" + trade.standing().token();
        Map<String, String> expected = app
                ? Map.of(
                        "appid",
                        account.appId(),
                        "partnerid",
                        account.payee(),
                        "prepayid",
                        prepayId,
                        "package",
                        "Sign=WXPay")
                : Map.of("appId", account.appId(), "package", "prepay_id=" + prepayId, "signType", "RSA");
        expected.forEach((name, value) -> {
            if (!value.equals(field.apply(name))) {
                throw Problem.invalid("pay_params." + name + " must be " + value);
            }
        });
        if (trade.order().terms().kind() != (app ? Terms.Kind.APP : Terms.Kind.IN_WALLET)) {
            throw Problem.invalid("pay_params are for another kind of order");
        }
        String signature = field.apply(app ? "sign" : "paySign");
        if (!dialect.merchantSigned(
                signature, account.appId(), field.apply("timeStamp"), field.apply("nonceStr"), prepay)) {
            throw Problem.invalid("the signature in pay_params is wrong");
        }
        return trade;
    }

    private Reply authorize(Map<String, String> query) {
        Account account = accounts.byAppId(Provider.WECHAT, query.getOrDefault("appid", ""))
                .orElseThrow(() -> Problem.invalid("no account has this appid"));
        if (!"code".equals(query.get("response_type"))
                || !query.getOrDefault("scope", "").matches("snsapi_(base|userinfo)")) {
            throw Problem.invalid("response_type must be code, and scope snsapi_base or snsapi_userinfo");
        }
        var answer = new TreeMap<>(Map.of("code", grants.issue(account), "state", query.getOrDefault("state", "")));
        return Reply.redirect(Urls.with(query.getOrDefault("redirect_uri", ""), answer));
    }

    private ObjectNode identify(Map<String, String> query, boolean miniProgram) {
        Account account = accounts.byAppId(Provider.WECHAT, query.getOrDefault("appid", ""))
                .orElse(null);
        if (account == null) {
            return error(40013, "invalid appid");
        } else if (!WechatDialect.appSecret(account).equals(query.get("secret"))) {
            return error(40125, "invalid appsecret");
        } else if (!"authorization_code".equals(query.get("grant_type"))) {
            return error(40002, "invalid grant_type");
        }
        String code = query.getOrDefault(miniProgram ? "js_code" : "code", "");
        if (miniProgram && !code.isEmpty()) {
            // A mini-program gets its code inside the wallet, with no call that the sandbox could see.
            grants.admit(account, code);
        }
        if (!grants.redeem(account, code)) {
            return error(40029, "invalid code");
        }
        ObjectNode payer = Json.object().put("openid", "o" + Crypto.digits(code, 27));
        return miniProgram
                ? payer.put("session_key", Crypto.nonce(24))
                : payer.put("access_token", Crypto.nonce(64))
                        .put("expires_in", 7200)
                        .put("refresh_token", Crypto.nonce(64))
                        .put("scope", "snsapi_base");
    }

    private static ObjectNode error(int code, String message) {
        return Json.object().put("errcode", code).put("errmsg", message);
    }
}
