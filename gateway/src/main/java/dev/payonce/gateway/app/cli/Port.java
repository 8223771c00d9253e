package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/** A port held from the start, so that a busy one is refused at once and a free one is known before it is served. */
final class Port implements AutoCloseable {
    static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    static final int DEFAULT = 8080;

    private static final int HIGHEST = 65_535;

    // It is bound but does not listen: callers are refused, not kept waiting.
    private final Socket socket = new Socket();
    private final InetSocketAddress address;

    /** Port 0 is any free one. */
    Port(InetAddress host, int number) {
        try {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(host, number));
        } catch (IOException e) {
            close();
            throw ProblemCode.conflict("port_busy")
                    .refuse("Cannot listen on port %d of %s: %s. Choose another with --port."
                            .formatted(number, host.getHostAddress(), e.getMessage()));
        }
        address = new InetSocketAddress(host, socket.getLocalPort());
    }

    static int parse(String text) {
        if (!text.matches("[0-9]{1,5}") || Integer.parseInt(text) > HIGHEST) {
            throw Refusal.invalid("port", "must be a whole number from 0 to " + HIGHEST);
        }
        return Integer.parseInt(text);
    }

    /** That loopback port if it is free, or else 0. */
    static int ifFree(int number) {
        try (var _ = new Port(LOOPBACK, number)) {
            return number;
        } catch (Refusal _) {
            return 0;
        }
    }

    int number() {
        return address.getPort();
    }

    /** Lets go, for the server that is about to listen. */
    InetSocketAddress release() {
        close();
        return address;
    }

    @Override
    public void close() {
        Lifetime.closeFile(socket);
    }
}
