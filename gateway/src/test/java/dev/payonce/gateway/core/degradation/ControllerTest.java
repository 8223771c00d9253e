package dev.payonce.gateway.core.degradation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.metrics.Metrics;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Two nodes on a database of their own. Neither is started, so the test decides when each second passes. */
class ControllerTest {
    private static final LoadSample IDLE = new LoadSample(0, 0, 0, 0, 0, 0);
    private static final LoadSample FLOODED = new LoadSample(2500, 2000, 500, 500, 1500, 0);
    private static final String DATABASE = Stage.newDatabase();

    @AutoClose
    private static final Areas ONE = areas();

    @AutoClose
    private static final Areas TWO = areas();

    private static LoadSample pressure = IDLE;
    private static final List<Controller> CONTROLLERS = Stream.of(ONE, TWO)
            .map(node -> new Controller(
                    new DegradationSwitches(node.core.switches), node.infra.database, node.core.alerts, () -> pressure))
            .toList();

    private static Areas areas() {
        return new Areas(DATABASE, new byte[Vault.KEY_BYTES], URI.create("http://127.0.0.1"), Stage.LOOPBACK);
    }

    @AfterEach
    void calmDown() {
        assertThat(levelAfter(45, IDLE)).isZero();
    }

    @Test
    void twoNodesClimbAndComeDownAsOneAndRecordEachStepOnce() {
        long before = ONE.core.switches.view(DegradationSwitches.LEVEL, null).version();

        assertThat(levelAfter(40, FLOODED)).isEqualTo(3);
        assertThat(levelAfter(5, IDLE)).isEqualTo(3);
        assertThat(levelAfter(40, IDLE)).isZero();

        List<Map<String, Object>> record = ONE.infra.database.with(handle -> handle.select(
                        "SELECT * FROM rule_change WHERE rule = 'degradation' AND id > ? ORDER BY id", before)
                .mapToMap()
                .list());
        assertThat(record)
                .extracting(row -> tuple(row.get("actor"), row.get("from_value") + ">" + row.get("to_value")))
                .containsExactlyElementsOf(Stream.of("0>1", "1>2", "2>3", "3>2", "2>1", "1>0")
                        .map(step -> tuple("controller", step))
                        .toList());
        assertThat(record.getFirst().get("reason")).asString().contains("saturation", "2000 found the queue full");
    }

    @Test
    void aPersonsLevelStandsUntilTheyHandItBack() {
        assertThat(levelAfter(12, FLOODED)).isEqualTo(3);
        byHand(2);
        assertThat(levelAfter(10, FLOODED)).isEqualTo(2);
        assertThat(levelAfter(15, IDLE)).isEqualTo(2);
        assertThat(CONTROLLERS.getFirst().view().heldBy()).isEqualTo("test");

        levelAfter(3, FLOODED);
        byHand(1);
        byHand(0);
        assertThat(levelAfter(10, FLOODED))
                .as("under the strain that they overruled")
                .isZero();
        levelAfter(1, IDLE);
        assertThat(levelAfter(12, FLOODED)).as("under a new one").isEqualTo(3);
    }

    @Test
    void switchedOffItMovesNothing() {
        ONE.core.switches.set(Shop.AUTHOR, DegradationSwitches.CONTROLLER, null, false);
        assertThat(levelAfter(10, FLOODED)).isZero();
        ONE.core.switches.set(Shop.AUTHOR, DegradationSwitches.CONTROLLER, null, true);
        assertThat(levelAfter(10, FLOODED)).isPositive();
    }

    @Test
    void aLineThatIsFullForOneMerchantHasRoomForAnotherAndReportsTheStrain() {
        try (var line = new PaymentQueue(new DegradationSwitches(ONE.core.switches), new Metrics())) {
            List<QueueTicket> taken = Stream.generate(() -> line.admit(new MerchantId(1), Level.NORMAL))
                    .limit(PaymentQueue.CAPACITY)
                    .filter(Objects::nonNull)
                    .toList();

            assertThat(taken.getFirst().position()).isNull();
            assertThat(taken.getLast().position().place()).isEqualTo(2 * PaymentQueue.BURST);
            try (QueueTicket other = line.admit(new MerchantId(2), Level.NORMAL)) {
                assertThat(other.position().place()).isEqualTo(2);
            }
            assertThat(line.takePressure(0).strain(Thresholds.USUAL)).contains(LoadSample.Strain.STALL);
            taken.forEach(QueueTicket::close);
            assertThat(line.length()).isZero();
            assertThat(line.admit(new MerchantId(1), Level.NORMAL).position()).isNull();
        }
    }

    private static void byHand(long level) {
        ONE.core.switches.set(Shop.AUTHOR, DegradationSwitches.LEVEL, null, level);
    }

    /** Both nodes start each second from the same level, so both reach each decision. */
    private static long levelAfter(int seconds, LoadSample now) {
        pressure = now;
        for (int second = 0; second < seconds; second++) {
            Stream.of(ONE, TWO).forEach(node -> node.core.switches.refresh());
            CONTROLLERS.forEach(Controller::tick);
        }
        ONE.core.switches.refresh();
        return ONE.core.switches.get(DegradationSwitches.LEVEL);
    }
}
