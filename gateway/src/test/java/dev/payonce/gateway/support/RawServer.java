package dev.payonce.gateway.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** A loopback server that reads whole requests and answers each with whatever bytes its script writes. */
public final class RawServer implements AutoCloseable {
    public interface Script {
        void answer(Socket socket) throws IOException, InterruptedException;
    }

    private static final String LENGTH = "content-length:";

    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Queue<Socket> connections = new ConcurrentLinkedQueue<>();
    private final AtomicInteger requests = new AtomicInteger();

    public RawServer(Script script) throws IOException {
        Thread.startVirtualThread(() -> accept(script));
    }

    public static void write(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    }

    /** Writes {@code head}, then {@code more} again and again until the caller hangs up. */
    public static Script endless(String head, String more, int pauseMs) {
        return socket -> {
            write(socket, head);
            while (!socket.isClosed()) {
                write(socket, more);
                Thread.sleep(pauseMs);
            }
        };
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + server.getLocalPort() + "/");
    }

    public int requests() {
        return requests.get();
    }

    public int connections() {
        return connections.size();
    }

    /** Closes every connection without a word, as a server does with idle ones. */
    public void hangUp() throws IOException {
        for (Socket socket : connections) {
            socket.close();
        }
    }

    private void accept(Script script) {
        try {
            while (!server.isClosed()) {
                Socket socket = server.accept();
                connections.add(socket);
                Thread.startVirtualThread(() -> serve(socket, script));
            }
        } catch (IOException _) {
            // Closed.
        }
    }

    private void serve(Socket socket, Script script) {
        try (socket) {
            var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
            long length = 0;
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                if (line.toLowerCase(Locale.ROOT).startsWith(LENGTH)) {
                    length = Long.parseLong(line.substring(LENGTH.length()).strip());
                } else if (line.isEmpty() && in.skip(length) == length) {
                    requests.incrementAndGet();
                    script.answer(socket);
                    length = 0;
                }
            }
        } catch (IOException | InterruptedException _) {
            // One side hung up.
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        hangUp();
    }
}
