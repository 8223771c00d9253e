package dev.payonce.gateway.operations.backup;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.degradation.RestoreHold;
import dev.payonce.gateway.operations.audit.Audit;
import dev.payonce.gateway.storedvalue.wallet.Holder;
import dev.payonce.gateway.support.BankClient;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Money moves after a backup, the database is lost, and everyone asks again. The sandbox's books are the judge. */
class OlderBackupTest {
    @Test
    void nothingThatLeftAfterTheBackupLeavesAgain(@TempDir Path folder) throws IOException {
        assumeFalse(Stage.onCitus(), "Citus is not backed up while a gateway runs");
        String lost = Stage.emptyDatabase();
        Stage.Node before = Stage.Node.start(lost, Stage.LOOPBACK, _ -> _ -> {});
        Office office = new Office(before, ALIPAY).collect("t1");
        try (var _ = office.shop.receiver) {
            Shop shop = office.shop;
            shop.paid("tea", ALIPAY);
            shop.paid("cake", ALIPAY);
            LocalDate date = office.reconcile();
            shop.paid("dinner", ALIPAY, "amount", 5000);
            Holder holder = Holder.of(shop, "alice", 5000);
            shop.api
                    .post("/v1/vouchers", fields("code", "WELCOME-2027", "amount", 500, "currency", "CNY"))
                    .expect(201);
            Person clerk = Person.at(shop, Role.MERCHANT);
            shop.areas.core.switches.set(Shop.AUTHOR, RestoreHold.SWITCH, shop.id, false);
            new Backups(lost).write(folder.resolve("backup"), Stage.masterKey(), null);

            office.await(office.settle(date).getFirst().required("id").asString(), "settled");
            office.refund("r1", "dinner", 1000);
            long lostMerchant =
                    shop.areas.core.merchants.create(Shop.AUTHOR, "Lost").id().value();
            long kept = shop.kept();
            before.close();

            String restored = Stage.emptyDatabase();
            try (var backup = BackupFile.open(folder.resolve("backup"))) {
                new Backups(restored).fillFrom(backup);
            }
            try (var after = Stage.Node.start(restored, Stage.LOOPBACK, _ -> _ -> {})) {
                Http api = shop.at(after);
                var admin = new Http(after.url(), office.admin.key());
                assertThat(admin.get("/v1/admin/alerts?status=open&kind=restored")
                                .list("data"))
                        .hasSize(1);
                assertThat(after.areas()
                                .core
                                .merchants
                                .create(Shop.AUTHOR, "New")
                                .id()
                                .value())
                        .isGreaterThan(lostMerchant);
                clerk.through(after).get("/v1/payments").expect(401);

                String settlement = admin.post(office.path("settlements"), fields("date", date.toString()))
                        .expect(200)
                        .get("/data/0/id");
                String repeat = refund(api, "r1", 1000);
                refund(api, "r2", 300);
                eventually(() -> assertThat(
                                api.get("/v1/payouts/" + settlement + "/log").text())
                        .contains("restore_hold"));
                eventually(() ->
                        assertThat(api.get("/v1/payments/dinner/log").text()).contains("restore_hold"));
                String code =
                        api.post(holder.path("/pay-codes"), "").expect(201).get("pay_code");
                api.post("/v1/payments", Shop.sale("snack", "pay_code", code)).expect(503);
                Map<String, Object> redemption = fields("redemption_no", "v1", "code", "WELCOME-2027");
                api.post("/v1/redemptions", redemption).expect(503);
                assertThat(shop.kept()).isEqualTo(kept);

                alreadyMade(admin, api.get("/v1/payouts/" + settlement).get("number"), 3678);
                alreadyMade(admin, repeat, 1000);
                OnCall.send(admin, "PUT", "/v1/admin/switches/restore_hold", "value", false, "reason", "Checked.")
                        .expect(200);

                assertThat(api.get("/v1/refunds/r2?wait=40").get("status")).isEqualTo("succeeded");
                assertThat(api.get("/v1/settlements/" + settlement).get("status"))
                        .isEqualTo("settled");
                api.post("/v1/payments", Shop.sale("snack", "pay_code", code)).expect(201);
                api.post("/v1/redemptions", redemption).expect(201);
                assertThat(office.payouts()).containsExactly("succeeded 3678");
                assertThat(shop.kept()).isEqualTo(kept - 300);
                assertThat(new Audit(after.areas().infra.database).run()).allMatch(Audit.Finding::holds);
            }
        }
    }

    @Test
    void aHeldTransferDoesNotReachThePeerUntilItIsReleased() {
        try (var here = new Shop();
                var there = new Shop()) {
            BankClient a = BankClient.of(here);
            BankClient b = BankClient.of(there);
            try (var _ = a.lineTo(b, 100_000);
                    var _ = b.lineTo(a, 100_000)) {
                a.open("alice", 10_000);
                b.open("bob", 0);
                here.areas.core.switches.set(Shop.AUTHOR, RestoreHold.SWITCH, here.id, true);
                Stage.SECOND.areas().core.switches.refresh();
                String peer = here.api.get("/v1/peers").get("/data/0/peer_no");

                here.api
                        .post(
                                "/v1/transfers",
                                fields(
                                        "transfer_no",
                                        "t1",
                                        "from_account",
                                        "alice",
                                        "to_account",
                                        "bob",
                                        "to_peer",
                                        peer,
                                        "amount",
                                        700))
                        .expect(201);
                eventually(() ->
                        assertThat(here.api.get("/v1/transfers/t1/log").text()).contains("restore_hold"));
                assertThat(there.api.get("/v1/incoming-transfers").list("data")).isEmpty();

                here.areas.core.switches.set(Shop.AUTHOR, RestoreHold.SWITCH, here.id, null);
                assertThat(here.api.get("/v1/transfers/t1?wait=40").get("status"))
                        .isEqualTo("succeeded");
            }
        }
    }

    private static String refund(Http api, String refundNo, long amount) {
        Http.Answer refund = api.post(
                        "/v1/refunds", fields("refund_no", refundNo, "order_no", "dinner", "amount", amount))
                .expect(201);
        assertThat(refund.get("status")).isEqualTo("accepted");
        return refund.get("number");
    }

    private static void alreadyMade(Http admin, String number, long amount) {
        admin.post(
                        "/v1/admin/verdicts",
                        fields(
                                "number",
                                number,
                                "amount",
                                amount,
                                "outcome",
                                "succeeded",
                                "provider_ref",
                                "2027",
                                "reason",
                                "Made before."))
                .expect(201);
    }
}
