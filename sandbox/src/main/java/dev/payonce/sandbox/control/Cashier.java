package dev.payonce.sandbox.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Accounts;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.books.Terms;
import dev.payonce.sandbox.books.Trade;
import dev.payonce.sandbox.network.Dialect;
import dev.payonce.sandbox.network.Message;
import dev.payonce.sandbox.network.Network;
import dev.payonce.sandbox.script.Cue;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.script.Payer;
import dev.payonce.sandbox.wire.Problem;
import dev.payonce.sandbox.wire.Reply;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.http.HtmlEncoder;
import io.helidon.webserver.http.HttpRules;
import io.helidon.webserver.http.HttpService;
import io.helidon.webserver.http.ServerRequest;
import java.math.BigDecimal;
import java.util.Map;

/** The page on which a browser pays a web order, and from which it returns to the merchant. */
public final class Cashier implements HttpService {
    private static final String BUTTONS = """
            <form method="post">
              <button id="pay" name="choice" value="pay">支付 Pay</button>
              <button id="pay-with-error" name="choice" value="pay-with-error">支付后报错 Pay, then show an error</button>
              <button id="cancel" name="choice" value="cancel">取消 Cancel</button>
            </form>
            """;

    private final Map<Provider, Dialect> dialects;
    private final Accounts accounts;
    private final Network network;

    public Cashier(Map<Provider, Dialect> dialects, Accounts accounts, Network network) {
        this.dialects = dialects;
        this.accounts = accounts;
        this.network = network;
    }

    @Override
    public void routing(HttpRules rules) {
        rules.get(
                        Urls.CASHIER_PATH,
                        (request, response) -> page(trade(request), BUTTONS).send(response))
                .post(Urls.CASHIER_PATH, (request, response) -> choose(request).send(response));
    }

    private Reply choose(ServerRequest request) {
        Trade trade = trade(request);
        Map<String, String> query = Urls.parameters(request);
        String returnUrl = query.getOrDefault("redirect_url", "");
        String choice =
                Urls.decode(new String(Urls.body(request), UTF_8), UTF_8).getOrDefault("choice", "");
        return switch (choice) {
            case "cancel" -> leave(trade, query.getOrDefault("quit_url", returnUrl), "已取消 Cancelled");
            case "pay", "pay-with-error" -> {
                boolean smooth = choice.equals("pay");
                if (!network.pay(trade, Payer.PROMPT, smooth ? Cue.NONE : new Cue(Fault.LOST, 0), false)) {
                    yield error(trade, returnUrl, "订单已支付或已关闭 This order is already paid or closed");
                }
                yield smooth
                        ? leave(trade, wayBack(trade.standing(), returnUrl), "支付成功 Paid")
                        : error(trade, returnUrl, "系统繁忙，请稍后再试 Something went wrong. Please try again");
            }
            default -> throw Problem.invalid("choice must be pay, pay-with-error or cancel");
        };
    }

    private String wayBack(Standing trade, String returnUrl) {
        Account account = accounts.byPayee(trade.order().payee()).orElseThrow();
        return requireNonNull(dialects.get(account.provider())).wayBack(account, trade, returnUrl);
    }

    private Trade trade(ServerRequest request) {
        return network.books()
                .byToken(Urls.parameters(request).getOrDefault("order", ""))
                .orElseThrow(() -> Problem.unknown("no such order"));
    }

    private static Reply leave(Trade trade, String url, String otherwise) {
        return Urls.isWeb(url)
                ? Reply.redirect(url)
                : page(trade, "<p id=\"result\" role=\"status\">" + otherwise + "</p>");
    }

    private static Reply error(Trade trade, String returnUrl, String message) {
        String back = Urls.isWeb(returnUrl)
                ? "<a id=\"back\" href=\"" + HtmlEncoder.encode(returnUrl) + "\">返回商户 Back to the shop</a>"
                : "";
        return page(trade, "<p id=\"error\" role=\"alert\">" + message + "</p>" + back);
    }

    private static Reply page(Trade trade, String html) {
        Terms terms = trade.order().terms();
        String page =
                """
            <!doctype html>
            <html lang="zh-CN">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <link rel="icon" href="data:,">
            <title>模拟收银台 Pretend cashier</title>
            <style>
              body { font: 1rem/1.5 system-ui, sans-serif; max-width: 24rem; margin: 2rem auto; padding: 0 1rem; text-align: center }
              button, a { display: block; width: 100%%; margin: .75rem 0; padding: .75rem 0; font: inherit }
              #amount { font-size: 2.5rem; margin: 0 }
            </style>
            <h1>模拟收银台 <span lang="en">Pretend cashier</span></h1>
            <p>不涉及真实资金 <span lang="en">No real money moves</span></p>
            <p id="subject">%s</p>
            <p id="amount">¥%s</p>
            %s
            </html>
            """.formatted(HtmlEncoder.encode(terms.subject()), BigDecimal.valueOf(terms.amountFen(), 2), html);
        return new Reply(200, Message.of("text/html; charset=utf-8", page.getBytes(UTF_8)));
    }
}
