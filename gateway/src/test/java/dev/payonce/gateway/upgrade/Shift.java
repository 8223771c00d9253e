package dev.payonce.gateway.upgrade;

import static dev.payonce.gateway.upgrade.Caller.eventually;
import static dev.payonce.gateway.upgrade.Caller.json;
import static dev.payonce.gateway.upgrade.Caller.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What staff do: approvals, users, changes of rules, alerts, a verdict and the handover. */
final class Shift {
    private static final byte[] LARGE_REFUND = json("{'refund_no':'large','order_no':'banquet','amount':150000}");

    private final Shop shop;
    private final Site site;
    private final Caller admin;
    private final String channel;
    private final String quoteSeconds;
    private final String destination;
    private final String waitingApproval;
    private final String channelChange;
    private final String alertSecret;

    /** The shop's day has ended, and has left an alert and a payout that is stuck. */
    Shift(Shop shop, Person asker, Person approver) {
        this.shop = shop;
        site = shop.site;
        admin = site.admin();
        channel = shop.adminPath + "/channels/wechat/main";
        quoteSeconds = shop.adminPath + "/switches/quote_seconds";
        destination = "/v1/admin/alert-destinations/" + shop.name;

        shop.paid("banquet", 400000, "wechat");
        String rejected = ask(asker, json("{'refund_no':'too-large','order_no':'banquet','amount':400000}"));
        approver.at(shop).post("/v1/approvals/" + rejected + "/rejection", "{'reason':'They ate it'}");
        waitingApproval = ask(asker, LARGE_REFUND);
        addUser();
        channelChange = changeRules();
        alertSecret = handleAlerts();
        giveVerdict();
        handOver();
    }

    /** It is refused for as long as the payout may still be on its way. */
    private void giveVerdict() {
        JsonNode number = shop.api.get("/v1/payouts/stuck").get("number");
        byte[] verdict = json("{'number':%s,'amount':500,'outcome':'failed','reason':'The bank says so'}", number);
        eventually(() -> admin.send("POST", "/v1/admin/verdicts", verdict).ok());
        shop.api.awaitStatus("/v1/payouts/stuck", "failed");
    }

    private String ask(Person asker, byte[] refund) {
        String id = text(asker.at(shop).send("POST", "/v1/refunds", refund).refused(403), "approval");
        shop.keep("/v1/approvals/" + id, "/v1/approvals?show=all");
        return id;
    }

    private void addUser() {
        String user = "/v1/admin/users/" + shop.name;
        admin.post("/v1/admin/users", "{'name':'%s','role':'merchant','merchant':%s}", shop.name, shop.id);
        admin.post(user + "/reset", "{'reason':'A lost phone'}");
        admin.patch(user, "{'enabled':false}");
        site.keep(admin, user);
    }

    private String changeRules() {
        admin.put("/v1/admin/switches/large_amount", "{'value':50000,'reason':'A peak','alert':'PAGER-7'}");
        admin.delete("/v1/admin/switches/large_amount");
        admin.put(quoteSeconds, "{'value':900,'reason':'A trial'}");
        admin.delete(quoteSeconds);
        admin.put(quoteSeconds, "{'value':3600,'reason':'Reviews take time'}");
        admin.put(quoteSeconds, "{'value':7200,'reason':'A holiday','revert_at':'%s'}", in(Duration.ofDays(1)));
        admin.patch(channel, "{'priority':3}");
        site.revert(site.lastChange(shop, "channel/wechat/main"));
        admin.patch(channel, "{'priority':2,'credentials':{'app_secret':'another'}}");
        admin.post(channel + "/check", "");
        String change = site.lastChange(shop, "channel/wechat/main");
        site.keep(admin, quoteSeconds, "/v1/admin/switches/large_amount", "/v1/admin/changes/" + change);
        return change;
    }

    private String handleAlerts() {
        List<JsonNode> alerts = admin.list("/v1/admin/alerts?kind=payout_failed&merchant=" + shop.id);
        String alert = "/v1/admin/alerts/" + text(alerts.getFirst(), "id");
        admin.post(alert + "/acknowledge", "{'note':'Looking'}");
        admin.post(alert + "/resolve", "{'note':'A wrong account'}");
        String added = "{'name':'%s','format':'%s','url':'%s','kinds':['return_failed']}";
        admin.post(
                "/v1/admin/alert-destinations",
                added,
                shop.name + "-bot",
                "wecom",
                site.inbox().url("bot"));
        admin.delete(destination + "-bot");
        JsonNode standard = admin.post(
                "/v1/admin/alert-destinations",
                added,
                shop.name,
                "standard",
                site.inbox().url("old"));
        admin.post(destination + "/test", "");
        site.inbox().await("old", "alert.test", "");
        eventually(() ->
                assertThat(admin.get(destination).hasNonNull("last_sent_at")).isTrue());
        admin.patch(destination, "{'url':'%s'}", site.inbox().url(shop.name + "-alerts"));
        site.keep(admin, alert, destination);
        return text(standard, "secret");
    }

    private void handOver() {
        Caller next = site.visitor()
                .withKey(admin.post("/v1/admin/keys", "{'key_no':'%s-night','scopes':['admin']}", shop.name));
        JsonNode handover = site.create(admin, "/v1/admin/handovers", "{'handover_no':'%s','note':'平安无事'}", shop.name);
        next.post("/v1/admin/handovers/" + shop.name + "/sign", "{'digest':%s}", handover.get("digest"));
    }

    private static Instant in(Duration time) {
        return Instant.now().plus(time).truncatedTo(ChronoUnit.SECONDS);
    }

    /** Ends what was left waiting, from the sessions that were open. */
    void finish(Person approver) {
        approver.at(shop)
                .with("PayOnce-Approval", waitingApproval)
                .send("POST", "/v1/refunds", LARGE_REFUND)
                .ok();
        shop.api.awaitStatus("/v1/refunds/large", "succeeded");

        admin.post(destination + "/test", "");
        assertThat(site.inbox().await(shop.name + "-alerts", "alert.test", "").isSignedWith(alertSecret))
                .isTrue();

        site.revert(channelChange);
        assertThat(admin.get(channel).get("priority").asInt()).isZero();
        shop.api.post("/v1/payer-ids", "{'provider':'wechat','flow':'mini_program','code':'%s-again'}", shop.name);

        // A second temporary value goes back to what there was before the first.
        admin.put(quoteSeconds, "{'value':600,'reason':'Shorter','revert_at':'%s'}", in(Duration.ofSeconds(5)));
        eventually(
                () -> assertThat(admin.get(quoteSeconds).get("value").asInt()).isEqualTo(3600));
    }
}
