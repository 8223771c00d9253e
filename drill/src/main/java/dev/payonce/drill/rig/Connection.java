package dev.payonce.drill.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.io.HttpClientResponseHandler;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** One kept-alive connection to a JSON API, for one thread. It has no pool and no retries, so a call costs little. */
public final class Connection implements AutoCloseable {
    /** An answer other than a success. */
    public static final class RefusedException extends IOException {
        private final int status;

        RefusedException(String call, int status, String body) {
            super(call + " got " + status + " " + body);
            this.status = status;
        }

        /** Whether the gateway recorded nothing, and asks for the call again later. */
        public boolean isShed() {
            return status == 429 || status == 503;
        }
    }

    public record Answer<T>(int status, T body) {}

    private final URI server;
    private final String host;
    private @Nullable String usualKey;
    private DefaultBHttpClientConnection http;
    private boolean askedToClose;
    private Duration readLimit = Duration.ofSeconds(60);

    public Connection(URI server, @Nullable String apiKey) throws IOException {
        this.server = server;
        host = server.getAuthority();
        usualKey = apiKey;
        http = connect(server);
    }

    private static DefaultBHttpClientConnection connect(URI server) throws IOException {
        var http = new DefaultBHttpClientConnection(Http1Config.DEFAULT);
        var socket = new Socket(server.getHost(), server.getPort());
        socket.setTcpNoDelay(true);
        http.bind(socket);
        return http;
    }

    /** Uses this key from now on. */
    public void actAs(String apiKey) {
        usualKey = apiKey;
    }

    public <T> Answer<T> get(String path, Class<T> type) throws IOException {
        return call(new BasicClassicHttpRequest("GET", path), type);
    }

    public <T> Answer<T> post(String path, Object body, Class<T> type) throws IOException {
        return send("POST", path, Json.MAPPER.writeValueAsBytes(body), "application/json", type);
    }

    public <T> Answer<T> put(String path, String csv, Class<T> type) throws IOException {
        return send("PUT", path, csv.getBytes(UTF_8), "text/csv", type);
    }

    /** Gives whatever answer comes within {@code limit}, a refusal included. After an exception, only close it. */
    public Answer<JsonNode> exchange(
            String method, String path, @Nullable String apiKey, @Nullable Object body, Duration limit)
            throws IOException {
        var request = body == null
                ? new BasicClassicHttpRequest(method, path)
                : request(method, path, Json.MAPPER.writeValueAsBytes(body), "application/json");
        readLimit = limit;
        return call(request, apiKey, JsonNode.class, _ -> true);
    }

    /** What came of a call whose answer may be anything. {@code start} is the first kilobyte of its body. */
    public record Glimpse(int status, String location, String start) {}

    /** Sends any body with any headers, and reads the answer to its end without keeping it. */
    public Glimpse glimpse(String method, String path, Map<String, String> headers, byte[] body, Duration limit)
            throws IOException {
        var request = request(method, path, body, "application/json");
        headers.forEach(request::setHeader);
        readLimit = limit;
        return call(request, null, response -> {
            String location = response.containsHeader("Location")
                    ? response.getFirstHeader("Location").getValue()
                    : "";
            try (InputStream content = response.getEntity().getContent()) {
                return new Glimpse(response.getCode(), location, new String(content.readNBytes(1024), UTF_8));
            }
        });
    }

    private <T> Answer<T> send(String method, String path, byte[] body, String mediaType, Class<T> type)
            throws IOException {
        return call(request(method, path, body, mediaType), type);
    }

    private static BasicClassicHttpRequest request(String method, String path, byte[] body, String mediaType) {
        var request = new BasicClassicHttpRequest(method, path);
        request.addHeader("Content-Type", mediaType);
        request.addHeader("Content-Length", body.length);
        request.setEntity(new ByteArrayEntity(body, null));
        return request;
    }

    private <T> Answer<T> call(BasicClassicHttpRequest request, Class<T> type) throws IOException {
        return call(request, usualKey, type, status -> status / 100 == 2);
    }

    private <T> Answer<T> call(
            BasicClassicHttpRequest request, @Nullable String apiKey, Class<T> type, IntPredicate wanted)
            throws IOException {
        return call(request, apiKey, response -> {
            if (!wanted.test(response.getCode())) {
                throw new RefusedException(
                        request.toString(), response.getCode(), EntityUtils.toString(response.getEntity(), UTF_8));
            }
            try (InputStream body = response.getEntity().getContent()) {
                return new Answer<>(response.getCode(), Json.MAPPER.readValue(body, type));
            }
        });
    }

    private <T> T call(BasicClassicHttpRequest request, @Nullable String apiKey, HttpClientResponseHandler<T> reader)
            throws IOException {
        request.addHeader("Host", host);
        if (apiKey != null) {
            request.addHeader("Authorization", "Bearer " + apiKey);
        }
        if (askedToClose) {
            http = connect(server);
            askedToClose = false;
        }
        http.setSocketTimeout(Timeout.of(readLimit));
        try {
            http.sendRequestHeader(request);
            http.sendRequestEntity(request);
            http.flush();
            ClassicHttpResponse response = http.receiveResponseHeader();
            if (response == null) {
                throw new IOException(request + " got no answer");
            }
            http.receiveResponseEntity(response);
            askedToClose = response.containsHeader("Connection")
                    && response.getFirstHeader("Connection").getValue().equalsIgnoreCase("close");
            return reader.handleResponse(response);
        } catch (HttpException | JacksonException e) {
            throw new IOException(request + " got an unreadable answer: " + e.getMessage(), e);
        } finally {
            if (askedToClose) {
                http.close();
            }
        }
    }

    /** Hangs up, whatever is under way. */
    public void abort() {
        http.close(CloseMode.GRACEFUL);
    }

    @Override
    public void close() throws IOException {
        http.close();
    }
}
