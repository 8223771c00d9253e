package dev.payonce.gateway.infra.http;

import io.helidon.common.buffers.BufferData;
import io.helidon.common.concurrency.limits.Limit;
import io.helidon.common.task.InterruptableTask;
import io.helidon.webserver.ConnectionContext;
import io.helidon.webserver.http1.Http1Config;
import io.helidon.webserver.http1.Http1Connection;
import io.helidon.webserver.http1.Http1ConnectionSelector;
import io.helidon.webserver.spi.ServerConnection;
import io.helidon.webserver.spi.ServerConnectionSelector;
import java.time.Duration;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Helidon's HTTP/1.1, with a call on each connection's own thread as it opens and closes. It must be the server's only
 * selector: with two, Helidon would wait for a caller's first bytes before it asked either.
 */
final class Http1Selector implements ServerConnectionSelector {
    private final Http1ConnectionSelector http1 = Http1ConnectionSelector.builder()
            .config(Http1Config.builder()
                    .log(log -> log.receiveLog(false).sendLog(false))
                    .build())
            .build();
    private final UnaryOperator<ConnectionContext> onOpen;
    private final Runnable onClose;

    /** Helidon reads and writes through the context that {@code onOpen} returns. */
    Http1Selector(UnaryOperator<ConnectionContext> onOpen, Runnable onClose) {
        this.onOpen = onOpen;
        this.onClose = onClose;
    }

    @Override
    public ServerConnection connection(ConnectionContext socket) {
        return new Watched((Http1Connection) http1.connection(onOpen.apply(socket)), onClose);
    }

    @Override
    public int bytesToIdentifyConnection() {
        return http1.bytesToIdentifyConnection();
    }

    @Override
    public Support supports(BufferData data) {
        return http1.supports(data);
    }

    @Override
    public Set<String> supportedApplicationProtocols() {
        return http1.supportedApplicationProtocols();
    }

    private record Watched(Http1Connection connection, Runnable onClose)
            implements ServerConnection, InterruptableTask<Void> {
        @Override
        public void handle(Limit limit) throws InterruptedException {
            try {
                connection.handle(limit);
            } finally {
                onClose.run();
            }
        }

        @Override
        public boolean canInterrupt() {
            return connection.canInterrupt();
        }

        @Override
        public Duration idleTime() {
            return connection.idleTime();
        }

        @Override
        public void close(boolean interrupt) {
            connection.close(interrupt);
        }
    }
}
