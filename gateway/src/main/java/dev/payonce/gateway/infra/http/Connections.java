package dev.payonce.gateway.infra.http;

import dev.payonce.gateway.infra.http.MeteredConnection.Usage;
import dev.payonce.gateway.infra.limit.Pacer;
import dev.payonce.gateway.infra.limit.Requester;
import io.helidon.http.HeaderValues;
import io.helidon.http.Method;
import io.helidon.webserver.ConnectionContext;
import io.helidon.webserver.WebServerConfig;
import io.helidon.webserver.http.Filter;
import io.helidon.webserver.http.FilterChain;
import io.helidon.webserver.http.RoutingRequest;
import io.helidon.webserver.http.RoutingResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** A server's open connections, held to their {@link ConnectionBudget}. */
public final class Connections implements Filter, AutoCloseable {
    /** A connection has one thread for as long as it is open. */
    private static final ThreadLocal<MeteredConnection> CURRENT = new ThreadLocal<>();

    private static final Duration USUAL_PAUSE = Duration.ofSeconds(1);
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(10);

    /** Passed for each 128 KiB of a long body or answer. */
    final Pacer transfers = new Pacer(500);

    private final Set<MeteredConnection> open = ConcurrentHashMap.newKeySet();
    private final AtomicLong heldBytes = new AtomicLong();
    private final Semaphore pressure = new Semaphore(0);
    // Not a virtual thread, which a flood could keep from running.
    private final Thread sweeper =
            Thread.ofPlatform().daemon().name("connections").unstarted(this::keepSweeping);
    // A handshake costs a signature.
    private final Pacer handshakes = new Pacer(100);
    private final ConnectionBudget budget;

    // The tenants that held more than an equal share at the last sweep: of the connections, and of the bytes.
    private volatile Set<Object> crowding = Set.of();
    private volatile Set<Object> hoarding = Set.of();

    public Connections(ConnectionBudget budget) {
        this.budget = budget;
    }

    /** Notes whose request this thread serves, once the caller has proved it. */
    public static void identify(Requester requester) {
        requester.makeCurrent();
        CURRENT.get().belongTo(requester.tenant());
    }

    /** For a GET that is about to record something, and so must not be ended as if it had not. */
    public static void keepOpen() {
        CURRENT.get().beginRequest(false);
    }

    /** The server must also have this as its first filter. */
    public void meter(WebServerConfig.Builder server) {
        server.maxTcpConnections(budget.connections())
                .connectionOptions(new AcceptGate())
                .protocolsDiscoverServices(false)
                .addConnectionSelector(new Http1Selector(this::opened, this::closed));
        sweeper.start();
    }

    public int count() {
        return open.size();
    }

    public long heldBytes() {
        return heldBytes.get();
    }

    private ConnectionContext opened(ConnectionContext socket) {
        var connection = new MeteredConnection(socket, this);
        CURRENT.set(connection);
        open.add(connection);
        if (open.size() > budget.anonymous()) {
            pressure.release();
        }
        if (socket.isSecure()) {
            handshakes.pass(socket.remotePeer().host());
        }
        return connection;
    }

    private void closed() {
        CURRENT.get().release();
        open.remove(CURRENT.get());
    }

    void held(long moreBytes) {
        if (heldBytes.addAndGet(moreBytes) > budget.bytes() && moreBytes > 0) {
            pressure.release();
        }
    }

    /**
     * A sweep takes a moment to free memory. Meanwhile those who hold the most get no more, and the rest have as much again.
     * No honest caller without a key sends much, so one that holds the most is stopped far sooner.
     */
    boolean hasRoomFor(Object tenant) {
        long limit = tenant instanceof MeteredConnection.Anonymous ? budget.bytes() / 8 : budget.bytes();
        return heldBytes.get() <= (hoarding.contains(tenant) ? limit : 2 * budget.bytes());
    }

    @Override
    public void filter(FilterChain chain, RoutingRequest request, RoutingResponse response) {
        MeteredConnection connection = CURRENT.get();
        Requester.ANONYMOUS.makeCurrent();
        connection.beginRequest(request.prologue().method().equals(Method.GET));
        if (open.size() > budget.crowded()) {
            response.beforeSend(() -> {
                if (crowding.contains(connection.tenant())) {
                    response.headers().set(HeaderValues.CONNECTION_CLOSE);
                }
            });
        }
        try {
            chain.proceed();
        } finally {
            connection.endRequest(Requester.current());
        }
    }

    private void keepSweeping() {
        try {
            while (true) {
                var _ = pressure.tryAcquire(USUAL_PAUSE.toMillis(), TimeUnit.MILLISECONDS);
                pressure.drainPermits();
                long startNanos = System.nanoTime();
                sweep(startNanos);
                // However many connections there are, this takes at most a fifth of a core.
                TimeUnit.NANOSECONDS.sleep(Math.max(SHORTEST_PAUSE.toNanos(), 4 * (System.nanoTime() - startNanos)));
            }
        } catch (InterruptedException _) {
            // The server has stopped.
        }
    }

    private void sweep(long nowNanos) {
        List<Usage> usages = open.stream().map(each -> each.usage(nowNanos)).toList();
        crowding = usages.size() > budget.crowded() ? aboveEqualShare(usages, _ -> 1) : Set.of();
        hoarding = aboveEqualShare(usages, Usage::bytes);
        budget.evictions(usages)
                .forEach(each -> each.usage().connection().evict(each.usage().state(), each.why()));
    }

    private static Set<Object> aboveEqualShare(List<Usage> usages, ToLongFunction<Usage> size) {
        Map<Object, Long> held = usages.stream()
                .filter(usage -> size.applyAsLong(usage) > 0)
                .collect(Collectors.groupingBy(Usage::tenant, Collectors.summingLong(size)));
        long total = usages.stream().mapToLong(size).sum();
        int tenants = held.size();
        held.values().removeIf(own -> own * tenants < total);
        return held.keySet();
    }

    @Override
    public void close() {
        sweeper.interrupt();
    }
}
