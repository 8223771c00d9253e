package dev.payonce.gateway.clearing.settlement;

import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.acquiring.fx.Border;
import dev.payonce.gateway.operations.audit.Audit;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

/** Release 0.1.0 stored every converted sale as remitted. Terms that are dated back leave the same rows. */
class EarlierRemittancesTest {
    @Test
    void theMigrationFindsWhoHeldEachSale() throws IOException, SQLException {
        String url = Stage.newDatabase();
        try (var node = Stage.Node.start(url, Stage.LOOPBACK, _ -> _ -> {});
                var office = new Office(node, ALIPAY);
                InputStream file = getClass().getResourceAsStream("/db/V16__who_holds_the_money.sql")) {
            office.admin
                    .send("PUT", "/v1/admin/rates/JPY", "{\"rate\":\"0.05\"}".getBytes(UTF_8))
                    .expect(200);
            office.admin
                    .send("PUT", "/v1/admin/sanctions-list/sdn", Border.SDN.getBytes(UTF_8))
                    .expect(200);
            office.admin
                    .send("PUT", "/v1/admin/sanctions-list/alt", Border.ALT.getBytes(UTF_8))
                    .expect(200);
            office.price(ALIPAY, "2020-01-01", 0).expect(200);
            sell(office, "direct", 100);
            Instant from = sell(office, "mixed", 200);
            office.endDay("payable");
            sell(office, "whole", 400);
            office.endDay("payable");
            sell(office, "waiting", 800);
            Instant until = sell(office, "direct-again", 1600);
            LocalDate date = office.reconcile();
            office.collect("t1").direct();

            String migration = new String(file.readAllBytes(), UTF_8);
            Jdbi.create(url).useTransaction(handle -> {
                handle.execute(Damage.UNGUARDED + "DELETE FROM unpriced_start");
                handle.execute(
                        "UPDATE settlement_terms SET set_at = CAST(CASE arrangement WHEN 'collected' THEN ? ELSE ? END AS timestamptz)",
                        from,
                        until);
            });
            try (Connection connection = DriverManager.getConnection(url);
                    var statement = connection.createStatement()) {
                statement.execute(migration.substring(migration.indexOf("INSERT INTO operator_account")));
            }

            assertThat(office.shop.api.get("/v1/balances").get("/data/1/balance"))
                    .isEqualTo("800");
            office.refund("r1", "mixed", 50);
            office.settle(date);
            assertThat(office.admin.all("/v1/admin/payables?limit=9"))
                    .map(each ->
                            each.at("/settlement/net") + " " + each.get("collected") + " " + each.get("collected_net"))
                    .containsExactlyInAnyOrder("300 false 200", "400 true 400", "1600 false 0");
            assertThat(office.endDay("payable").get("net"))
                    .as("the refund follows its sale")
                    .isEqualTo("750");
            assertThat(office.admin.get(office.path("account-holders")).get("/data/0/holder"))
                    .isEqualTo("operator");
            assertThat(new Audit(node.areas().infra.database).run())
                    .filteredOn(finding -> !finding.holds())
                    .isEmpty();
        }
    }

    private static Instant sell(Office office, String orderNo, long yen) {
        return Instant.parse(office.shop
                        .paid(orderNo, ALIPAY, Border.priced(yen, "JPY"))
                        .get("accepted_at"))
                .minusMillis(1);
    }
}
