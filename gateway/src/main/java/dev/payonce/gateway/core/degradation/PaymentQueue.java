package dev.payonce.gateway.core.degradation;

import dev.payonce.gateway.core.degradation.QueueTicket.Stage;
import dev.payonce.gateway.core.degradation.QueueTicket.Waiting;
import dev.payonce.gateway.core.metrics.Hop;
import dev.payonce.gateway.core.metrics.Metrics;
import dev.payonce.gateway.infra.limit.Rate;
import dev.payonce.gateway.infra.limit.Throttle;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets recorded payments through to their providers no faster than this node has cores to sign them. The rest wait
 * here, in memory, and not in the scheduler, where they would hold up every answer, query and callback behind them.
 *
 * <p>A place is given up as soon as its send begins, so a provider that hangs holds none. While few payments are on
 * their way, they go straight through.
 */
public final class PaymentQueue implements AutoCloseable {
    static final int CAPACITY = 8192;
    /** Before level 3, a burst of this many is let in however long it must wait. */
    static final int BURST = 512;
    /** Twice as many are let in if they can be sent within this. */
    private static final Duration BURST_WAIT = Duration.ofSeconds(8);
    /** From level 3, this many are let in even if the queue has been slow. That is how it learns that it is quick again. */
    static final int SHORTEST = 32;

    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int STRAIGHT_THROUGH = 48 * Math.max(2, CORES);
    private static final int STARTING_AT_ONCE = 8 * CORES;
    private static final double FIRST_GUESS_PER_SECOND = 200;
    private static final Duration BEAT = Duration.ofMillis(1);
    private static final long EXPIRY_CHECK_NANOS = Duration.ofMillis(25).toNanos();
    private static final long MEASURE_NANOS = Duration.ofMillis(500).toNanos();

    private final FairQueue<Waiting> queue = new FairQueue<>();
    private final Map<String, Waiting> byKey = new ConcurrentHashMap<>();
    private final Throttle<PaymentQueue> pace = new Throttle<>(Rate.perSecond(0));
    private final Thread pacer = Thread.ofVirtual().name("payment-queue").unstarted(this::run);
    private final DegradationSwitches settings;
    private final Metrics metrics;

    // Guarded by this.
    private int straight;
    private int starting;
    private double sendsPerSecond = FIRST_GUESS_PER_SECOND;
    private long busyNanos;
    private long startedWhileBusy;
    private long offered;
    private long refused;
    private long sent;
    private long slow;
    private long crowd;
    private boolean closed;

    PaymentQueue(DegradationSwitches settings, Metrics metrics) {
        this.settings = settings;
        this.metrics = metrics;
    }

    void start() {
        pacer.start();
    }

    /** Null if the merchant's next payment would wait too long. */
    synchronized @Nullable QueueTicket admit(MerchantId merchant, Level level) {
        boolean announced = level.atLeast(Level.QUEUE);
        offered++;
        if (!announced && straight + queue.size() < STRAIGHT_THROUGH) {
            straight++;
            return new QueueTicket(this, merchant, null, false);
        }
        QueuePosition position = position(queue.nextPlace(merchant));

        // Half of the room is kept for merchants who are near the front.
        if (!soonEnough(position, announced) || position.place() > CAPACITY / 2 || queue.size() >= CAPACITY) {
            refused++;
            return null;
        }
        queue.reserve(merchant);
        crowd = Math.max(crowd, queue.size());
        return new QueueTicket(this, merchant, position, announced);
    }

    private boolean soonEnough(QueuePosition position, boolean announced) {
        boolean inBurst = position.place() <= BURST
                || (position.place() <= 2 * BURST && position.expectedWaitMs() <= BURST_WAIT.toMillis());
        return (announced ? position.place() <= SHORTEST : inBurst)
                || position.expectedWaitMs() <= settings.queueWait().toMillis();
    }

    /** Null unless the payment is waiting on this node. */
    public @Nullable QueuePosition positionOf(String key) {
        Waiting waiting = byKey.get(key);
        if (waiting == null) {
            return null;
        }
        synchronized (this) {
            int place = queue.placeOf(waiting.ticket().merchant, waiting);
            return place == 0 ? null : position(place);
        }
    }

    synchronized int length() {
        return queue.size();
    }

    /** What has happened since the last call. */
    synchronized LoadSample takePressure(int unknownPercent) {
        var pressure = new LoadSample(offered, refused, sent, slow, crowd, unknownPercent);
        offered = refused = sent = slow = 0;
        crowd = queue.size();
        return pressure;
    }

    synchronized void giveBack(QueueTicket ticket) {
        if (ticket.stage == Stage.HELD) {
            ticket.stage = Stage.GIVEN_BACK;
            if (ticket.position() == null) {
                straight--;
            } else {
                queue.cancel(ticket.merchant);
            }
        }
    }

    synchronized void enter(Waiting waiting) {
        QueueTicket ticket = waiting.ticket();
        // A commit that its request gave up on may still succeed. Its payment then takes the place again.
        boolean late = ticket.stage == Stage.GIVEN_BACK;
        ticket.stage = Stage.USED;
        if (ticket.position() == null) {
            straight += late ? 1 : 0;
            sent++;
            waiting.turn().come(true);
            return;
        }
        if (late) {
            queue.reserve(ticket.merchant);
        }
        queue.add(ticket.merchant, waiting);
        byKey.put(waiting.key(), waiting);
        notifyAll();
    }

    synchronized void leave(QueueTicket ticket) {
        if (ticket.position() == null) {
            straight--;
        } else {
            starting--;
        }
    }

    private QueuePosition position(int place) {
        long each = Math.max(
                Math.round(1e9 / sendsPerSecond),
                settings.queueRate().interval().toNanos());
        return new QueuePosition(place, Math.ceilDiv(place * each, 1_000_000));
    }

    private void run() {
        try {
            long checkedNanos = System.nanoTime();
            while (awaitReady()) {
                long now = System.nanoTime();
                boolean checkExpiry = now - checkedNanos > EXPIRY_CHECK_NANOS;
                checkedNanos = checkExpiry ? now : checkedNanos;
                int started = beat(now, checkExpiry);
                // Waking from a sleep puts this thread behind all that is ready to run, which sets the pace.
                Thread.sleep(BEAT);
                measure(started, System.nanoTime() - now);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized boolean awaitReady() throws InterruptedException {
        while (!closed && !queue.hasReady()) {
            wait();
        }
        return !closed;
    }

    private synchronized int beat(long now, boolean checkExpiry) {
        if (checkExpiry) {
            queue.takeAll(waiting -> now - waiting.untilNanos() > 0).forEach(waiting -> release(waiting, now, false));
        }
        int started = 0;
        while (starting < STARTING_AT_ONCE && queue.hasReady() && pace.tryTake(this, settings.queueRate())) {
            Waiting waiting = queue.take();
            release(waiting, now, now - waiting.untilNanos() <= 0);
            started++;
        }
        return started;
    }

    private void release(Waiting waiting, long now, boolean inTime) {
        QueueTicket ticket = waiting.ticket();
        starting++;
        byKey.remove(waiting.key(), waiting);
        if (inTime) {
            long latencyMs = TimeUnit.NANOSECONDS.toMillis(now - ticket.issuedNanos);
            sent++;
            slow += latencyMs
                            > settings.switches()
                                    .get(DegradationSwitches.THRESHOLDS)
                                    .latencyMs()
                    ? 1
                    : 0;
        }
        Duration waited = Duration.ofNanos(Math.max(0, now - waiting.sinceNanos()));
        metrics.hop(ticket.merchant, Hop.QUEUE, waited, settings.queueWait());
        waiting.turn().come(inTime);
    }

    /** Only time in which somebody was waiting says how quick the queue is. */
    private synchronized void measure(int started, long tookNanos) {
        startedWhileBusy += started;
        busyNanos += tookNanos;
        if (busyNanos >= MEASURE_NANOS) {
            sendsPerSecond = Math.max(1, (sendsPerSecond + startedWhileBusy * 1e9 / busyNanos) / 2);
            busyNanos = 0;
            startedWhileBusy = 0;
        }
    }

    /** Whoever is still waiting fails unsent, since no other node has their pay codes. */
    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
        long now = System.nanoTime();
        queue.takeAll(_ -> true).forEach(waiting -> release(waiting, now, false));
    }
}
