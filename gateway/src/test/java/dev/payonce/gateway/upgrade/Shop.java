package dev.payonce.gateway.upgrade;

import static dev.payonce.gateway.upgrade.Caller.eventually;
import static dev.payonce.gateway.upgrade.Caller.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A merchant with a key that has every scope of 0.1.0, and with accounts at the sandbox. */
final class Shop {
    /** Quick to ask again, and slow to give up: a payment that is kept open must outlast the upgrade. */
    private static final String TUNING = """
            {'first_look_ms':1500,'poll_ms':300,'reverse_after_ms':1200000,'give_up_after_ms':1300000,'fee_rate_bp':60}""";

    final Site site;
    final String name;
    final String id;
    final String adminPath;
    final Caller api;

    private final Map<String, String> payees = new HashMap<>();

    Shop(Site site, String name) {
        this.site = site;
        this.name = name;
        id = text(site.admin().post("/v1/admin/merchants", "{'name':'%s'}", name), "id");
        adminPath = "/v1/admin/merchants/" + id;
        api = site.visitor().withKey(site.admin().post("/v1/admin/keys", """
                {'key_no':'%s','merchant':%s,'scopes':['pay','refund','payout','read','manage','reconcile']}""", name, id));
    }

    Shop at(String... providers) {
        for (String provider : providers) {
            JsonNode account = site.sandbox().put("/sandbox/accounts/" + provider + "/" + name, "{}");
            payees.put(provider, text(account, "payee"));
            site.admin()
                    .post(
                            adminPath + "/channels",
                            "{'provider':'%s','name':'main','url':%s,'credentials':%s,'tuning':" + TUNING + "}",
                            provider,
                            account.get("url"),
                            account.get("credentials"));
            site.keep(site.admin(), adminPath + "/channels", adminPath + "/channels/" + provider + "/main");
        }
        site.keep(site.admin(), adminPath, adminPath + "/settlement-terms");
        site.keepLists(api);
        return this;
    }

    JsonNode create(String path, String body, Object... values) {
        return site.create(api, path, body, values);
    }

    void keep(String... paths) {
        site.keep(api, paths);
    }

    /** A sale in yuan, with more fields. */
    JsonNode sell(String orderNo, long amount, String more, Object... values) {
        keep("/v1/payments/" + orderNo + "/log", "/v1/payments/" + orderNo + "/entries");
        String sale = "{'order_no':'" + orderNo + "','amount':" + amount + ",'currency':'CNY','subject':'奶茶',";
        return create("/v1/payments", sale + more + "}", values);
    }

    JsonNode paid(String orderNo, long amount, String provider) {
        sell(orderNo, amount, "'pay_code':'%s'", payCode(provider, "pay"));
        return awaitPayment(orderNo, "paid");
    }

    JsonNode awaitPayment(String orderNo, String status) {
        return api.awaitStatus("/v1/payments/" + orderNo, status);
    }

    /** The payment, once the provider has given what the payer needs. */
    JsonNode ordered(String orderNo, String field) {
        eventually(() -> assertThat(api.get("/v1/payments/" + orderNo).hasNonNull(field))
                .as(field)
                .isTrue());
        return api.get("/v1/payments/" + orderNo);
    }

    /** The payer pays the order that the provider has for this payment. */
    void scan(JsonNode payment) {
        site.sandbox().post("/sandbox/scans", "{'number':%s}", payment.at("/attempts/0/number"));
    }

    void refund(String refundNo, String orderNo, long amount) {
        create(
                "/v1/refunds",
                "{'refund_no':'%s','order_no':'%s','amount':%d,'reason':'太甜'}",
                refundNo,
                orderNo,
                amount);
    }

    void refunded(String refundNo, String orderNo, long amount) {
        refund(refundNo, orderNo, amount);
        api.awaitStatus("/v1/refunds/" + refundNo, "succeeded");
    }

    JsonNode payOut(String payoutNo, String provider, String recipient) {
        keep("/v1/payouts/" + payoutNo + "/log", "/v1/payouts/" + payoutNo + "/entries");
        return create("/v1/payouts", """
                {'payout_no':'%s','amount':500,'currency':'CNY','provider':'%s',
                 'recipient':{'account':'%s','name':'测试'},'remark':'工资'}""", payoutNo, provider, recipient);
    }

    String payCode(String provider, String behaviour) {
        return text(
                site.sandbox().post("/sandbox/pay-codes", "{'provider':'%s','behaviour':'%s'}", provider, behaviour),
                "pay_code");
    }

    void fault(String provider, String operation, String fault, int times) {
        site.sandbox()
                .post(
                        "/sandbox/faults",
                        "{'payee':'%s','operation':'%s','fault':'%s','times':%d}",
                        payees.get(provider),
                        operation,
                        fault,
                        times);
    }

    void clearFaults(String provider) {
        site.sandbox()
                .send("DELETE", "/sandbox/faults?payee=" + payees.get(provider), new byte[0])
                .ok();
    }

    /** Has the provider close its day, with these differences in the bill. Returns the day. */
    String endDay(String provider, String plant, Object... values) {
        String body = "{'payee':'" + payees.get(provider) + "','plant':[" + plant + "]}";
        return text(site.sandbox().post("/sandbox/day-ends", body, values), "date");
    }

    /** What the providers hold for this shop, by their own books. */
    List<JsonNode> balances() {
        return payees.values().stream()
                .map(payee -> site.sandbox().get("/sandbox/balances?payee=" + payee))
                .toList();
    }
}
