package dev.payonce.gateway.core.webhook;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Endpoints that keep their callers waiting. Such a one is tried with one event at a time, and its other events move on
 * to their next retry, so that they do not pile up overdue in the queue that everyone shares.
 */
final class SlowEndpoints {
    private static final Duration SLOW = Duration.ofSeconds(2);

    private final Map<String, Semaphore> silent = new ConcurrentHashMap<>();

    /** Makes the try, or none if the endpoint is silent and is already being tried. */
    Optional<Delivery> tryUnlessBusy(String endpointId, Supplier<Delivery> post) {
        Semaphore turn = silent.get(endpointId);
        if (turn != null && !turn.tryAcquire()) {
            return Optional.empty();
        }
        try {
            Delivery delivery = post.get();
            if (delivery.delivered()
                    || delivery.endedAt().isBefore(delivery.sentAt().plus(SLOW))) {
                silent.remove(endpointId);
            } else {
                silent.putIfAbsent(endpointId, new Semaphore(1));
            }
            return Optional.of(delivery);
        } finally {
            if (turn != null) {
                turn.release();
            }
        }
    }
}
