package dev.payonce.gateway.core.degradation;

import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A payment's right to be sent, from before it is recorded until its turn. Closing gives back one that was not used. */
public final class QueueTicket implements AutoCloseable {
    enum Stage {
        HELD,
        GIVEN_BACK,
        USED
    }

    /** Starts the send on a thread of its own, without blocking. That thread must call {@link #leave}. */
    @FunctionalInterface
    public interface Turn {
        void come(boolean inTime);
    }

    record Waiting(QueueTicket ticket, String key, long sinceNanos, long untilNanos, Turn turn) {}

    final MerchantId merchant;
    final long issuedNanos = System.nanoTime();
    /** Guarded by the queue. */
    Stage stage = Stage.HELD;

    private final PaymentQueue queue;
    private final @Nullable QueuePosition position;
    private final boolean announced;

    QueueTicket(PaymentQueue queue, MerchantId merchant, @Nullable QueuePosition position, boolean announced) {
        this.queue = queue;
        this.merchant = merchant;
        this.position = position;
        this.announced = announced;
    }

    /** Null for one that goes straight through. */
    public @Nullable QueuePosition position() {
        return position;
    }

    /** Whether the queue is that of level 3, at which callers are told their place and are not kept waiting. */
    public boolean announced() {
        return announced;
    }

    /** For a payment that is now recorded, and can wait this long. {@code key} names it to {@link PaymentQueue#positionOf}. */
    public void use(String key, Duration patience, Turn turn) {
        long now = System.nanoTime();
        queue.enter(new Waiting(this, key, now, now + patience.toNanos(), turn));
    }

    /** Makes way for the next, once this payment has a core and nothing more to wait for. */
    public void leave() {
        queue.leave(this);
    }

    @Override
    public void close() {
        queue.giveBack(this);
    }
}
