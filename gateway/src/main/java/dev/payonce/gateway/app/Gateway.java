package dev.payonce.gateway.app;

import dev.payonce.gateway.core.server.Timekeeper;
import dev.payonce.gateway.infra.http.Assets;
import dev.payonce.gateway.infra.http.ConnectionBudget;
import dev.payonce.gateway.infra.http.Connections;
import dev.payonce.gateway.infra.http.KeylessRequests;
import dev.payonce.gateway.infra.http.Problems;
import dev.payonce.gateway.infra.http.RequestParts;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.common.tls.Tls;
import io.helidon.webserver.WebServer;
import io.helidon.webserver.http.HttpRouting;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One running node: the HTTP server and the job queue. Nodes hold no state, and any number can share a database. */
public final class Gateway implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(3);

    private final Areas areas;
    private final WebServer server;
    private final Connections connections;

    private Gateway(Areas areas, WebServer server, Connections connections) {
        this.connections = connections;
        this.areas = areas;
        this.server = server;
    }

    /** Starts serving. {@code extraRoutes} is for the demo's own pages, and is matched first. Production adds none. */
    public static Gateway start(
            Areas areas, InetSocketAddress address, @Nullable Tls tls, Consumer<HttpRouting.Builder> extraRoutes) {
        areas.providers.channels.checkTimeouts();
        var connections = areas.infra.own(new Connections(ConnectionBudget.ofHeap(tls != null)), Connections::close);
        areas.core.metrics.gauge("connections", "Open connections from callers", connections::count);
        areas.core.metrics.gauge(
                "buffered_bytes", "Bytes of requests and answers that are only partly sent", connections::heldBytes);
        var config = WebServer.builder()
                .address(address.getAddress())
                .port(address.getPort())
                .backlog(4096)
                .update(connections::meter)
                .maxPayloadSize(RequestParts.MAX_FILE_BYTES)
                .shutdownHook(false)
                .shutdownGracePeriod(GRACE)
                .directHandlers(Problems.unrouted())
                .routing(routing -> {
                    routing.addFilter(connections);
                    routing.addFilter(new Timekeeper(areas.core.metrics));
                    routing.addFilter(new KeylessRequests());
                    extraRoutes.accept(routing);
                    areas.core.routes.register(routing, areas.operations.signedInUsers);
                    Assets.register(routing);
                    Problems.register(routing);
                });
        if (tls != null) {
            config.tls(tls);
        }
        WebServer server = config.build().start();
        if (!server.isRunning()) {
            throw Refusal.invalid("port", address.getPort() + " cannot be listened on. Is it in use?");
        }
        areas.infra.start();
        return new Gateway(areas, server, connections);
    }

    public int connections() {
        return connections.count();
    }

    /** Answers the requests that are under way, lets calls to providers come back, and closes the areas. */
    @Override
    public void close() {
        areas.infra.stop();
        server.stop();
        areas.close();
    }
}
