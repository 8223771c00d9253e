package dev.payonce.gateway.storedvalue.offline;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A browser's only way to the gateway. While it is cut, no byte passes, a service worker's included. */
final class Uplink implements AutoCloseable {
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final ServerSocket server;
    private final URI gateway;
    private volatile boolean cut;

    Uplink(URI gateway) throws IOException {
        this.gateway = gateway;
        server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        Thread.startVirtualThread(this::accept);
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + server.getLocalPort());
    }

    synchronized void cut() throws IOException {
        cut = true;
        for (Socket socket : open) {
            socket.close();
        }
    }

    void mend() {
        cut = false;
    }

    private void accept() {
        while (!server.isClosed()) {
            try {
                join(server.accept());
            } catch (IOException _) {
                // Either end has gone, which the browser is there to cope with.
            }
        }
    }

    private synchronized void join(Socket browser) throws IOException {
        if (cut) {
            browser.close();
            return;
        }
        var far = new Socket(gateway.getHost(), gateway.getPort());
        open.add(browser);
        Thread.startVirtualThread(() -> carry(browser, far));
        Thread.startVirtualThread(() -> carry(far, browser));
    }

    private void carry(Socket from, Socket to) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException _) {
            // It was cut.
        } finally {
            open.remove(from);
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        cut();
    }
}
