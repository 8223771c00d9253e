package dev.payonce.gateway.core.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.payonce.gateway.infra.value.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.databind.JsonNode;

/** A group bot on loopback. It checks a message as its platform describes, and answers 200 whatever it thinks. */
final class ChatRoom implements AutoCloseable {
    static final String TOKEN = "bot-token-1850";
    static final String SECRET = "SEC0123+/=";

    record Message(String text, Instant at) {}

    final List<Message> messages = new CopyOnWriteArrayList<>();

    /** Codes to refuse the next messages with. */
    final Queue<Integer> refusals = new ConcurrentLinkedQueue<>();

    private final String format;
    private final HttpServer server;

    ChatRoom(String format) throws IOException {
        this.format = format;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::receive);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort()
                + switch (format) {
                    case "dingtalk" -> "/robot/send?access_token=";
                    case "wecom" -> "/cgi-bin/webhook/send?key=";
                    default -> "/open-apis/bot/v2/hook/";
                }
                + TOKEN;
    }

    private void receive(HttpExchange exchange) throws IOException {
        JsonNode body = Json.MAPPER.readTree(exchange.getRequestBody());
        boolean feishu = format.equals("feishu");
        String text = body.at(feishu ? "/content/text" : "/text/content").asString();
        int code = requireNonNullElse(refusals.poll(), judge(exchange.getRequestURI(), body, text));
        if (code == 0) {
            messages.add(new Message(text, Instant.now()));
        }
        String words = code == 0 ? "ok" : "refused";
        byte[] answer = Json.MAPPER.writeValueAsBytes(
                feishu ? Map.of("code", code, "msg", words) : Map.of("errcode", code, "errmsg", words));
        exchange.sendResponseHeaders(200, answer.length);
        exchange.getResponseBody().write(answer);
        exchange.close();
    }

    private int judge(URI url, JsonNode body, String text) {
        if (!url.toString().contains(TOKEN)
                || !body.path(format.equals("feishu") ? "msg_type" : "msgtype")
                        .asString()
                        .equals("text")) {
            return 400;
        }
        return switch (format) {
            case "dingtalk" -> {
                Matcher signed =
                        Pattern.compile("&timestamp=(\\d{13})&sign=(.+)").matcher(url.getRawQuery());
                yield signed.find()
                                && URLDecoder.decode(signed.group(2), UTF_8)
                                        .equals(hmac(SECRET, signed.group(1) + "\n" + SECRET))
                        ? 0
                        : 310_000;
            }
            case "wecom" -> text.getBytes(UTF_8).length <= 2048 ? 0 : 40_058;
            default -> {
                String seconds = body.path("timestamp").asString();
                yield seconds.length() == 10 && body.path("sign").asString().equals(hmac(seconds + "\n" + SECRET, ""))
                        ? 0
                        : 19_021;
            }
        };
    }

    private static String hmac(String key, String message) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
            return Base64.getEncoder().encodeToString(mac.doFinal(message.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
