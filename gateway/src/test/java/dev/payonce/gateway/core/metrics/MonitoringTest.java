package dev.payonce.gateway.core.metrics;

import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.instruction.NextAction;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Audited
class MonitoringTest {
    private static final Path RULES = Path.of("../docs/prometheus-alerts.yml");
    private static final Path MANUAL = Path.of("../docs/monitoring.md");
    private static final Pattern SELECTOR = Pattern.compile("\\b((?:payonce|jvm|process)_[a-z_]+)(\\{[^}]*})?");
    private static final Pattern MATCHER = Pattern.compile("\\w+=\"[^\"]*\"");

    @AutoClose
    private static final Shop SHOP = new Shop(WECHAT);

    @BeforeAll
    static void trade() {
        Map<String, Object> sale = Shop.sale("on-second", "pay_code", payCode(WECHAT, "pay"));
        SHOP.at(Stage.SECOND).post("/v1/payments", sale).expect(201);
        SHOP.await("on-second", "paid");
        SHOP.api.post("/v1/payments", sale).expect(200);
        SHOP.pay("declined", "pay_code", payCode(WECHAT, "decline")).expect(201);
        SHOP.pay("in-doubt", "pay_code", payCode(WECHAT, "charge_then_error")).expect(201);
        SHOP.awaitEvents("declined", "payment.failed");
        SHOP.awaitEvents("in-doubt", "payment.paid");
    }

    private static Http operator(Scope scope) {
        return new Http(
                Stage.FIRST.url(),
                SHOP.areas
                        .core
                        .keys
                        .create(Shop.AUTHOR, null, "test", Set.of(scope), false)
                        .key());
    }

    private static String scrape() {
        return operator(Scope.METRICS).get("/metrics").expect(200).text();
    }

    @Test
    void metricsAreForTheOperatorAndTheirKeyOpensNothingElse() {
        new Http(Stage.FIRST.url(), null).get("/metrics").expect(401);
        SHOP.api.get("/metrics").expect(403);
        operator(Scope.ADMIN).get("/metrics").expect(200);
        operator(Scope.METRICS).get("/v1/admin/overview").expect(403);
    }

    @Test
    void nothingThatACallerSendsBecomesALabel() {
        SHOP.api.get("/v1/payments/my-own-words").expect(404);
        SHOP.api.get("/my-own-words").expect(404);
        SHOP.api.get("/assets/my-own-words.js").expect(404);
        SHOP.api.send("MYOWNWORDS", "/health", new byte[0]);

        assertThat(scrape())
                .contains("route=\"GET /v1/payments/{order_no}\",status=\"404\"", "route=\"other\"")
                .doesNotContain("my-own-words", "MYOWNWORDS", "in-doubt", "merchant=");
    }

    @Test
    void theExampleRulesNameOnlyMetricsAndLabelsThatExist() throws IOException {
        List<String> series = scrape().lines().toList();

        assertThat(SELECTOR.matcher(Files.readString(RULES)).results())
                .hasSizeGreaterThan(5)
                .allSatisfy(selector -> {
                    List<String> labels = MATCHER.matcher(requireNonNullElse(selector.group(2), ""))
                            .results()
                            .map(MatchResult::group)
                            .toList();
                    assertThat(series)
                            .as(selector.group())
                            .anyMatch(line -> line.matches(selector.group(1) + "[{ ].*")
                                    && labels.stream().allMatch(line::contains));
                });
    }

    @Test
    void theManualListsEveryMetric() throws IOException {
        String manual = Files.readString(MANUAL);

        assertThat(Pattern.compile("# TYPE (payonce_\\w+)(?<!_max) ")
                        .matcher(scrape())
                        .results())
                .isNotEmpty()
                .allSatisfy(metric -> assertThat(manual).contains("`" + metric.group(1) + "`"));
    }

    @Test
    void theOverviewAddsUpTheNodesAndShowsAMerchantOnlyItsOwn() {
        eventually(() -> {
            Stream.of(Stage.FIRST, Stage.SECOND)
                    .forEach(node -> node.areas().core.degradation.sampler.sample());
            Answer own = SHOP.api.get("/v1/overview?minutes=60").expect(200);

            assertThat(Stream.of("recorded", "replayed", "paid", "failed").map(count -> own.get("/totals/" + count)))
                    .containsExactly("3", "1", "2", "1");
            assertThat(own.list("hops"))
                    .map(hop -> hop.required("hop").asString() + " " + hop.required("budget_ms"))
                    .contains("record 1000", "provider 1100", "request 1200", "webhook 10000");
            assertThat(own.list("channels")).singleElement().satisfies(channel -> {
                assertThat(channel.required("outcomes").toString()).contains("\"unknown\":1");
                assertThat(channel.required("count").asInt()).isEqualTo(3);
                assertThat(channel.required("p95_series_ms")).hasSameSizeAs(own.list("points"));
            });
            assertThat(own.list("points"))
                    .allMatch(point -> point.required("backlog").isNull());
        });

        Http admin = operator(Scope.ADMIN);
        assertThat(admin.get("/v1/admin/overview?minutes=60").expect(200).list("points"))
                .anyMatch(point -> point.required("nodes").asInt() >= 2);
        assertThat(admin.get("/v1/admin/overview?minutes=60&merchant=" + SHOP.id)
                        .get("/totals/paid"))
                .isEqualTo("2");
        assertThat(admin.get("/v1/admin/overview?minutes=61").expect(400).get("field"))
                .isEqualTo("minutes");
        try (var stranger = new Shop()) {
            assertThat(stranger.api.get("/v1/overview").expect(200).list("channels"))
                    .isEmpty();
        }
    }

    @Test
    void timesAddUpAcrossSamplesAndErrOnTheSlowSide() {
        var quick = new Histogram();
        var slow = new Histogram();
        IntStream.range(0, 98).forEach(_ -> quick.add(Duration.ofMillis(41), Duration.ofMillis(1200)));
        Stream.of(1201, 40_000).forEach(ms -> slow.add(Duration.ofMillis(ms), Duration.ofMillis(1200)));

        quick.add(Json.MAPPER.readValue(Json.write(slow), Histogram.class));

        assertThat(quick.summary()).isEqualTo(new Histogram.Summary(100, 1200, 2, 50, 50, 1500, 40_000));
    }

    /** Each merchant is its unknown outcomes, over its sends. */
    @ParameterizedTest
    @CsvSource({
        "900/900, 0",
        "900/900 0/10, 0",
        "900/900 0/10 0/10, 0",
        "9/9 9/9 9/9, 0",
        "90/90 8/10 0/10, 80",
        "9/10 9/10 0/10 0/10, 0"
    })
    void unknownOutcomesCountOnlyWhenMostMerchantsHaveThem(String merchants, int percent) {
        var metrics = new Metrics();
        String[] each = merchants.split(" ", -1);
        for (int merchant = 0; merchant < each.length; merchant++) {
            String[] share = each[merchant].split("/", -1);
            var channel = new ChannelName(merchant, merchant, WECHAT, "main");
            for (int send = 0; send < Integer.parseInt(share[1]); send++) {
                String outcome = send < Integer.parseInt(share[0]) ? "unknown" : "succeeded";
                metrics.call(channel, Hop.PROVIDER, NextAction.Step.SEND, outcome, Duration.ZERO, Duration.ZERO);
            }
        }

        assertThat(Sampler.unknownPercent(metrics.takeTallies().values())).isEqualTo(percent);
    }
}
