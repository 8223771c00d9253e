package dev.payonce.gateway.infra.http;

import io.helidon.common.socket.SocketOptions;
import java.net.SocketOption;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/**
 * Keeps the server from accepting connections faster than their threads get to run. A flood then waits in the system's
 * backlog, where it costs no heap, and not in the scheduler's queue ahead of payments. These are socket options because
 * Helidon calls nothing else on the thread that accepts.
 */
final class AcceptGate implements SocketOptions {
    private static final int AHEAD = 32;

    private final SocketOptions options =
            SocketOptions.builder().tcpNoDelay(true).build();
    private final Semaphore places = new Semaphore(AHEAD);

    @Override
    public void configureSocket(SocketChannel socket) {
        options.configureSocket(socket);
        places.acquireUninterruptibly();
        // It runs when a connection's thread that was started now would.
        Thread.startVirtualThread(places::release);
    }

    @Override
    public Map<SocketOption<?>, Object> socketOptions() {
        return options.socketOptions();
    }

    @Override
    public Duration connectTimeout() {
        return options.connectTimeout();
    }

    @Override
    public Duration readTimeout() {
        return options.readTimeout();
    }

    @Override
    public Optional<Integer> socketReceiveBufferSize() {
        return options.socketReceiveBufferSize();
    }

    @Override
    public Optional<Integer> socketSendBufferSize() {
        return options.socketSendBufferSize();
    }

    @Override
    public boolean socketReuseAddress() {
        return options.socketReuseAddress();
    }

    @Override
    public boolean socketKeepAlive() {
        return options.socketKeepAlive();
    }

    @Override
    public boolean tcpNoDelay() {
        return options.tcpNoDelay();
    }
}
