package dev.payonce.gateway.operations.staff;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.storedvalue.wallet.Holder;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.BankClient;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Audited
class ApprovalsTest {
    private static final int LARGE = 100_001;

    @AutoClose
    private final Shop shop = new Shop(WECHAT);

    private final Person asker = Person.at(shop, Role.MERCHANT);
    private final Person approver = Person.at(shop, Role.FINANCE);

    @Test
    void aLargeRefundWaitsAndIsCarriedOutOnceHoweverOftenItIsAskedOrApproved() {
        shop.paid("sofa", WECHAT, "amount", 500_000);
        List<String> ids =
                Shop.atOnce(4, _ -> refund(asker, "r", LARGE).expect(403).get("approval"));
        assertThat(Set.copyOf(ids)).hasSize(1);
        String id = ids.getFirst();
        String body = approver.get("/v1/approvals/" + id).get("body");
        shop.api.get("/v1/refunds/r").expect(404);

        approve(asker, id, body).expect(403);
        approve(Person.at(shop, Role.READ_ONLY), id, body).expect(403);
        approve(approver, id, body.replace("100001", "400000")).expect(422);
        List<Integer> statuses = Shop.atOnce(
                4,
                i -> approve(approver.through(i % 2 == 0 ? Stage.FIRST : Stage.SECOND), id, body)
                        .status());

        assertThat(statuses).containsOnlyOnce(201).isSubsetOf(200, 201, 409);
        shop.awaitRefund("r", "succeeded");
        assertThat(awaitStatus(id, "done").get("decided_by")).isEqualTo("user " + approver.name());
        assertThat(approver.get("/v1/approvals/" + id).get("number")).isEqualTo("r");
        refund(asker, "r", LARGE).expect(200);
        approve(approver, id, body).expect(409);
        assertThat(shop.kept()).isEqualTo(500_000 - LARGE);
        Damage.isFound(
                Stage.jdbcUrl(),
                "approved their own",
                "UPDATE approval SET decided_by = requested_by WHERE id = '" + id + "'");
    }

    @Test
    void aRejectedOrExpiredRequestCannotBeApprovedAndARefusedOneSaysWhy() {
        shop.paid("sofa", WECHAT, "amount", 500_000);
        String rejected = refund(asker, "rejected", LARGE).get("approval");
        String expired = refund(asker, "expired", LARGE + 1).get("approval");
        String refused = refund(asker, "refused", 600_000).get("approval");
        assertThat(approver.get("/v1/approvals?show=open").list("data")).hasSize(3);

        shop.api
                .post("/v1/approvals/" + rejected + "/rejection", fields("reason", "no"))
                .expect(403);
        approver.post("/v1/approvals/" + rejected + "/rejection", fields("reason", "no"))
                .expect(200);
        shop.areas.infra.database.with(
                handle -> handle.execute("UPDATE approval SET expires_at = requested_at WHERE id = ?", expired));

        approve(approver, rejected, body("rejected", LARGE)).expect(409);
        approve(approver, expired, body("expired", LARGE + 1)).expect(409);
        String why = approve(approver, refused, body("refused", 600_000)).get("detail");
        assertThat(awaitStatus(refused, "refused").get("note")).isEqualTo(why);
        assertThat(approver.get("/v1/approvals?show=open").list("data")).isEmpty();
        assertThat(shop.api.all("/v1/refunds?limit=9")).isEmpty();
    }

    @Test
    void smallMovementsGoAtOnceAndOnRecordUntilTheyAddUpToTheDailyTotal() {
        shop.areas.core.switches.set(Shop.AUTHOR, Staff.APPROVAL_THRESHOLD, shop.id, 400_000L);
        shop.paid("sofa", WECHAT, "amount", 2_000_000);

        List<Integer> statuses =
                Shop.atOnce(4, i -> refund(asker, "part-" + i, 400_000 - i).status());

        assertThat(statuses).containsExactlyInAnyOrder(201, 201, 403, 403);
        assertThat(shop.api.all("/v1/approvals?limit=3"))
                .hasSize(4)
                .allMatch(each -> each.get("requested_by").asString().equals("user " + asker.name()))
                .allMatch(each -> each.get("number").asString().startsWith("part-"));
        shop.refund("by-key", "sofa", 900_000).expect(201);
    }

    @Test
    void aPayoutWaitsTooAndItsRecipientIsShownOnlyToWhoeverCouldApprove() {
        var payout =
                fields("payout_no", "p", "amount", LARGE, "currency", "CNY", "provider", "wechat", "remark", "rent");
        payout.put("recipient", fields("account", "o-the-landlord"));

        String path = "/v1/approvals/"
                + approver.post("/v1/payouts", payout).expect(403).get("approval");

        shop.api.get("/v1/payouts/p").expect(404);
        assertThat(Person.at(shop, Role.ADMIN).get(path).get("body")).contains("o-the-landlord");
        assertThat(List.of(asker.get(path), shop.api.get(path)))
                .noneMatch(seen -> seen.expect(200).text().contains("landlord"));
        asker.post(path + "/rejection", fields("reason", "no")).expect(403);
    }

    @Test
    void nobodyAloneGetsTheMeansToSpendALargeAccount() {
        Holder holder = Holder.of(shop, "card", LARGE - 1, "credit_limit", 1);
        String links = holder.path("/links");
        var link = fields("link_no", "phone");

        asker.post(holder.path("/pay-codes"), fields()).expect(403);
        var device = fields("device_no", "000000000001", "account_no", "card", "public_key", "any");
        asker.post("/v1/offline-devices", device).expect(403);
        String id = asker.post(links, link).expect(403).get("approval");
        shop.api.get(links + "/phone").expect(404);
        approver.send("POST", links, link, "PayOnce-Approval", id).expect(201);
        awaitStatus(id, "done");

        assertThat(asker.post(links, link).expect(200).get("url")).contains("#card=");
        Person.at(shop, Role.MERCHANT).post(links, link).expect(403);
        asker.post(Holder.of(shop, "small", 500).path("/links"), link).expect(201);
    }

    @Test
    void aBatchOfVouchersIsWeighedByAllThatItCanBeUsedFor() {
        var batch = fields("batch_no", "b", "count", 60, "amount", 1000, "currency", "CNY", "max_uses", 2);

        String id = asker.post("/v1/voucher-batches", batch).expect(403).get("approval");

        assertThat(asker.get("/v1/approvals/" + id).get("amount")).isEqualTo("120000");
    }

    @Test
    void moneyThatARequestDoesNotStateIsWeighedInItsOwnCurrency() {
        shop.api
                .post("/v1/accounts", fields("account_no", "card", "currency", "JPY"))
                .expect(201);
        shop.api
                .post("/v1/top-ups", fields("top_up_no", "in", "account_no", "card", "amount", LARGE))
                .expect(201);
        shop.api
                .post("/v1/holds", fields("hold_no", "room", "account_no", "card", "amount", LARGE))
                .expect(201);

        asker.post("/v1/holds/room/capture", "").expect(403);
        asker.post("/v1/accounts/card/close", fields("hand_back", LARGE)).expect(403);

        assertThat(approver.get("/v1/approvals").list("data"))
                .map(each -> each.get("amount") + " " + each.get("currency").asString())
                .containsExactly("100001 JPY", "100001 JPY");
        assertThat(asker.get("/v1/search?number=in").get("/data/0/number")).isEqualTo("card");
    }

    @Test
    void anAdminRouteIsWeighedForTheMerchantThatItNamesAndNotTheOneOnShow() {
        String number = shop.paid("sofa", WECHAT).get("/attempts/0/number");
        try (var lax = new Shop(WECHAT)) {
            shop.areas.core.switches.set(Shop.AUTHOR, Staff.APPROVAL_THRESHOLD, lax.id, 400_000L);
            Person elsewhere = Person.at(lax, Role.ADMIN);

            elsewhere
                    .post(
                            "/v1/admin/verdicts",
                            fields("number", number, "amount", LARGE, "outcome", "failed", "reason", "seen"))
                    .expect(403);
        }
        assertThat(approver.get("/v1/approvals?show=open").list("data")).hasSize(1);
    }

    @Test
    void onePersonCanDisableAPeerOrLowerItsLimitButNotWidenOrRepointIt() {
        BankClient bank = BankClient.of(shop);
        Answer peer = bank.addPeer();
        String url = peer.get("our_url");
        String key = peer.get("our_public_key");
        bank.link("url", url, "public_key", key, "exposure_limit", 3 * LARGE).expect(200);

        link(url, key, 2 * LARGE, true).expect(200);
        link(url, key, 3 * LARGE, true).expect(403);
        link(url + "/other", key, 2 * LARGE, false).expect(403);
        link(url, key, LARGE, false).expect(200);
        link(url, key, LARGE, true).expect(403);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1})
    void aPeersAddressOrKeyNeedsDualApprovalWhateverItsLimit(long limit) {
        BankClient bank = BankClient.of(shop);
        Answer peer = bank.addPeer();
        String url = peer.get("our_url");
        String key = peer.get("our_public_key");
        bank.link("url", url, "public_key", key, "exposure_limit", LARGE).expect(200);
        String otherKey = shop.api
                .post("/v1/peers", fields("peer_no", "third", "currency", "CNY"))
                .get("our_public_key");

        link(url + "/other", key, limit, true).expect(403);
        String id = link(url, otherKey, 1 - limit, false).expect(403).get("approval");
        assertThat(shop.api.get("/v1/peers/" + BankClient.PEER).get("public_key"))
                .isEqualTo(key);

        String body = approver.get("/v1/approvals/" + id).get("body");
        assertThat(approver.send("PUT", "/v1/peers/" + BankClient.PEER + "/link", body, "PayOnce-Approval", id)
                        .expect(200)
                        .get("public_key"))
                .isEqualTo(otherKey);
        awaitStatus(id, "done");
    }

    @Test
    void onePersonCannotMakeATemporaryLinkLast() {
        BankClient bank = BankClient.of(shop);
        Answer peer = bank.addPeer();
        String url = peer.get("our_url");
        String key = peer.get("our_public_key");
        bank.link("url", url, "public_key", key, "exposure_limit", 1).expect(200);
        bank.link("url", url, "public_key", key, "exposure_limit", LARGE, "revert_at", OnCall.inAnHour())
                .expect(200);

        approver.post(
                        "/v1/approvals/"
                                + link(url, key, LARGE - 1, true).expect(403).get("approval") + "/rejection",
                        fields("reason", "no"))
                .expect(200);
        long version = Long.parseLong(asker.get("/v1/peers/" + BankClient.PEER).get("version"));
        asker.send(
                        "PUT",
                        "/v1/peers/" + BankClient.PEER + "/link",
                        fields(
                                "url",
                                url,
                                "public_key",
                                key,
                                "exposure_limit",
                                LARGE,
                                "if_version",
                                version,
                                "revert_at",
                                Instant.now().plusSeconds(86_400).toString()))
                .expect(403);
    }

    @Test
    void twoPeopleWhoAskForOneRefundMakeOneRequestAndItsPaymentShowsIt() {
        shop.paid("sofa", WECHAT, "amount", 500_000);
        shop.paid("bed", WECHAT, "amount", 500_000);
        List<Person> people = List.of(asker, Person.at(shop, Role.MERCHANT).through(Stage.SECOND));
        List<Answer> answers = Shop.atOnce(2, i -> refund(people.get(i), "r" + i, 150_000));

        assertThat(answers)
                .map(answer -> answer.get("code"))
                .containsExactlyInAnyOrder("awaiting_approval", "already_requested");
        assertThat(approver.get("/v1/approvals?show=open&subject=payments/sofa").list("data"))
                .map(each -> each.get("id").asString())
                .containsExactly(answers.getFirst().get("approval"))
                .containsExactly(answers.getLast().get("approval"));
        assertThat(approver.get("/v1/approvals?subject=payments/bed").list("data"))
                .isEmpty();
    }

    private Answer link(String url, String key, long limit, boolean enabled) {
        return asker.send(
                "PUT",
                "/v1/peers/" + BankClient.PEER + "/link",
                fields("url", url, "public_key", key, "exposure_limit", limit, "enabled", enabled));
    }

    private Answer awaitStatus(String id, String status) {
        eventually(() ->
                assertThat(approver.get("/v1/approvals/" + id).get("status")).isEqualTo(status));
        return approver.get("/v1/approvals/" + id);
    }

    private static String body(String refundNo, long amount) {
        return Json.write(fields("refund_no", refundNo, "order_no", "sofa", "amount", amount));
    }

    private static Answer refund(Person person, String refundNo, long amount) {
        return person.post("/v1/refunds", body(refundNo, amount));
    }

    private static Answer approve(Person person, String id, String body) {
        return person.send("POST", "/v1/refunds", body, "PayOnce-Approval", id);
    }
}
