package dev.payonce.gateway.core.degradation;

import dev.payonce.gateway.core.change.Switch;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.limit.Rate;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The switches of degradation, read from memory. */
public record DegradationSwitches(Switches switches) {
    public static final Switch<Long> LEVEL = Switch.whole(
                    "degradation",
                    0,
                    0,
                    Level.CLOSED.number(),
                    "The step of the retreat. 1: no vouchers or promotions. 2: no large or off-us payments. "
                            + "3: new payments queue. 4: no new payments.")
            .stepwise((at, goal) -> at + Long.signum(goal - at));
    public static final Switch<Boolean> CONTROLLER =
            Switch.of("controller", Boolean.class, true, "Whether the step of the retreat changes by itself.");
    public static final Switch<Long> PAYMENT_RATE = Switch.whole(
                    "payments_per_second",
                    200,
                    0,
                    1_000_000,
                    "New payments that a merchant may make on each node, in bursts of five seconds' worth. 0 is no limit.")
            .forEachMerchant();
    public static final Switch<Long> READ_RATE = Switch.whole(
                    "reads_per_second",
                    2000,
                    0,
                    1_000_000,
                    "GET calls that a merchant may make on each node, in bursts of five seconds' worth. 0 is no limit.")
            .forEachMerchant();

    static final Switch<Thresholds> THRESHOLDS = Switch.of(
            "controller_thresholds", Thresholds.class, Thresholds.USUAL, "When the controller climbs and comes down.");
    static final Switch<Long> LARGE_AMOUNT = Switch.whole(
                    "large_amount",
                    100_000,
                    1,
                    Long.MAX_VALUE,
                    "From step 2, a payment of more minor units than this is turned away.")
            .forEachMerchant();
    static final Switch<MainChannels> MAIN_CHANNELS = Switch.of(
                    "main_channels",
                    MainChannels.class,
                    new MainChannels(Provider.outside()),
                    "From step 2, only these providers and the merchant's own wallet are taken.")
            .forEachMerchant();
    static final Switch<Long> QUEUE_WAIT = Switch.whole(
            "queue_wait_ms",
            3000,
            100,
            10_000,
            "A payment that would wait longer than this is not let into the queue.");
    static final Switch<Long> QUEUE_RATE = Switch.whole(
            "queue_sends_per_second",
            0,
            0,
            1_000_000,
            "From step 3, how fast each node's queue is sent. 0 is as fast as the node can.");

    /** The providers whose payments are on-us. */
    record MainChannels(List<Provider> providers) {
        MainChannels {
            if (providers == null || providers.isEmpty() || providers.stream().anyMatch(Objects::isNull)) {
                throw Refusal.invalid("value", "must name at least one provider");
            }
        }
    }

    void define() {
        Stream.of(LEVEL, CONTROLLER, THRESHOLDS, LARGE_AMOUNT, MAIN_CHANNELS, QUEUE_WAIT, QUEUE_RATE)
                .forEach(switches::define);
        Stream.of(PAYMENT_RATE, READ_RATE).forEach(switches::define);
    }

    Level level() {
        return Level.of(switches.get(LEVEL));
    }

    Duration queueWait() {
        return Duration.ofMillis(switches.get(QUEUE_WAIT));
    }

    Rate queueRate() {
        return Rate.perSecond(
                level().atLeast(Level.QUEUE) ? switches.get(QUEUE_RATE).intValue() : 0);
    }
}
