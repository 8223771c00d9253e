package dev.payonce.gateway.infra.database;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.AUTHOR;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.payonce.gateway.acquiring.fx.Rates;
import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.merchant.ApiKeys;
import dev.payonce.gateway.infra.limit.Deadline;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.support.DatabaseLine;
import dev.payonce.gateway.support.DatabaseLine.Fault;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Receiver;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import dev.payonce.gateway.support.Stage.Node;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Changes are made on the near node. The far one reaches the database by a line that breaks. */
class CacheTest {
    private static final String URL = Stage.newDatabase();
    private static final Node NEAR = Node.start(URL, Stage.LOOPBACK, _ -> _ -> {});
    private static final Database DATABASE = NEAR.areas().infra.database;
    private static final AtomicInteger RATES = new AtomicInteger();
    private static final Http ADMIN = new Http(
            NEAR.url(),
            NEAR.areas()
                    .core
                    .keys
                    .create(AUTHOR, null, "admin", Set.of(Scope.ADMIN), false)
                    .key());

    @AfterAll
    static void stop() {
        NEAR.close();
    }

    @ParameterizedTest
    @EnumSource(Fault.class)
    void whateverBefallsTheConnectionThatListensEveryNodeFollowsAChange(Fault fault) throws InterruptedException {
        try (var line = new DatabaseLine(URL);
                var far = Node.start(line.jdbcUrl(), Stage.LOOPBACK, _ -> _ -> {});
                var shop = new Shop(NEAR, WECHAT);
                var added = new Receiver()) {
            ApiKeys.Issued leaked = shop.areas.core.keys.create(AUTHOR, shop.id, "leaked", Set.of(Scope.PAY), false);
            Http thief = new Http(far.url(), leaked.key());
            Http there = shop.at(far);
            await().until(() -> DATABASE.with(Listener::leaseHolders).size() == 2);
            thief.post("/v1/payments", Shop.sale("before")).expect(201);
            Channel wechat = far.areas().providers.channels.of(shop.id).getFirst();
            far.areas().core.endpoints.of(shop.id);
            far.areas().acquiring.exchange.rates.all();
            far.areas().acquiring.compliance.list.parts();

            line.suffer(fault);
            shop.areas.core.keys.revoke(AUTHOR, leaked.id());
            if (fault == Fault.HALF_OPEN) {
                // No other node can know of this one, so its lease has to run out.
                Thread.sleep(Invalidations.LEASE);
            }
            thief.get("/v1/payments/before").expect(401);
            there.get("/ready").expect(200);

            shop.open(ALIPAY, "key");
            there.post("/v1/payments", Shop.sale("channel", "provider", "alipay"))
                    .expect(201);
            shop.api.post("/v1/stores", fields("store_no", "s", "name", "Tea")).expect(201);
            String feed = "/v1/stores/s/paid";
            String cursor = there.get(feed).expect(200).get("next");
            // To a node that has not heard of them, neither of these two is missing.
            shop.api
                    .post("/v1/stores/s/terminals", fields("terminal_no", "t", "kind", "till", "name", "Front"))
                    .expect(201);
            shop.api.post("/v1/webhook-endpoints", fields("url", added.url())).expect(201);
            assertThat(far.areas().core.endpoints.of(shop.id)).hasSize(2);
            assertThat(there.post("/v1/payments", Shop.sale("open", "terminal", "t"))
                            .get("store"))
                    .isEqualTo("s");
            String rate = "0.047" + RATES.incrementAndGet();
            put("/v1/admin/rates/JPY", "{\"rate\": \"" + rate + "\"}");
            assertThat(far.areas().acquiring.exchange.rates.all().getFirst().rate())
                    .isEqualByComparingTo(rate);

            // A waiter that is not woken answers, after its wait, with what it knew at first.
            var closed = inBackground(() -> there.get("/v1/payments/open?wait=30"));
            var paid = inBackground(() -> there.get(feed + "?wait=30&after=" + cursor));
            shop.paid("tea", WECHAT, "store", "s");
            shop.api.post("/v1/payments/open/close", fields()).expect(200);
            assertThat(closed.join().get("status")).isEqualTo("closed");
            assertThat(paid.join().get("/data/0/order_no")).isEqualTo("tea");

            assertThat(far.areas().providers.channels.of(shop.id)).contains(wechat);
            far.areas().acquiring.compliance.list.parts();
            assertThat(line.sanctionsListReads()).isOne();
            String name = "NONESUCH " + fault.name().replace('_', ' ');
            put("/v1/admin/sanctions-list/alt", "11,501,\"aka\",\"" + name + "\",-0- \r\n");
            assertThat(far.areas()
                            .acquiring
                            .compliance
                            .list
                            .matches(name)
                            .getFirst()
                            .name())
                    .isEqualTo(name);
        }
    }

    @Test
    void aNodeThatHearsAgainDropsWhatChangedMeanwhileAndLoadsNothingElseTwice() {
        var loads = new AtomicInteger();
        try (var line = new DatabaseLine(URL);
                var database = Database.open(line.jdbcUrl());
                var broadcasts = new Broadcasts(database)) {
            var cache = new Cache<Integer>(database, broadcasts, "loads", _ -> loads.incrementAndGet());
            await().until(broadcasts::isHearing);
            assertThat(cache.get("a")).isEqualTo(1);

            line.suffer(Fault.CUT);
            await().until(() -> !broadcasts.isHearing());
            assertThat(Shop.atOnce(20, _ -> cache.get("a"))).containsOnly(1);
            NEAR.areas().core.merchants.create(AUTHOR, "First change");
            assertThat(Shop.atOnce(20, _ -> cache.get("a"))).containsOnly(2);

            NEAR.areas().core.merchants.create(AUTHOR, "Second change");
            line.suffer(Fault.NONE);
            await().until(broadcasts::isHearing);
            assertThat(cache.get("a")).isEqualTo(3);
            assertThat(Shop.atOnce(20, _ -> cache.get("a", _ -> false))).containsOnly(3);

            line.suffer(Fault.SILENT);
            line.suffer(Fault.NONE);
            await().until(() -> !broadcasts.isHearing());
            await().until(broadcasts::isHearing);
            assertThat(cache.get("a")).isEqualTo(3);
        }
    }

    @Test
    void aLoadThatAChangeOvertakesIsNotKeptAndHoldsUpNothing() {
        var stored = new AtomicInteger(1);
        var read = new CompletableFuture<Boolean>();
        var goOn = new CompletableFuture<Boolean>();
        try (var here = new Broadcasts(DATABASE);
                var elsewhere = new Broadcasts(DATABASE)) {
            var cache = new Cache<Integer>(DATABASE, here, "race", _ -> {
                int value = stored.get();
                if (read.complete(true)) {
                    goOn.join();
                }
                return value;
            });
            var other = new Cache<Integer>(DATABASE, elsewhere, "race", _ -> 0);
            await().until(() -> here.isHearing() && elsewhere.isHearing());
            var slow = inBackground(() -> cache.get("a"));
            read.join();

            other.update("a", _ -> stored.incrementAndGet());
            assertThat(inBackground(() -> cache.get("a")))
                    .succeedsWithin(Duration.ofSeconds(30))
                    .isEqualTo(2);
            goOn.complete(true);
            assertThat(slow.join()).isEqualTo(1);
            assertThat(cache.get("a")).isEqualTo(2);
        }
    }

    @Test
    void aRequestReadsTheSwitchesItselfOnceTheirPollHasStopped() {
        try (var areas = new Areas(URL, Stage.masterKey(), NEAR.url(), Stage.LOOPBACK)) {
            areas.core.switches.close();
            var margins = new Rates.Margins(50, Map.of());
            NEAR.areas().core.switches.set(AUTHOR, Rates.MARGINS, null, margins);

            Shop.eventually(() -> new Deadline(Duration.ofSeconds(1), null)
                    .run(() ->
                            assertThat(areas.core.switches.get(Rates.MARGINS)).isEqualTo(margins)));
        }
    }

    private static Answer put(String path, String body) {
        return ADMIN.send("PUT", path, body.getBytes(UTF_8)).expect(200);
    }

    private static <T> CompletableFuture<T> inBackground(Supplier<T> call) {
        return CompletableFuture.supplyAsync(call, Thread::startVirtualThread);
    }
}
