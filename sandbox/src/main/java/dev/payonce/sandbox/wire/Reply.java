package dev.payonce.sandbox.wire;

import dev.payonce.sandbox.network.Message;
import dev.payonce.sandbox.store.Json;
import io.helidon.webserver.http.Handler;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.net.URI;
import java.util.Map;
import java.util.function.Function;

/** An HTTP answer. */
public record Reply(int status, Message message) {
    public static Reply json(int status, Object body) {
        return new Reply(status, Message.of("application/json", Json.MAPPER.writeValueAsBytes(body)));
    }

    public static Reply file(byte[] content) {
        return new Reply(200, Message.of("application/octet-stream", content));
    }

    /** A handler that answers 200 with what the function returns, as JSON. */
    public static Handler answering(Function<ServerRequest, Object> function) {
        return (request, response) -> json(200, function.apply(request)).send(response);
    }

    /** Sends a browser on, but only to a web address. */
    public static Reply redirect(String url) {
        if (!Urls.isWeb(url)) {
            throw Problem.invalid("not an http or https URL: " + url);
        }
        return new Reply(302, new Message(Map.of("Location", URI.create(url).toASCIIString()), new byte[0]));
    }

    public void send(ServerResponse response) {
        head(response).send(message.body());
    }

    ServerResponse head(ServerResponse response) {
        message.headers().forEach((name, value) -> response.header(name, value));
        return response.status(status);
    }
}
