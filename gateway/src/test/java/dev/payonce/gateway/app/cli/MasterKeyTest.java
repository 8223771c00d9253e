package dev.payonce.gateway.app.cli;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.app.Gateway;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.database.SealedValues;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.operations.audit.Audit;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.operations.staff.Totp;
import dev.payonce.gateway.storedvalue.wallet.Holder;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class MasterKeyTest {
    private static final String PASSWORD = "长长的口令 is a good one";
    private static final Vault FIRST_KEY = Vault.of(Stage.masterKey());

    private final String database = Stage.emptyDatabase();

    @TempDir
    private Path home;

    private Folder folder;

    @BeforeEach
    void saveKey() throws IOException {
        folder = new Folder(home.resolve("data"));
        MasterKey.save(folder, Stage.masterKey());
    }

    @Test
    void everySecretIsSealedAgainAndWhatWasGivenOutWorksUnlessTheOldKeyCouldMakeIt() throws IOException {
        Stage.Node before = start(Stage.masterKey(), Stage.freePort());
        var shop = new Shop(before, WECHAT);
        try (var _ = shop.receiver) {
            Person signedIn = sealEveryKindOfSecret(shop, OnCall.adminAt(before));
            Holder holder = Holder.of(shop, "card", 5000);
            Http phone = holder.phone("phone");
            String used = holder.code();
            String unused = holder.code();
            shop.pay("tea", "pay_code", used).expect(201);
            shop.api
                    .post("/v1/vouchers", fields("code", "FIVE", "amount", 500, "currency", "CNY"))
                    .expect(201);
            String batch =
                    shop.api.get("/v1/voucher-batches/b/codes").expect(200).text();
            String checkout = path(shop.pay("open").expect(201).get("checkout_url"));
            String expiring = path(shop.pay("expiring").expect(201).get("checkout_url"));
            Answer qr = shop.qr("scanned", WECHAT);
            String printed = path(shop.api
                    .post("/v1/stores", fields("store_no", "s", "name", "West Lake"))
                    .expect(201)
                    .get("code_url"));
            var payer = new Http(before.url(), null);
            String form = next(payer.get(printed));
            String blank = next(payer.get(printed));
            payer.send("POST", form, "amount=30".getBytes(UTF_8)).expect(303);
            assertThat(command(1, "master-key rotate").err()).contains("Stop every node");
            before.close();

            // Twice, so that what the first leaves behind is sealed again too.
            command(0, "master-key rotate");
            byte[] second = MasterKey.read(folder).bytes();
            Map<String, List<String>> secrets = SealedValues.openedBy(database, second);
            assertThat(SealedValues.openedBy(database, Stage.masterKey())).isEmpty();
            assertThat(secrets.keySet()).containsExactlyInAnyOrderElementsOf(SealedValues.listed());
            JsonNode rotated = command(0, "master-key rotate --reason leaked").json();
            byte[] third = MasterKey.read(folder).bytes();
            assertThat(SealedValues.openedBy(database, second)).isEmpty();
            secrets.remove("retired_key.hashing_key");
            assertThat(SealedValues.openedBy(database, third)).containsAllEntriesOf(secrets);
            assertThatThrownBy(() -> start(Stage.masterKey(), 0)).hasMessageContaining("was replaced at");
            assertThatThrownBy(() -> sql("UPDATE settlement_terms SET cycle = cycle"))
                    .hasMessageContaining("append-only");

            try (Stage.Node after = start(third, before.url().getPort())) {
                shop.paid("cake", WECHAT, "voucher_code", "FIVE");
                shop.awaitEvents("cake", "payment.paid", "redemption.redeemed");
                assertThat(shop.api.get("/v1/voucher-batches/b/codes").text()).isEqualTo(batch);
                assertThat(shop.pay("tea", "pay_code", used).expect(200).get("status"))
                        .isEqualTo("paid");
                Shop.scan(qr).expect(200);
                shop.await("scanned", "paid");
                payer.get(checkout).expect(200);
                payer.get(form).expect(200);
                payer.get(next(payer.get(printed))).expect(200);

                signedIn.get("/v1/payments").expect(401);
                phone.get("/wallet/card").expect(401);
                shop.pay("bun", "pay_code", unused).expect(422);
                payer.get(blank).expect(404);
                String later = path(shop.pay("later").expect(201).get("checkout_url"));
                payer.get(later).expect(200);
                for (String order : List.of("later", "scanned")) {
                    String id = shop.id + "/" + order;
                    payer.get("/checkout/" + id + "/" + FIRST_KEY.mac("checkout " + id))
                            .expect(404);
                }
                sql("UPDATE payment SET expires_at = now() WHERE order_no = 'expiring'");
                payer.get(expiring).expect(404);

                String link = shop.api
                        .post(holder.path("/links"), fields("link_no", "phone"))
                        .expect(200)
                        .get("url");
                new Http(after.url(), link.split("#card=", -1)[1])
                        .get("/wallet/card")
                        .expect(200);
                Answer record = OnCall.adminAt(after).get("/v1/admin/changes?rule=master_key");
                assertThat(List.of(record.get("/data/0/to"), record.get("/data/0/reason"), record.get("/data/1/from")))
                        .containsExactly(rotated.required("key_id").asString(), "leaked", FIRST_KEY.id());
                assertThat(new Audit(after.areas().infra.database).run()).allMatch(Audit.Finding::holds);
                Damage.isFound(database, "The master key and", "UPDATE installation SET master_key_proof = 'other'");
                Damage.isFound(database, "its fingerprints need", "DELETE FROM retired_key WHERE id = 1");
            }
        }
    }

    @Test
    void aRotationThatIsCutOffBeforeOrAfterItsCommitLeavesAWayOn() throws IOException {
        command(0, "merchant create Tea");
        command(0, "key create --merchant Tea --signed");
        // Its column comes after that of the key's secret, which has by then been sealed again.
        sql("INSERT INTO offline_issuer SELECT id, '', 'damaged' FROM merchant");

        assertThat(command(1, "master-key rotate").err()).contains("offline_issuer.private_key", "Nothing was changed");
        assertThat(folder.nextMasterKey()).exists();
        sql("DELETE FROM offline_issuer");
        assertThat(command(0, "key list").json()).hasSize(1);
        assertThat(MasterKey.read(folder).bytes()).isEqualTo(Stage.masterKey());

        String id = command(0, "master-key rotate").json().required("key_id").asString();
        for (String next : List.of("key list", "master-key rotate")) {
            Files.move(folder.masterKey(), folder.nextMasterKey());
            Files.copy(folder.retiredMasterKey(FIRST_KEY.id()), folder.masterKey());

            command(0, next);

            assertThat(MasterKey.read(folder).vault().id()).isEqualTo(id);
            assertThat(folder.nextMasterKey()).doesNotExist();
        }
    }

    @Test
    void aKeyThatIsASettingIsReplacedOnceByTheOneInAFile() throws IOException {
        command(0, "merchant create Tea");
        Path old = Files.move(folder.masterKey(), home.resolve("old.key"));
        Path next = Files.writeString(
                home.resolve("new.key"),
                Base64.getEncoder().encodeToString(MasterKey.random().bytes()));
        Files.writeString(folder.settings(), "master_key=" + Files.readString(old));

        assertThat(command(1, "master-key rotate").err()).contains("--new-key-file is needed");
        assertThat(command(1, "master-key rotate --new-key-file " + old).err()).contains("always had");
        assertThat(Stream.generate(() -> command(0, "master-key rotate --new-key-file " + next))
                        .limit(2))
                .map(printed -> printed.json().required("replayed").asBoolean())
                .containsExactly(false, true);

        assertThat(command(1, "merchant list").err()).contains("was replaced at");
        Files.writeString(folder.settings(), "master_key=" + Files.readString(next));
        assertThat(command(0, "merchant list").json()).hasSize(1);
        assertThat(command(1, "master-key rotate --new-key-file " + old).err()).contains("master key before");
        assertThat(folder.path()).isDirectoryNotContaining("glob:**/master.key*");
    }

    @Test
    void aBackupFromEitherSideRestoresWithTheKeyThatItHolds() throws IOException {
        assumeFalse(Stage.onCitus(), "BackupTest restores onto Citus");
        command(0, "merchant create Tea");
        command(0, "key create --merchant Tea --signed");
        command(0, "backup " + home.resolve("before.zip"));
        command(0, "master-key rotate");
        command(0, "backup " + home.resolve("after.zip"));

        for (String name : List.of("before", "after")) {
            String there = " --data " + home.resolve(name) + " --database " + Stage.emptyDatabase();
            run(0, "restore " + home.resolve(name + ".zip") + there);
            assertThat(run(0, "key list" + there).json()).hasSize(1);
        }
        assertThat(home.resolve("after/master.key")).hasSameTextualContentAs(folder.masterKey());
    }

    /** Fills every sealed column, as its feature does. Returns someone who is signed in. */
    private static Person sealEveryKindOfSecret(Shop shop, Http admin) {
        String merchant = "/v1/admin/merchants/" + shop.id;
        Map<String, Object> recipient = fields("account", "oSupplier_4l80oelYMDE34nY6Xoy", "name", "欧阳锋");
        admin.post(
                        "/v1/admin/alert-destinations",
                        fields(
                                "name",
                                "hook",
                                "format",
                                "standard",
                                "url",
                                shop.receiver.url(),
                                "kinds",
                                List.of("restored")))
                .expect(201);
        String payouts = shop.areas
                .core
                .keys
                .create(Shop.AUTHOR, shop.id, "payouts", Set.of(Scope.PAYOUT), false)
                .key();
        new Http(shop.api.base(), payouts)
                .post(
                        "/v1/payouts",
                        fields(
                                "payout_no",
                                "leaves",
                                "amount",
                                5000,
                                "currency",
                                "CNY",
                                "provider",
                                "wechat",
                                "recipient",
                                recipient,
                                "remark",
                                "茶叶"))
                .expect(201);
        shop.areas.core.keys.create(Shop.AUTHOR, shop.id, "signed", Set.of(Scope.PAY), true);
        shop.api.get("/v1/offline-terms").expect(200);
        OnCall.send(admin, "PUT", "/v1/admin/rates/JPY", "rate", "0.0475").expect(200);
        shop.pay("sushi", "amount", 1000, "currency", "JPY", "payer", fields("name", "Testa Payerson", "country", "CN"))
                .expect(201);
        shop.api.post("/v1/peers", fields("peer_no", "bank", "currency", "CNY")).expect(201);
        shop.api.post("/v1/peers/bank/rotate-key", "").expect(200);
        shop.api
                .post("/v1/voucher-batches", fields("batch_no", "b", "count", 1001, "amount", 500, "currency", "CNY"))
                .expect(201);
        String endpoint =
                "/v1/webhook-endpoints/" + shop.api.get("/v1/webhook-endpoints").get("/data/0/id");
        for (String rotationNo : List.of("first", "second")) {
            shop.api
                    .post(endpoint + "/rotate-secret", fields("rotation_no", rotationNo))
                    .expect(200);
        }
        for (int priority : List.of(2, 3)) {
            OnCall.send(
                            admin,
                            "PATCH",
                            merchant + "/channels/wechat/main",
                            "priority",
                            priority,
                            "revert_at",
                            OnCall.inAnHour())
                    .expect(200);
        }
        shop.paid("sofa", WECHAT, "amount", 500_000);
        Person.at(shop, Role.FINANCE);
        Person.at(shop, Role.MERCHANT)
                .post("/v1/refunds", fields("refund_no", "r", "order_no", "sofa", "amount", 400_000))
                .expect(403);
        OnCall.send(
                        admin,
                        "PUT",
                        merchant + "/settlement-terms",
                        "arrangement",
                        "collected",
                        "provider",
                        "wechat",
                        "recipient",
                        recipient)
                .expect(200);

        String first = Tokens.random(20);
        Person stranger = Person.stranger(shop.api.base());
        Answer entered = stranger.post(
                "/console/session", fields("name", Person.add(shop, Role.FINANCE, false, first), "password", first));
        String code = new Totp(entered.get("/user/offered_secret")).codeAt(Instant.now());
        Person user = stranger.after(entered);
        user = user.after(user.post(
                        "/console/session/credentials",
                        fields("current_password", first, "password", PASSWORD, "code", code)))
                .lookingAt(shop.id);
        user.get("/v1/payments").expect(200);
        return user;
    }

    private Stage.Node start(byte[] masterKey, int port) {
        URI url = URI.create("http://127.0.0.1:" + port);
        var areas = new Areas(database, masterKey, url, Stage.LOOPBACK);
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        return new Stage.Node(areas, Gateway.start(areas, address, null, _ -> {}), url, Stage.SANDBOX);
    }

    private Printed command(int status, String line) {
        return run(status, line + " --data " + folder.path() + " --database " + database);
    }

    private static Printed run(int status, String line) {
        String[] words = (line + " --json").split(" ", -1);
        return Printed.by(Main.commandLine(words), words, status);
    }

    private void sql(String statement) {
        Jdbi.create(database).useHandle(handle -> handle.execute(statement));
    }

    private static String path(String url) {
        return URI.create(url).getPath();
    }

    private static String next(Answer redirect) {
        return redirect.expect(303).headers().firstValue("Location").orElseThrow();
    }
}
