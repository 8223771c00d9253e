package dev.payonce.gateway.core.degradation;

import dev.payonce.gateway.core.change.Switch;
import dev.payonce.gateway.core.metrics.Metrics;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.http.Problem;
import dev.payonce.gateway.infra.limit.Rate;
import dev.payonce.gateway.infra.limit.Throttle;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides what new business is let in. It does no I/O, so turning a request away costs almost nothing. Ask it only
 * after looking for a repeat, which is replayed at every level.
 */
public final class AdmissionControl {
    public static final String CLOSED = "entrance_closed";
    public static final String LARGE = "large_amount_paused";

    /** From degradation level 1, vouchers and promotions are off. */
    static final ProblemCode MARKETING_PAUSED = new ProblemCode(Refusal.Kind.SHED, "marketing_paused");

    /** From degradation level 2, the amount is too large. */
    static final ProblemCode LARGE_AMOUNT_PAUSED = new ProblemCode(Refusal.Kind.SHED, LARGE);

    /** From degradation level 2, the provider is not one of the main channels. */
    static final ProblemCode CHANNEL_PAUSED = new ProblemCode(Refusal.Kind.SHED, "channel_paused");

    /** At degradation level 4, no new payment is taken. */
    static final ProblemCode PAYMENTS_PAUSED = new ProblemCode(Refusal.Kind.SHED, CLOSED);

    /** The payment would wait too long to be sent. */
    static final ProblemCode QUEUE_FULL = new ProblemCode(Refusal.Kind.SHED, "queue_full");

    /** The merchant is over its limit of calls a second. */
    static final ProblemCode RATE_LIMITED = new ProblemCode(Refusal.Kind.THROTTLED, "rate_limited");

    private static final int BURST_SECONDS = 5;

    /**
     * What a till needs in order to explain the degradation level.
     *
     * @param level From 0, which is normal, to 4, at which no new payment is taken.
     * @param largeAmount From level 2, a payment of more minor units than this is turned away.
     * @param mainChannels From level 2, other providers than these are turned away.
     */
    record ServiceLevel(int level, long largeAmount, List<Provider> mainChannels) {}

    private record Limited(MerchantId merchant, String what) {}

    private final Throttle<Limited> rates = new Throttle<>(Rate.perSecond(0));
    private final DegradationSwitches settings;
    private final PaymentQueue queue;
    private final Metrics metrics;

    AdmissionControl(DegradationSwitches settings, PaymentQueue queue, Metrics metrics) {
        this.settings = settings;
        this.queue = queue;
        this.metrics = metrics;
    }

    public Level level() {
        return settings.level();
    }

    ServiceLevel serviceLevel(MerchantId merchant) {
        return new ServiceLevel(level().number(), largeAmount(merchant), mainChannels(merchant));
    }

    /** For each new voucher, and each new use of a voucher or a promotion. */
    public void requireMarketing(MerchantId merchant) {
        if (level().atLeast(Level.NO_MARKETING) || held(merchant)) {
            throw paused(
                    merchant, MARKETING_PAUSED, "Vouchers and promotions are paused. Payments without them go on.");
        }
    }

    /** Refuses a new payment or attempt that the level turns away. A checkout has no {@code provider} yet. */
    public void requireOpen(MerchantId merchant, Money due, @Nullable Provider provider) {
        if (level() == Level.CLOSED) {
            throw paused(merchant, PAYMENTS_PAUSED, "New payments are paused. Those already made are not affected.");
        }
        if (!takes(merchant, due)) {
            throw paused(merchant, LARGE_AMOUNT_PAUSED, "Amounts above " + largeAmount(merchant) + " are paused.");
        }
        if (provider != null && !takes(merchant, provider)) {
            throw paused(merchant, CHANNEL_PAUSED, "Payments through " + provider.name() + " are paused.");
        }
        requireRate(merchant, DegradationSwitches.PAYMENT_RATE);
    }

    /** A payment that was let in and then refused, such as one with a guessed code, uses none of the merchant's rate. */
    public void uncount(MerchantId merchant) {
        Switch<Long> limit = DegradationSwitches.PAYMENT_RATE;
        int perSecond = settings.switches().get(limit, merchant).intValue();
        if (perSecond > 0) {
            rates.giveBack(new Limited(merchant, limit.name()), rate(perSecond));
        }
    }

    /** Whether the level lets in a payment of this much. */
    public boolean takes(MerchantId merchant, Money due) {
        Level level = level();
        return level != Level.CLOSED && (!level.atLeast(Level.SMALL_AND_ON_US) || due.minor() <= largeAmount(merchant));
    }

    /** Whether the level lets the merchant's payers use this provider. */
    public boolean takes(MerchantId merchant, Provider provider) {
        return provider.isInHouse()
                ? !held(merchant)
                : !level().atLeast(Level.SMALL_AND_ON_US)
                        || mainChannels(merchant).contains(provider);
    }

    /** A restore brings back balances and vouchers that have since been spent. */
    private boolean held(MerchantId merchant) {
        return settings.switches().get(RestoreHold.SWITCH, merchant);
    }

    /** A place in the queue, for an attempt that must be sent to a provider. */
    public QueueTicket ticket(MerchantId merchant) {
        QueueTicket ticket = queue.admit(merchant, level());
        if (ticket == null) {
            throw refuse(merchant, QUEUE_FULL, "Too many payments are waiting.", 1);
        }
        return ticket;
    }

    /** For each call that only reads. The level never affects these. */
    public void requireReadRate(MerchantId merchant) {
        requireRate(merchant, DegradationSwitches.READ_RATE);
    }

    private void requireRate(MerchantId merchant, Switch<Long> limit) {
        int perSecond = settings.switches().get(limit, merchant).intValue();
        if (perSecond > 0 && !rates.tryTake(new Limited(merchant, limit.name()), rate(perSecond))) {
            String message = "This merchant is over its limit of " + perSecond + " " + limit.name() + ".";
            throw refuse(merchant, RATE_LIMITED, message, 1);
        }
    }

    private static Rate rate(int perSecond) {
        return new Rate(perSecond * BURST_SECONDS, Duration.ofNanos(1_000_000_000L / perSecond));
    }

    private long largeAmount(MerchantId merchant) {
        return settings.switches().get(DegradationSwitches.LARGE_AMOUNT, merchant);
    }

    private List<Provider> mainChannels(MerchantId merchant) {
        return settings.switches()
                .get(DegradationSwitches.MAIN_CHANNELS, merchant)
                .providers();
    }

    /** No level ends sooner than the controller's wait for calm. */
    private Refusal paused(MerchantId merchant, ProblemCode code, String message) {
        int seconds = settings.switches().get(DegradationSwitches.THRESHOLDS).calmSeconds();
        return refuse(merchant, code, message, seconds);
    }

    private Refusal refuse(MerchantId merchant, ProblemCode code, String message, int retrySeconds) {
        Refusal refusal = code.refuse(message + " Nothing was recorded or sent.");
        return metrics.turnedAway(merchant, refusal.with(Problem.RETRY_AFTER, Integer.toString(retrySeconds)));
    }
}
