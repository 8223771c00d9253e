package dev.payonce.gateway.app.demo;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.UNIONPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.Infra;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.Receiver;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import dev.payonce.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MovableClockTest {
    private static final Duration DAY = Duration.ofDays(1);

    @AutoClose
    private static final MovableStage STAGE = new MovableStage();

    private static final Stage.Node DEMO = STAGE.addDemoNode();

    @Test
    void aDayLaterEveryProvidersPaymentIsSettledAndANewOneIsPaidAndAnnounced() {
        try (var stage = new MovableStage();
                var shop = new Shop(stage.first, WECHAT, ALIPAY, UNIONPAY)) {
            Provider.outside().forEach(provider -> shop.paid("old-" + provider, provider));

            stage.jump(Duration.ofHours(21));
            assertThat(shop.api.all("/v1/settlements?limit=9"))
                    .as("before 10:00")
                    .isEmpty();
            stage.advance(Duration.ofMinutes(90));

            for (Provider provider : Provider.outside()) {
                assertThat(shop.payment("old-" + provider).get("settled_at")).isNotNull();
                Instant before = stage.now();
                assertThat(Instant.parse(shop.paid("new-" + provider, provider).get("paid_at")))
                        .isBetween(before.minusSeconds(1), stage.now());
                // The receiver checks each webhook's timestamp against the real time.
                shop.awaitEvents("new-" + provider, "payment.paid");
            }
            assertThat(shop.api.all("/v1/discrepancies?limit=9")).isEmpty();
            assertThat(shop.receiver.all())
                    .as("no move repeats a webhook")
                    .map(Receiver.Received::id)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void aNodeOfAnotherProcessFollowsAndOneThatStartsLaterTellsTheSameTime() {
        try (var running = new Infra(STAGE.jdbcUrl, Stage.masterKey())) {
            STAGE.jump(DAY);
            eventually(() -> assertThat(running.clock.offset()).isEqualTo(STAGE.clock.offset()));
        }
        try (var started = new Infra(STAGE.jdbcUrl, Stage.masterKey())) {
            assertThat(started.clock.offset()).isEqualTo(STAGE.clock.offset());
            assertThat(started.clock.realTime()).isCloseTo(Instant.now(), within(1, ChronoUnit.MINUTES));
        }
    }

    @Test
    void whicheverOfTheSandboxAndTheDatabaseIsAheadSetsTheOthersTime() {
        try (var sandbox = Sandbox.start(0, null);
                var control = new SandboxClient(sandbox.url());
                var ahead = new Infra(STAGE.jdbcUrl, Stage.masterKey());
                var fresh = new Infra(Stage.newDatabase(), Stage.masterKey())) {
            new MovableClock(control).add(ahead);
            new MovableClock(control).add(fresh);

            assertThat(fresh.clock.offset()).isPositive().isEqualTo(ahead.clock.offset());
        }
    }

    @Test
    void theCallMovesAheadOnlyAndByAMonthAtMost() {
        try (var shop = new Shop(DEMO)) {
            long before = Long.parseLong(shop.api.get("/demo/clock").expect(200).get("offset_seconds"));
            for (Object seconds : List.of(0, -60, Duration.ofDays(32).toSeconds(), "soon")) {
                assertThat(shop.api
                                .post("/demo/clock", fields("seconds", seconds))
                                .expect(400)
                                .get("field"))
                        .isEqualTo("seconds");
            }

            Http.Answer moved =
                    shop.api.post("/demo/clock", fields("seconds", 90)).expect(200);

            assertThat(Long.parseLong(moved.get("offset_seconds"))).isEqualTo(before + 90);
            assertThat(moved.get("jobs_done")).isEqualTo("true");
            assertThat(shop.sandbox.get("/sandbox/clock").get("offset_ms"))
                    .isEqualTo(Long.toString(STAGE.clock.offset().toMillis()));
        }
    }

    @Test
    void aRequestIsStillSignedWithTheRealTime() {
        try (var shop = new Shop(DEMO)) {
            var key = shop.areas.core.keys.create(Shop.AUTHOR, shop.id, "signed", Set.of(Scope.READ), true);
            long time = Instant.now().getEpochSecond();
            String tag = new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key.signingSecret())
                    .hmacHex("GET\n/v1/payments\n" + time + "\n");

            new Http(DEMO.url(), key.key())
                    .send("GET", "/v1/payments", new byte[0], "PayOnce-Signature", "t=" + time + ",v1=" + tag)
                    .expect(200);
        }
    }

    @Test
    void aStatementPaysNothingForBusinessTime() {
        List<String> plan = Stage.FIRST
                .areas()
                .infra
                .database
                .with(handle -> handle.select("EXPLAIN (VERBOSE, COSTS OFF) SELECT business_now()")
                        .mapTo(String.class)
                        .list());
        assertThat(String.join("", plan)).contains("now()").doesNotContain("business_now", "clock_offset");
    }

    @Test
    void onlyTheDemoCanMoveTheClock() throws IOException {
        assertThat(sourcesThatMatch("FUNCTION clock_offset"))
                .containsExactlyInAnyOrder("MovableClock.java", "V22__business_time.sql");
        assertThat(sourcesThatMatch("new MovableClock|MovableClock::new")).containsExactly("DemoCommand.java");
    }

    /** Those that are named watch the machines, or date a backup. All else is business time. */
    @Test
    void noOtherSqlReadsTheRealTime() throws IOException {
        assertThat(sourcesThatMatch("(?<![\\w.]|Instant )(now|clock_timestamp)\\(\\)(?! \\+ clock_offset)"))
                .filteredOn(name -> !name.matches("V\\d+__.*|\\w+Rules.java"))
                .isSubsetOf(
                        "DatabaseClock.java",
                        "Listener.java",
                        "Controller.java",
                        "Sampler.java",
                        "Overview.java",
                        "HourSums.java",
                        "Backups.java",
                        "PostRestore.java");
    }

    private static List<String> sourcesThatMatch(String regex) throws IOException {
        var names = new ArrayList<String>();
        Pattern pattern = Pattern.compile(regex);
        try (Stream<Path> files = Files.walk(Path.of("src/main"))) {
            for (Path file : files.filter(each -> each.toString().matches(".*\\.(java|sql)"))
                    .toList()) {
                if (pattern.matcher(Files.readString(file)).find()) {
                    names.add(file.getFileName().toString());
                }
            }
        }
        return names;
    }
}
