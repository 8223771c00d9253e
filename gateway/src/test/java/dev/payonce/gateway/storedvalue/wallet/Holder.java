package dev.payonce.gateway.storedvalue.wallet;

import static dev.payonce.gateway.support.Http.fields;

import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import java.util.Map;

/** Someone with a stored-value account at a shop. */
public record Holder(Shop shop, String accountNo) {
    /** Opens a CNY account with this balance, and with the given fields added or replaced. */
    public static Holder of(Shop shop, String accountNo, long balance, Object... more) {
        Map<String, Object> account = fields("account_no", accountNo, "currency", "CNY");
        account.putAll(fields(more));
        shop.api.post("/v1/accounts", account).expect(201);
        var holder = new Holder(shop, accountNo);
        if (balance > 0) {
            holder.topUp(balance);
        }
        return holder;
    }

    public void topUp(long amount) {
        shop.api
                .post("/v1/top-ups", fields("top_up_no", Tokens.random(10), "account_no", accountNo, "amount", amount))
                .expect(201);
    }

    public String path(String resource) {
        return "/v1/accounts/" + accountNo + resource;
    }

    public String code() {
        return shop.api.post(path("/pay-codes"), "").expect(201).get("pay_code");
    }

    /** Shows a fresh code for a milk tea, with the given fields added or replaced. */
    public Answer pay(String orderNo, Object... more) {
        Map<String, Object> sale = Shop.sale(orderNo, more);
        sale.put("pay_code", code());
        return shop.api.post("/v1/payments", sale);
    }

    /** The address of the holder's page. */
    public String link(String linkNo) {
        return shop.api
                .post(path("/links"), fields("link_no", linkNo))
                .expect(201)
                .get("url");
    }

    /** The calls that the page makes. */
    public Http phone(String linkNo) {
        return new Http(shop.api.base(), link(linkNo).split("#card=", -1)[1]);
    }

    /** The balance, less the credit in use. */
    public long net() {
        Answer account = shop.api.get(path("")).expect(200);
        return Long.parseLong(account.get("balance")) - Long.parseLong(account.get("credit_used"));
    }
}
