package dev.payonce.gateway.app.cli;

import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.payonce.gateway.app.cli.Operator.Run;
import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.operations.audit.Audit;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From a database URL with its key as a setting, to a private cluster, and back to a URL. */
class BackupTest {
    @Test
    void anOlderBackupRunsAgainAndTheNextBillShowsWhatItForgot(@TempDir Path home) throws IOException {
        assumeFalse(Stage.onCitus(), "Citus is not backed up while a gateway runs");
        String database = Stage.emptyDatabase();
        Stage.Node first = Stage.Node.start(database, Stage.LOOPBACK, _ -> _ -> {});
        var office = new Office(first, WECHAT);
        try (var operator = new Operator(home);
                var _ = office.shop.receiver) {
            Shop shop = office.shop;
            String name = shop.areas.core.merchants.get(shop.id).name();
            shop.paid("known", WECHAT);
            operator.environment.put("PAYONCE_MASTER_KEY", Base64.getEncoder().encodeToString(Stage.masterKey()));
            Run backup = operator.start("backup monday.zip --database", database);
            for (int sale = 0; sale < 500 && backup.process().isAlive(); sale++) {
                shop.paid("during-" + sale, WECHAT);
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            }
            assertThat(backup.exits(0).err()).contains("every stored secret");
            assertThat(Files.getPosixFilePermissions(home.resolve("monday.zip")))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
            String forgotten = shop.paid("forgotten", WECHAT).get("/attempts/0/number");
            first.close();
            operator.environment.clear();

            byte[] whole = Files.readAllBytes(home.resolve("monday.zip"));
            Files.write(home.resolve("cut.zip"), Arrays.copyOf(whole, whole.length - 1));
            Run cut = operator.start("restore cut.zip --data cut");
            Run occupied = operator.start("restore monday.zip --data occupied --database", database);
            operator.start("restore monday.zip").exits(0);
            assertThat(cut.refusal()).contains("cut short");
            assertThat(occupied.refusal()).contains("never overwrites");
            assertThat(List.of(home.resolve("cut"), home.resolve("occupied"))).noneMatch(Files::exists);

            operator.environment.put("PAYONCE_WEBHOOK_NETWORKS", "127.0.0.1");
            var api = new Http(operator.start("serve --port 0").awaitUrl(), shop.api.key());
            api.get("/v1/payments/forgotten").expect(404);
            api.post("/v1/payments", Shop.sale("next", "pay_code", Shop.payCode(WECHAT, "pay")))
                    .expect(201);
            Http.Answer next = api.get("/v1/payments/next?wait=40");
            assertThat(next.get("status")).isEqualTo("paid");
            assertThat(shop.trades(WECHAT).stream()
                            .map(trade -> trade.required("number").asString()))
                    .contains(forgotten, next.get("/attempts/0/number"))
                    .doesNotHaveDuplicates();
            eventually(() ->
                    assertThat(shop.receiver.taken("next")).anyMatch(event -> event.signedWith(shop.webhookSecret)));

            operator.start("bill fetch", office.cut(), "--merchant", name).exits(0);
            int missing = shop.trades(WECHAT).size()
                    - api.all("/v1/payments?limit=100").size();
            assertThat(api.all("/v1/discrepancies?kind=theirs_only&limit=100"))
                    .map(row -> row.required("number").asString())
                    .contains(forgotten)
                    .hasSize(missing);

            Files.writeString(home.resolve("phrase"), "correct 马 battery staple\n");
            Run overwriting = operator.start("restore monday.zip");
            operator.start("backup tuesday.zip --passphrase-file phrase").exits(0);
            assertThat(overwriting.refusal()).contains("never overwrites");
            String elsewhere = Stage.emptyDatabase();
            String restore = "restore tuesday.zip --data other --passphrase-file phrase --database";
            setReadOnly(elsewhere, true);
            assertThat(operator.start(restore, elsewhere).refusal()).contains("read-only");
            assertThat(home.resolve("other/master.key")).exists();
            setReadOnly(elsewhere, false);
            operator.start(restore, elsewhere).exits(0);
            assertThat(home.resolve("other/master.key")).hasSameTextualContentAs(home.resolve("data/master.key"));
            try (Database copy = Database.open(elsewhere)) {
                assertThat(new Audit(copy).run()).allMatch(Audit.Finding::holds);
            }
        }
    }

    @Test
    void citusIsBackedUpOnlyWithItsGatewaysStoppedAndIsDistributedAgainAfterARestore(@TempDir Path home) {
        assumeTrue(Stage.onCitus(), "Only Citus lacks a common snapshot");
        String database = Stage.emptyDatabase();
        Stage.Node first = Stage.Node.start(database, Stage.LOOPBACK, _ -> _ -> {});
        var shop = new Shop(first, WECHAT);
        try (var operator = new Operator(home);
                var _ = shop.receiver) {
            String number = shop.paid("known", WECHAT).get("/attempts/0/number");
            operator.environment.put("PAYONCE_MASTER_KEY", Base64.getEncoder().encodeToString(Stage.masterKey()));
            assertThat(operator.start("backup monday.zip --database", database).refusal())
                    .contains("Stop the gateways");
            first.close();
            operator.start("backup monday.zip --database", database).exits(0);

            String elsewhere = Stage.emptyDatabase();
            operator.start("restore monday.zip --database", elsewhere).exits(0);
            try (var after = Stage.Node.start(elsewhere, Stage.LOOPBACK, _ -> _ -> {})) {
                Http api = shop.at(after);
                assertThat(api.get("/v1/payments/known").get("/attempts/0/number"))
                        .isEqualTo(number);
                api.post("/v1/payments", Shop.sale("next", "pay_code", Shop.payCode(WECHAT, "pay")))
                        .expect(201);
                assertThat(api.get("/v1/payments/next?wait=40").get("status")).isEqualTo("paid");
                assertThat(new Audit(after.areas().infra.database).run()).allMatch(Audit.Finding::holds);
            }
            assertThat(distributed(elsewhere)).contains("payment").isEqualTo(distributed(database));
        }
    }

    private static List<String> distributed(String database) {
        return Jdbi.create(database)
                .withHandle(handle -> handle.select(
                                "SELECT logicalrelid::text FROM pg_dist_partition WHERE partmethod = 'h' ORDER BY 1")
                        .mapTo(String.class)
                        .list());
    }

    private static void setReadOnly(String database, boolean readOnly) {
        Jdbi.create(database).useHandle(handle -> {
            handle.execute("SET default_transaction_read_only = off");
            String name = handle.select("SELECT current_database()")
                    .mapTo(String.class)
                    .one();
            handle.execute("ALTER DATABASE " + name + " SET default_transaction_read_only = " + readOnly);
        });
    }
}
