package dev.payonce.gateway.infra.http;

import io.helidon.http.HeaderValues;
import io.helidon.webserver.http.Filter;
import io.helidon.webserver.http.FilterChain;
import io.helidon.webserver.http.RoutingRequest;
import io.helidon.webserver.http.RoutingResponse;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps idle connections from taking all the places. Once three quarters are taken, each answer asks its caller to hang
 * up, so that those who are waiting to connect get in.
 */
public final class Turnover implements Filter {
    /** A connection holds about 40 KB while its request waits, so all of them fit in less than half of the heap. */
    public static final int MAX_CONNECTIONS =
            (int) Math.min(Runtime.getRuntime().maxMemory() / 96_000, 100_000);

    private static final long RECOUNT_NANOS = Duration.ofMillis(50).toNanos();

    /** A connection has one thread for as long as it is open. */
    private final Set<Thread> connections = ConcurrentHashMap.newKeySet();

    private final int crowded;
    private volatile long countedNanos = System.nanoTime() - RECOUNT_NANOS;

    public Turnover(int maxConnections) {
        crowded = maxConnections * 3 / 4;
    }

    @Override
    public void filter(FilterChain chain, RoutingRequest request, RoutingResponse response) {
        if (connections.add(Thread.currentThread()) || connections.size() > crowded) {
            forgetClosed();
        }
        if (connections.size() > crowded) {
            response.header(HeaderValues.CONNECTION_CLOSE);
        }
        chain.proceed();
    }

    /** A thread that has ended still holds its connection's buffers. */
    private void forgetClosed() {
        long now = System.nanoTime();
        if (now - countedNanos >= RECOUNT_NANOS) {
            countedNanos = now;
            connections.removeIf(thread -> !thread.isAlive());
        }
    }
}
