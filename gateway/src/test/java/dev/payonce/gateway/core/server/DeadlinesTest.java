package dev.payonce.gateway.core.server;

import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.payonce.gateway.app.Gateway;
import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.providers.channel.ChannelId;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Audited
@Execution(CONCURRENT)
class DeadlinesTest {
    private static final String TIMEOUT = "PayOnce-Timeout-Ms";
    private static final byte[] NO_BODY = new byte[0];

    /** Stands before the stage's PostgreSQL, and holds back any message with a marker in it until it is told to go on. */
    private static final class Relay implements AutoCloseable {
        private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        private final URI database = URI.create(Stage.newDatabase().substring("jdbc:".length()));
        private final Map<String, CompletableFuture<Boolean>> held = new ConcurrentHashMap<>();

        Relay() throws IOException {
            Thread.startVirtualThread(this::accept);
        }

        /** Under TLS, which Citus turns on by itself, no marker could be seen. */
        String jdbcUrl() {
            String relayed =
                    database.toString().replace(":" + database.getPort() + "/", ":" + server.getLocalPort() + "/");
            return "jdbc:" + relayed + "&sslmode=disable";
        }

        /** The answer to a call during which the database hangs. The driver alone would wait ten seconds. */
        Answer hangingAt(String marker, Supplier<Answer> call) {
            held.put(marker, new CompletableFuture<>());
            try {
                return call.get();
            } finally {
                held.remove(marker).complete(true);
            }
        }

        private void accept() {
            try {
                while (true) {
                    Socket client = server.accept();
                    var postgres = new Socket(database.getHost(), database.getPort());
                    Thread.startVirtualThread(() -> copy(client, postgres));
                    Thread.startVirtualThread(() -> copy(postgres, client));
                }
            } catch (IOException _) {
                // Closed.
            }
        }

        private void copy(Socket from, Socket to) {
            try (from;
                    to) {
                to.setTcpNoDelay(true);
                byte[] buffer = new byte[1 << 16];
                for (int read; (read = from.getInputStream().read(buffer)) > 0; ) {
                    String message = new String(buffer, 0, read, ISO_8859_1);
                    held.forEach((marker, thaw) -> {
                        if (message.contains(marker)) {
                            thaw.join();
                        }
                    });
                    to.getOutputStream().write(buffer, 0, read);
                }
            } catch (IOException _) {
                // One side has hung up.
            }
        }

        @Override
        public void close() throws IOException {
            server.close();
        }
    }

    @Test
    void aCallToAHungDatabaseIsToldThatItsOutcomeIsUnknownAndARepeatChargesOnce() throws IOException {
        try (var relay = new Relay();
                var node = Stage.Node.start(relay.jdbcUrl(), Stage.LOOPBACK, _ -> _ -> {});
                var shop = new Shop(node, WECHAT)) {
            Map<String, Object> sale =
                    Shop.sale("hung-order", "subject", "hung-subject", "pay_code", payCode(WECHAT, "pay"));
            // With the shortened timeouts, a slow machine would find the pay code too old to send.
            ChannelSpec quick =
                    shop.areas.providers.channels.of(shop.id).getFirst().spec();
            shop.put(new ChannelSpec(WECHAT, quick.name(), quick.url(), quick.credentials(), 1, true, Map.of()));
            shop.paid("warm", WECHAT);

            assertUnknown(relay.hangingAt("hung-order", () -> shop.api.post("/v1/payments", sale)));
            shop.api.get("/v1/payments/hung-order").expect(404);
            assertUnknown(relay.hangingAt(
                    "hung-list",
                    () -> shop.api.send("GET", "/v1/payments?terminal=hung-list", NO_BODY, TIMEOUT, "300")));
            assertUnknown(relay.hangingAt("hung-subject", () -> shop.api.post("/v1/payments", sale)));

            // Had the call waited for the driver to give up, its connection would be gone and the commit with it.
            eventually(() -> shop.payment("hung-order"));
            shop.await("hung-order", "paid");
            shop.api.post("/v1/payments", sale).expect(200);
            assertThat(shop.kept()).isEqualTo(2 * 1850);
        }
    }

    @Test
    void aStatedTimeoutEndsAWaitThatWasAskedToLastLonger() {
        try (var shop = new Shop()) {
            shop.pay("open").expect(201);

            // The test's client gives up after a minute.
            Answer answer = shop.api.send("GET", "/v1/payments/open?wait=120", NO_BODY, TIMEOUT, "3000");

            assertThat(answer.expect(200).get("status")).isEqualTo("accepted");
        }
    }

    @Test
    void theWaitForAProviderEndsBeforeTheCallersTimeoutEvenAcrossBorders() {
        var budget = new TimeBudget(Clock.systemUTC());
        assertThat(budget.left()).isLessThan(TimeBudget.REQUEST);
        budget.crossBorder();
        assertThat(budget.left()).isStrictlyBetween(TimeBudget.REQUEST, TimeBudget.CROSS_BORDER);

        TimeBudget.deadline(Duration.ofMillis(500))
                .run(() -> assertThat(budget.left()).isLessThanOrEqualTo(Duration.ofMillis(400)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"199", "-1", "1.5", "soon", "10000000"})
    void aTimeoutThatCannotBeKeptIsRefusedByName(String timeout) {
        Answer answer = new Http(Stage.FIRST.url(), null).send("GET", "/v1/payments/any", NO_BODY, TIMEOUT, timeout);

        assertThat(answer.expect(400).get("field")).isEqualTo(TIMEOUT);
    }

    @Test
    void timeoutsThatDoNotNestAreRefusedAtChangeAndAtStartNamingThePair() {
        try (var node = Stage.Node.start(Stage.newDatabase(), Stage.LOOPBACK, _ -> _ -> {});
                var shop = new Shop(node, WECHAT)) {
            var channel = new ChannelId(shop.id, WECHAT, "main");
            ChannelSpec spec = shop.areas.providers.channels.get(channel).spec();
            assertThatThrownBy(() -> shop.put(new ChannelSpec(
                            WECHAT, "main", spec.url(), spec.credentials(), 1, true, Map.of("hard_limit_ms", "1100"))))
                    .hasMessage("hard_limit must be above the wait for an answer, 1100 ms");

            shop.areas.infra.database.with(
                    handle -> handle.execute("UPDATE channel SET tuning = '{\"reverse_after_ms\":\"45000\"}'"));
            var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
            assertThatThrownBy(() -> Gateway.start(shop.areas, address, null, _ -> {}))
                    .hasMessageContainingAll("wechat/main", "reverse_after", "give_up_after");

            shop.put(spec);
            shop.areas.providers.channels.checkTimeouts();
        }
    }

    private static void assertUnknown(Answer answer) {
        assertThat(answer.expect(504).get("code")).isEqualTo("outcome_unknown");
    }
}
