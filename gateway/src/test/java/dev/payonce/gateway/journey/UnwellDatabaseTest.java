package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.payonce.gateway.infra.database.DatabaseClock;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.storedvalue.wallet.Holder;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Receiver;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class UnwellDatabaseTest {
    private final String jdbcUrl = Stage.newDatabase();

    @Test
    void withAFullDiskANodeIsNotReadyAndSaysSoWithoutTheDatabase() {
        assumeFalse(Stage.onCitus());
        try (var receiver = new Receiver();
                Handle server = Jdbi.open(jdbcUrl)) {
            try (var earlier = start()) {
                OnCall.adminAt(earlier)
                        .post(
                                "/v1/admin/alert-destinations",
                                fields("name", "pager", "format", "standard", "url", receiver.url()))
                        .expect(201);
            }
            try (var node = start();
                    var shop = new Shop(node)) {
                var probe = new Http(node.url(), null);
                probe.get("/ready").expect(200);
                // As on a real disk, what needs no new page is still committed.
                server.execute("""
                        CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
                        CREATE FUNCTION no_room_for_table() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
                        CREATE TRIGGER no_room BEFORE INSERT ON payment EXECUTE FUNCTION no_room();
                        CREATE TRIGGER no_room BEFORE INSERT ON alert EXECUTE FUNCTION no_room();
                        CREATE EVENT TRIGGER no_room ON ddl_command_start WHEN TAG IN ('CREATE TABLE AS')
                            EXECUTE FUNCTION no_room_for_table()""");

                shop.pay("tea").expect(504);

                assertThat(probe.get("/ready").expect(503).get("status")).isEqualTo("no_database");
                eventually(() ->
                        assertThat(receiver.all()).map(Receiver.Received::type).containsExactly("alert.raised"));
                probe.get("/ready").expect(503);

                server.execute("DROP FUNCTION no_room, no_room_for_table CASCADE");

                eventually(() -> assertThat(receiver.all())
                        .map(Receiver.Received::type)
                        .containsExactly("alert.raised", "alert.resolved"));
                probe.get("/ready").expect(200);
                shop.pay("tea").expect(201);
                assertThat(OnCall.adminAt(node)
                                .get("/v1/admin/alerts?kind=database_unusable&status=resolved")
                                .get("/data/0/detail"))
                        .contains("disk_full");
            }
        }
    }

    @Test
    void afterTheDatabasesClockStepsBackAChargedPaymentIsStillFoundAndTimeGoesOn() {
        assumeFalse(Stage.onCitus());
        try (Handle server = Jdbi.open(jdbcUrl)) {
            server.execute("""
                    CREATE TABLE step AS SELECT interval '0' AS back;
                    CREATE FUNCTION now() RETURNS timestamptz LANGUAGE sql STABLE RETURN (SELECT pg_catalog.now() - back FROM step);
                    CREATE FUNCTION clock_timestamp() RETURNS timestamptz LANGUAGE sql
                        RETURN (SELECT pg_catalog.clock_timestamp() - back FROM step);
                    CREATE OR REPLACE FUNCTION business_now() RETURNS timestamptz LANGUAGE sql STABLE
                        RETURN public.now() + clock_offset() + clock_correction();
                    ALTER DATABASE %s SET search_path = public, pg_catalog""".formatted(server.select("SELECT current_database()")
                    .mapTo(String.class)
                    .one()));
            try (var first = start();
                    var second = start();
                    var shop = new Shop(first, WECHAT)) {
                shop.fault(WECHAT, "pay", "junk", 1);
                shop.fault(WECHAT, "query", "drop", -1);
                ChannelSpec quick =
                        shop.areas.providers.channels.of(shop.id).getFirst().spec();
                shop.put(new ChannelSpec(
                        WECHAT,
                        quick.name(),
                        quick.url(),
                        quick.credentials(),
                        1,
                        true,
                        Map.of("first_look_ms", "1500", "poll_ms", "500")));
                assertThat(shop.pay("tea", "pay_code", Shop.payCode(WECHAT, "pay"))
                                .get("status"))
                        .isEqualTo("accepted");
                Instant before = first.areas().infra.clock.instant();

                server.execute("UPDATE step SET back = interval '4 minutes'");
                shop.clearFaults(WECHAT);

                shop.await("tea", "paid");
                for (Stage.Node node : List.of(first, second)) {
                    DatabaseClock clock = node.areas().infra.clock;
                    eventually(() -> assertThat(clock.realTime()).isBefore(before));
                    assertThat(clock.instant()).isBetween(before, Instant.now().plusSeconds(1));
                }
            }
        }
    }

    @Test
    void onCitusOnlyTheMerchantsOfAWorkerThatIsAwayNotice() {
        assumeTrue(Stage.onCitus());
        try (var node = start();
                Handle server = Jdbi.open(jdbcUrl)) {
            List<Shop> shops =
                    Stream.generate(() -> new Shop(node, WECHAT)).limit(6).toList();
            String worker = """
                    SELECT n.nodeid FROM pg_dist_placement p JOIN pg_dist_node n USING (groupid)
                    WHERE p.shardid = get_shard_id_for_distribution_column('home', ?::bigint)""";
            Function<Shop, Long> workerOf =
                    shop -> Select.on(server, worker, shop.id).value(Long.class);
            long away = workerOf.apply(shops.getFirst());
            List<Shop> others =
                    shops.stream().filter(shop -> workerOf.apply(shop) != away).toList();
            String move = "UPDATE pg_dist_node SET nodeport = ? WHERE nodeid = ?";
            int port = Select.on(server, "SELECT nodeport FROM pg_dist_node WHERE nodeid = ?", away)
                    .value(Integer.class);

            Shop busy = others.getFirst();
            Holder holder = Holder.of(busy, "card", 5000);
            String walletCode = holder.code();
            busy.api
                    .post("/v1/stores", fields("store_no", "main", "name", "Main"))
                    .expect(201);
            busy.api
                    .post("/v1/vouchers", fields("code", "SPRING", "amount", 500, "currency", "CNY"))
                    .expect(201);

            server.execute(move, Stage.freePort(), away);

            assertThat(others).isNotEmpty().allSatisfy(shop -> {
                // The second outcome is found by a job.
                shop.paid("tea", WECHAT);
                shop.fault(WECHAT, "pay", "junk", 1);
                shop.paid("cake", WECHAT);
                shop.refund("back", "tea", 100).expect(201);
                shop.awaitEvents("tea", "payment.paid", "refund.succeeded");
            });
            assertThat(busy.pay(
                                    "wallet",
                                    "pay_code",
                                    walletCode,
                                    "store",
                                    "main",
                                    "voucher_code",
                                    "SPRING",
                                    "terminal",
                                    "till")
                            .expect(201)
                            .get("status"))
                    .isEqualTo("paid");
            busy.api.get("/v1/payments").expect(200);
            shops.getFirst().pay("tea").expect(504);
            new Http(node.url(), null).get("/ready").expect(200);

            server.execute(move, port, away);
            eventually(() -> shops.getFirst().pay("tea").expect(201));
            shops.forEach(Shop::close);
        }
    }

    private Stage.Node start() {
        return Stage.Node.start(jdbcUrl, Stage.LOOPBACK, _ -> _ -> {});
    }
}
