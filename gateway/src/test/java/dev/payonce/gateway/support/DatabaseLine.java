package dev.payonce.gateway.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** The line from a node to the tests' database: a proxy on loopback that breaks only the connections that listen. */
public final class DatabaseLine implements AutoCloseable {
    public enum Fault {
        NONE,
        /** It is closed, and so is each new one. */
        CUT,
        /** Both ends keep it open, and nothing passes. */
        SILENT,
        /** The server's end is closed, and the node is not told. */
        HALF_OPEN,
        /** All passes but the notifications. */
        NOTIFICATIONS_LOST,
        /** The next change to a key is lost, and heartbeats pass. */
        ONE_KEY_LOST
    }

    private static final int NOTIFICATION = 'A';

    private final List<Link> links = new CopyOnWriteArrayList<>();
    private final AtomicInteger listReads = new AtomicInteger();
    private final ServerSocket server;
    private final URI target;
    private volatile Fault fault = Fault.NONE;

    public DatabaseLine(String jdbcUrl) {
        target = URI.create(jdbcUrl.substring("jdbc:".length()));
        try {
            server = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(() -> {
            while (true) {
                links.add(new Link(server.accept(), new Socket(target.getHost(), target.getPort())));
            }
        });
    }

    public String jdbcUrl() {
        return "jdbc:postgresql://127.0.0.1:%d%s?%s&sslmode=disable"
                .formatted(server.getLocalPort(), target.getRawPath(), target.getRawQuery());
    }

    public void suffer(Fault next) {
        fault = next;
        links.forEach(Link::suffer);
    }

    /** How often the node has read the whole sanctions list. */
    public int sanctionsListReads() {
        return listReads.get();
    }

    private final class Link {
        private final Socket node;
        private final Socket database;
        private volatile boolean listens;
        private volatile boolean dead;

        Link(Socket node, Socket database) throws IOException {
            this.node = node;
            this.database = database;
            node.setTcpNoDelay(true);
            database.setTcpNoDelay(true);
            inBackground(this::carryRequests);
            inBackground(this::carryAnswers);
        }

        void suffer() {
            Fault now = listens ? fault : Fault.NONE;
            dead |= now == Fault.SILENT || now == Fault.HALF_OPEN;
            if (now == Fault.CUT || now == Fault.HALF_OPEN) {
                quietly(database::close);
            }
            if (now == Fault.CUT) {
                quietly(node::close);
            }
        }

        private void carryRequests() throws IOException {
            try (database) {
                byte[] bytes = new byte[1 << 16];
                for (int n; (n = node.getInputStream().read(bytes)) > 0; ) {
                    String text = new String(bytes, 0, n, ISO_8859_1);
                    listens |= text.contains("LISTEN");
                    listReads.addAndGet(text.contains("SELECT listed") ? 1 : 0);
                    suffer();
                    if (!dead) {
                        database.getOutputStream().write(bytes, 0, n);
                    }
                }
            }
        }

        /** Each of the server's messages is a type, a length that counts itself, and a body. */
        private void carryAnswers() throws IOException {
            try {
                var in = new DataInputStream(new BufferedInputStream(database.getInputStream()));
                while (true) {
                    byte type = in.readByte();
                    int length = in.readInt();
                    byte[] body = in.readNBytes(length - Integer.BYTES);
                    if (!dead && !(type == NOTIFICATION && loses(new String(body, ISO_8859_1)))) {
                        node.getOutputStream()
                                .write(ByteBuffer.allocate(1 + length)
                                        .put(type)
                                        .putInt(length)
                                        .put(body)
                                        .array());
                    }
                }
            } finally {
                if (!dead) {
                    node.close();
                }
            }
        }

        private boolean loses(String notification) {
            if (fault == Fault.ONE_KEY_LOST && notification.contains(" keys ")) {
                fault = Fault.NONE;
                return true;
            }
            return fault == Fault.NOTIFICATIONS_LOST;
        }
    }

    private interface Io {
        void run() throws IOException;
    }

    private static void inBackground(Io work) {
        Thread.startVirtualThread(() -> quietly(work));
    }

    private static void quietly(Io work) {
        try {
            work.run();
        } catch (IOException _) {
            // One end has closed.
        }
    }

    @Override
    public void close() {
        quietly(server::close);
        links.forEach(link -> quietly(link.node::close));
    }
}
