package dev.payonce.gateway.core.degradation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.degradation.ControlRules.Standing;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControlRulesTest {
    private static final Thresholds LIMITS = Thresholds.USUAL;

    enum Second {
        IDLE(new LoadSample(0, 0, 0, 0, 0, 0)),
        FULL_SPEED(new LoadSample(9000, 0, 9000, 0, 64, 0)),
        SLOW_MACHINE(new LoadSample(20, 0, 20, 20, 256, 0)),
        BURST(new LoadSample(600, 0, 40, 40, 600, 0)),
        QUICK_CROWD(new LoadSample(9000, 0, 9000, 100, 1000, 0)),
        SLOW_CROWD(new LoadSample(500, 0, 500, 400, 1000, 0)),
        FLOOD(new LoadSample(2500, 2000, 500, 500, 1500, 0)),
        EASING(new LoadSample(500, 30, 470, 0, 100, 0)),
        STALL(new LoadSample(2500, 2490, 10, 10, 1000, 0)),
        OUTAGE(new LoadSample(100, 0, 100, 0, 0, 90));

        @SuppressWarnings("ImmutableEnumChecker")
        final LoadSample pressure;

        Second(LoadSample pressure) {
            this.pressure = pressure;
        }
    }

    /** Nodes under the controller, a second at a time. */
    private static final class Fleet {
        final List<LoadReading> nodes = new ArrayList<>();
        Level level = Level.NORMAL;
        long age;

        /** {@code each} has one entry for each node. */
        void pass(int seconds, Second... each) {
            while (nodes.size() < each.length) {
                nodes.add(LoadReading.first("node" + nodes.size()));
            }
            for (int second = 0; second < seconds; second++) {
                for (int i = 0; i < each.length; i++) {
                    nodes.set(i, nodes.get(i).next(each[i].pressure, level, LIMITS));
                }
                ControlRules.decide(new Standing(level, false, ++age), nodes, LIMITS)
                        .ifPresent(move -> {
                            level = move.to();
                            age = 0;
                        });
            }
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            600 FULL_SPEED,                   0
            600 SLOW_MACHINE,                 0
            600 BURST,                        0
            600 QUICK_CROWD,                  0
            600 EASING,                       0
            1 FLOOD 1 IDLE 1 FLOOD,           0
            2 FLOOD,                          1
            4 FLOOD,                          2
            600 FLOOD,                        3
            600 SLOW_CROWD,                   3
            600 OUTAGE,                       2
            600 FLOOD 29 STALL,               3
            600 FLOOD 30 STALL,               4
            6 FLOOD 600 EASING,               3
            6 FLOOD 600 OUTAGE,               2
            6 FLOOD 9 IDLE 1 FLOOD 9 IDLE,    3
            6 FLOOD 10 IDLE,                  2
            36 STALL 40 IDLE,                 0
            """)
    void itEndsAtTheLevelThatHelps(String story, int level) {
        var fleet = new Fleet();
        String[] words = story.split(" ", -1);
        for (int i = 0; i < words.length; i += 2) {
            fleet.pass(Integer.parseInt(words[i]), Second.valueOf(words[i + 1]));
        }
        assertThat(fleet.level.number()).isEqualTo(level);
    }

    @Test
    void halfOfTheNodesTakeItUpAndOnlyAllBringItDown() {
        var fleet = new Fleet();
        fleet.pass(60, Second.FLOOD, Second.IDLE, Second.IDLE);
        assertThat(fleet.level).isEqualTo(Level.NORMAL);
        fleet.pass(60, Second.FLOOD, Second.FLOOD, Second.IDLE);
        fleet.pass(60, Second.FLOOD, Second.IDLE, Second.IDLE);
        assertThat(fleet.level).isEqualTo(Level.QUEUE);
    }

    @Property(seed = "7", tries = 200)
    void itNeverSkipsAStepOrFlapsAndAlwaysComesBack(
            @ForAll @Size(max = 30) List<Second> story, @ForAll @IntRange(min = 1, max = 35) int secondsEach) {
        var fleet = new Fleet();
        for (Second second : story) {
            for (int i = 0; i < secondsEach; i++) {
                int before = fleet.level.number();
                long age = fleet.age + 1;
                fleet.pass(1, second);
                int step = fleet.level.number() - before;
                assertThat(step).isBetween(age < LIMITS.calmSeconds() ? 0 : -1, age < LIMITS.climbSeconds() ? 0 : 1);
            }
        }
        fleet.pass(4 * LIMITS.calmSeconds(), Second.IDLE);
        assertThat(fleet.level).isEqualTo(Level.NORMAL);
    }
}
