package dev.payonce.drill.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.drill.rig.Task;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Callers who send a request, or read an answer, only in part, and keep the connection open. */
final class MemoryAbuses {
    private static final String CALLBACK = "POST /callbacks/1/1 HTTP/1.1\r\nHost: bench\r\n";
    private static final int CONNECTING_AT_ONCE = 8;
    private static final Pattern STATUS = Pattern.compile("HTTP/1\\.1 (\\d{3})");

    static final List<Abuse> ALL = List.of(
            new Abuse("slow-readers", abuser -> {
                abuser.checkouts(200, Map.of("note", "茶".repeat(4000)));
                String list = withKey(abuser, "/v1/payments?limit=200");
                return hold(abuser, 153, list.repeat(4));
            }),
            new Abuse(
                    "half-bodies",
                    abuser -> hold(
                            abuser,
                            10_500,
                            CALLBACK + "Padding: " + "x".repeat(12_000) + "\r\nContent-Length: 65536\r\n\r\n"
                                    + "x".repeat(60_000))),
            new Abuse("silent", abuser -> hold(abuser, 12_000, "")),
            new Abuse(
                    "huge-chunks",
                    abuser -> hold(
                            abuser,
                            200,
                            CALLBACK + "Transfer-Encoding: chunked\r\n\r\n3fffffff\r\n" + "x".repeat(12 << 20))),
            new Abuse("long-polls", abuser -> {
                abuser.checkouts(1, Map.of());
                return hold(abuser, 12_000, withKey(abuser, "/v1/payments/order-0?wait=20"));
            }));

    private MemoryAbuses() {}

    private static String withKey(Abuser abuser, String path) {
        return "GET " + path + " HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer " + abuser.key + "\r\n\r\n";
    }

    /** Sends the text on each connection, reads nothing until the time is up, and then counts what each was told. */
    private static Task hold(Abuser abuser, int connections, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        URI gateway = abuser.bench.demo.url();
        abuser.bystanders.add(new Abuser.Bystander("a new connection", () -> {
            try (var connection = abuser.bench.connect()) {
                connection.get("/v1/service-level", JsonNode.class);
            }
        }));
        return () -> {
            var sockets = new ConcurrentLinkedQueue<Socket>();
            try {
                Together.each(abuser.bench.sizes.of(connections), CONNECTING_AT_ONCE, _ -> {
                    var socket = new Socket();
                    sockets.add(socket);
                    socket.setReceiveBufferSize(4096);
                    socket.connect(new InetSocketAddress(gateway.getHost(), gateway.getPort()));
                    sendUnlessClosed(socket, bytes);
                });
                Thread.sleep(abuser.bench.sizes.length());
                sockets.forEach(socket -> countAnswer(abuser, socket));
            } finally {
                for (Socket socket : sockets) {
                    socket.close();
                }
            }
        };
    }

    private static void sendUnlessClosed(Socket socket, byte[] bytes) {
        try {
            socket.getOutputStream().write(bytes);
        } catch (IOException _) {
            // The gateway has closed it, which is counted at the end.
        }
    }

    private static void countAnswer(Abuser abuser, Socket socket) {
        try {
            InputStream in = socket.getInputStream();
            String answer = new String(in.readNBytes(Math.min(in.available(), 1024)), UTF_8);
            Matcher status = STATUS.matcher(answer);
            if (status.lookingAt()) {
                abuser.count(Integer.parseInt(status.group(1)), answer);
            } else {
                abuser.count("unanswered", 1);
            }
        } catch (IOException _) {
            abuser.count("closed", 1);
        }
    }
}
