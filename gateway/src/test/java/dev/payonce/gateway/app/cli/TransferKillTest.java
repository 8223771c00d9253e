package dev.payonce.gateway.app.cli;

import static dev.payonce.gateway.support.FaultyLine.Fate.ANSWER_LOST;
import static dev.payonce.gateway.support.FaultyLine.Fate.DELIVERED;
import static dev.payonce.gateway.support.FaultyLine.Fate.REPEATED;
import static dev.payonce.gateway.support.FaultyLine.Fate.REQUEST_LOST;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.app.cli.Operator.Run;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.postgres.PrivatePostgres;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.operations.audit.Audit;
import dev.payonce.gateway.support.BankClient;
import dev.payonce.gateway.support.FaultyLine;
import dev.payonce.gateway.support.FaultyLine.Fate;
import dev.payonce.gateway.support.FaultyLine.Sent;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.net.URI;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import tools.jackson.databind.JsonNode;

/**
 * Two real gateways, each with its own database, send to each other. In each direction a transfer is parked at every
 * step of the protocol while others flow over a bad line, and then each gateway gets a {@code kill -9}. So each dies at
 * every step, both as the sender and as the receiver.
 */
@Execution(ExecutionMode.CONCURRENT)
class TransferKillTest {
    private static final long BALANCE = 1_000_000;
    private static final int MAX_LOSSES = 4;
    private static final int FLOWS = 4;
    private static final int FLOW_LENGTH = 4;

    /**
     * A transfer that the line keeps at one step.
     *
     * @param passed the types of message that get through
     * @param unanswered the types that arrive, and whose answer is lost. The rest never arrive
     * @param awaited the sender's last message at that step
     * @param there the receiver's state at that step
     */
    private record Parked(
            String name,
            String passed,
            String unanswered,
            String awaited,
            boolean cancelled,
            String there,
            String ending) {
        Fate fate(Sent sent) {
            String type = sent.get("type");
            return passed.contains(type) ? DELIVERED : unanswered.contains(type) ? ANSWER_LOST : REQUEST_LOST;
        }

        String payee() {
            return ending.equals("payee_unknown") ? "nobody" : "payee";
        }
    }

    private static final List<Parked> STEPS = List.of(
            new Parked("prepare-lost", "", "", "prepare", false, null, "succeeded"),
            new Parked("id-lost", "", "prepare", "prepare", false, "prepared", "succeeded"),
            new Parked("refusal-lost", "", "prepare", "prepare", false, "refused", "payee_unknown"),
            new Parked("money-lost", "prepare query", "", "commit", false, "prepared", "succeeded"),
            new Parked("query-lost", "prepare", "commit", "query", false, "credited", "succeeded"),
            new Parked("confirmation-lost", "prepare", "commit query", "query", false, "credited", "succeeded"),
            new Parked("cancel-lost", "prepare", "", "commit", true, "prepared", "cancelled"),
            new Parked("cancel-unconfirmed", "prepare", "cancel", "commit", true, "cancelled", "cancelled"),
            new Parked("cancel-overtook", "", "cancel", "prepare", true, "cancelled", "cancelled"),
            new Parked("cancel-too-late", "prepare", "commit cancel", "query", true, "credited", "succeeded"));

    /** One installation, and what it has been asked to send. Every transfer has an amount of its own. */
    private static final class Side implements AutoCloseable {
        final Map<String, Long> amounts = new ConcurrentHashMap<>();
        final AtomicLong lastAmount = new AtomicLong();
        final Operator operator;
        final Folder data;
        Run gateway;
        BankClient bank;
        FaultyLine line;

        Side(Path home) {
            operator = new Operator(home);
            data = new Folder(home.resolve(Folder.PRODUCTION));
            operator.environment.put("PAYONCE_WEBHOOK_NETWORKS", "127.0.0.1");
            operator.environment.put("PAYONCE_PORT", Integer.toString(Stage.freePort()));
        }

        void open() {
            gateway = operator.start("serve");
            URI url = gateway.awaitUrl();
            try (Areas areas = beside()) {
                MerchantId merchant =
                        areas.core.merchants.create(Shop.AUTHOR, "bank").id();
                bank = new BankClient(new Http(
                        url,
                        areas.core
                                .keys
                                .create(
                                        Shop.AUTHOR,
                                        merchant,
                                        "teller",
                                        EnumSet.complementOf(EnumSet.copyOf(Scope.INSTALLATION)),
                                        false)
                                .key()));
            }
            bank.open("payee", 0);
            STEPS.forEach(step -> bank.open(step.name(), BALANCE));
            IntStream.range(0, FLOWS).forEach(flow -> bank.open("flow" + flow, BALANCE));
        }

        /** What a command beside the gateway would open, without the cost of one more JVM. It claims no work. */
        Areas beside() {
            var database = new DatabaseUrl(PrivatePostgres.running(data.path()).orElseThrow());
            return MasterKey.parse("master.key", Operator.read(data.masterKey()).strip())
                    .unlock(database, URI.create("http://127.0.0.1"), Stage.LOOPBACK);
        }

        void assertAuditHolds() {
            try (Areas areas = beside()) {
                assertThat(new Audit(areas.infra.database).run()).isNotEmpty().allMatch(Audit.Finding::holds);
            }
        }

        void send(String number, String from, String to) {
            amounts.put(number, lastAmount.incrementAndGet());
            eventually(() -> assertThat(
                            bank.send(number, from, to, amounts.get(number)).status())
                    .isIn(200, 201));
        }

        void startFlows(String round) {
            atOnce(FLOWS, flow -> {
                IntStream.range(0, FLOW_LENGTH).forEach(i -> send(round + flow + "-" + i, "flow" + flow, "payee"));
                return flow;
            });
        }

        void killAndRestart() {
            gateway.kill();
            gateway = operator.start("serve");
            gateway.awaitUrl();
        }

        List<JsonNode> incoming() {
            return bank.api().all("/v1/incoming-transfers?limit=200");
        }

        long total(String field) {
            return bank.api().all("/v1/accounts?limit=200").stream()
                    .mapToLong(account -> account.required(field).asLong())
                    .sum();
        }

        @Override
        public void close() {
            Optional.ofNullable(line).ifPresent(FaultyLine::close);
            operator.close();
        }
    }

    private final Random dice = new Random(5);
    private final Map<String, Integer> losses = new HashMap<>();

    @Test
    void eachTransferIsCreditedOnceAndTheTotalIsUnchanged(@TempDir Path homeA, @TempDir Path homeB) {
        try (var a = new Side(homeA);
                var b = new Side(homeB)) {
            bothWays(a, b, (side, _) -> side.open());
            a.line = a.bank.lineTo(b.bank, BALANCE);
            b.line = b.bank.lineTo(a.bank, BALANCE);
            long total = a.total("balance") + b.total("balance");
            bothWays(a, b, this::park);

            bothWays(a, b, (side, _) -> side.startFlows("first"));
            a.killAndRestart();
            bothWays(a, b, (side, _) -> side.startFlows("second"));
            b.killAndRestart();

            bothWays(a, b, TransferKillTest::assertStillParked);
            bothWays(a, b, (side, _) -> side.line.follow(this::badLuck));
            bothWays(
                    a,
                    b,
                    (side, _) -> side.amounts
                            .keySet()
                            .forEach(number -> assertThat(side.bank.ending(number))
                                    .as(number)
                                    .isEqualTo(
                                            parked(number).map(Parked::ending).orElse("succeeded"))));
            bothWays(a, b, (side, _) -> deliverEverythingAgain(side.line));

            bothWays(a, b, TransferKillTest::assertCreditedOnce);
            assertThat(a.total("balance") + b.total("balance")).isEqualTo(total);
            assertThat(a.total("held") + b.total("held")).isZero();
            assertThat(a.bank.position()).containsExactly(-b.bank.position().getFirst(), 0L, 0L);
            bothWays(a, b, (side, _) -> side.assertAuditHolds());
        }
    }

    /** Behind each parked transfer another waits for its turn. */
    private void park(Side from, Side to) {
        from.line.follow(
                sent -> parked(sent.get("remark")).map(step -> step.fate(sent)).orElseGet(() -> badLuck(sent)));
        for (Parked step : STEPS) {
            from.send(step.name(), step.name(), step.payee());
            from.send("after-" + step.name(), step.name(), "payee");
        }
        for (Parked step : STEPS) {
            from.bank.awaitMessage(step.name(), step.awaited() + " unknown");
            if (step.cancelled()) {
                from.bank.cancel(step.name()).expect(200);
            }
        }
        eventually(() -> assertStillParked(from, to));
    }

    private static void assertStillParked(Side from, Side to) {
        var states = new HashMap<String, String>();
        to.incoming()
                .forEach(transfer -> states.put(
                        transfer.required("remark").asString(),
                        transfer.required("state").asString()));
        for (Parked step : STEPS) {
            assertThat(from.bank.get(step.name()).get("status")).as(step.name()).isEqualTo("accepted");
            assertThat(from.bank.get("after-" + step.name()).get("stage"))
                    .as(step.name())
                    .isEqualTo("queued");
            assertThat(states.get(step.name())).as(step.name()).isEqualTo(step.there());
        }
    }

    /** An account loses only so many messages, so the test's length does not hang on the dice. */
    private synchronized Fate badLuck(Sent sent) {
        Fate fate = List.of(DELIVERED, DELIVERED, DELIVERED, REPEATED, REPEATED, REQUEST_LOST, ANSWER_LOST)
                .get(dice.nextInt(7));
        boolean lost = fate == REQUEST_LOST || fate == ANSWER_LOST;
        return lost && losses.merge(sent.get("from_account"), 1, Integer::sum) > MAX_LOSSES ? REPEATED : fate;
    }

    /** The first message of each type about each transfer, whether or not it arrived then, and newest first. */
    private static void deliverEverythingAgain(FaultyLine line) {
        var first = new LinkedHashMap<String, Sent>();
        line.sent().forEach(sent -> first.putIfAbsent(sent.get("number") + sent.get("type"), sent));
        first.sequencedValues().reversed().forEach(line::deliver);
    }

    private static void assertCreditedOnce(Side from, Side to) {
        Map<String, Long> succeeded = new HashMap<>(from.amounts);
        succeeded
                .keySet()
                .removeIf(number -> parked(number)
                        .filter(step -> !step.ending().equals("succeeded"))
                        .isPresent());
        assertThat(to.bank.api().all("/v1/accounts/payee/statement?limit=200"))
                .map(line -> line.required("amount").asLong())
                .containsExactlyInAnyOrderElementsOf(succeeded.values());
        assertThat(to.incoming()).hasSameSizeAs(from.amounts.keySet());
    }

    private static Optional<Parked> parked(String number) {
        return STEPS.stream().filter(step -> step.name().equals(number)).findFirst();
    }

    private static void bothWays(Side a, Side b, BiConsumer<Side, Side> step) {
        atOnce(2, way -> {
            step.accept(way == 0 ? a : b, way == 0 ? b : a);
            return way;
        });
    }
}
