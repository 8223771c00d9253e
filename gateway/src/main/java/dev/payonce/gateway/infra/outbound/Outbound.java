package dev.payonce.gateway.infra.outbound;

import dev.payonce.gateway.infra.value.Timers;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.io.IOUtils;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.io.HttpClientResponseHandler;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.pool.PoolConcurrencyPolicy;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/** An HTTP client that sends a request once: no retry, no redirect, no proxy, and a limit on the whole exchange. */
public final class Outbound implements AutoCloseable {
    private static final int MAX_BODY_BYTES = 1 << 20;
    private static final int MAX_SKIPPED_BYTES = 8192;
    /** Each open connection holds three buffers, and there is a connection for every merchant's endpoint. */
    private static final int BUFFER_BYTES = 4096;

    private static final String LEFT = "payonce.request-left";

    private final CloseableHttpClient client;

    /** Connects only to addresses that {@code allowed} passes. They are judged after the name is resolved. */
    public Outbound(Predicate<InetAddress> allowed) {

        client = HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setDnsResolver(new Resolver(allowed))
                        .setConnectionFactory(ManagedHttpClientConnectionFactory.builder()
                                .http1Config(Http1Config.custom()
                                        .setBufferSize(BUFFER_BYTES)
                                        .setMaxHeaderCount(100)
                                        .setMaxLineLength(16_384)
                                        .build())
                                .build())
                        .setPoolConcurrencyPolicy(PoolConcurrencyPolicy.LAX)
                        .setMaxConnPerRoute(4096)
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setConnectTimeout(Timeout.ofSeconds(2))
                                // The limit on the whole exchange covers every read, at the price of one timer.
                                .setSocketTimeout(Timeout.DISABLED)
                                .setValidateAfterInactivity(TimeValue.ofMilliseconds(200))
                                .build())
                        .build())
                // Interceptors run once there is a connection, just before the request is written.
                .addRequestInterceptorLast((_, _, context) -> context.setAttribute(LEFT, true))
                .evictIdleConnections(TimeValue.ofSeconds(30))
                .setUserAgent("PayOnce")
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setProtocolUpgradeEnabled(false)
                        .setAuthenticationEnabled(false)
                        .build())
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableCookieManagement()
                .disableAuthCaching()
                .disableConnectionState()
                .disableContentCompression()
                .build();
    }

    /**
     * Sends the request, with no body if {@code body} is empty.
     *
     * @throws NeverSentException if the request provably never left
     * @throws IOException if it may have
     */
    public Reply call(String method, URI url, Map<String, String> headers, byte[] body, Duration limit)
            throws IOException {
        return call(method, url, headers, body, limit, MAX_BODY_BYTES);
    }

    /** For a party that a merchant chooses, whose answers must not cost more than they need. */
    public Reply call(String method, URI url, Map<String, String> headers, byte[] body, Duration limit, int maxBytes)
            throws IOException {
        return exchange(request(method, url, headers, body), limit, response -> reply(response, maxBytes));
    }

    /** Posts, and returns the answer's status, which stands however its body goes on or breaks off. */
    public int post(URI url, Map<String, String> headers, byte[] body, Duration limit) throws IOException {
        return exchange(request("POST", url, headers, body), limit, Outbound::status);
    }

    /** Streams the answer's body into a file, and returns its status. A body that is too long or breaks off fails. */
    public int download(
            String method, URI url, Map<String, String> headers, byte[] body, Path into, long maxBytes, Duration limit)
            throws IOException {
        return exchange(request(method, url, headers, body), limit, response -> {
            try (OutputStream out = Files.newOutputStream(into)) {
                copy(content(response), out, maxBytes);
            }
            return response.getCode();
        });
    }

    /** Copies a stream that another party supplies, and fails if it is longer than {@code maxBytes}. */
    public static void copy(InputStream in, OutputStream out, long maxBytes) throws IOException {
        if (IOUtils.copyLarge(in, out, 0, maxBytes + 1) > maxBytes) {
            throw new IOException("The file is longer than " + maxBytes + " bytes");
        }
    }

    private static HttpUriRequestBase request(String method, URI url, Map<String, String> headers, byte[] body) {
        var request = new HttpUriRequestBase(method, url);
        headers.forEach(request::addHeader);
        if (body.length > 0) {
            request.setEntity(new ByteArrayEntity(body, null));
        }
        return request;
    }

    private <T> T exchange(HttpUriRequestBase request, Duration limit, HttpClientResponseHandler<T> reader)
            throws IOException {
        var context = HttpClientContext.create();
        try (var _ = Timers.after(limit, () -> Thread.startVirtualThread(request::cancel))) {
            return reader.handleResponse(client.executeOpen(null, request, context));
        } catch (IOException | HttpException | IllegalStateException | IllegalArgumentException e) {
            IOException failure = request.isCancelled()
                    ? new InterruptedIOException("No answer within " + limit.toMillis() + " ms")
                    : e instanceof IOException io ? io : new IOException(e.getMessage(), e);
            throw context.getAttribute(LEFT) == null ? new NeverSentException(failure) : failure;
        } finally {

            // An answer that was read to its end has already given its connection back. Any other loses it here.
            request.cancel();
        }
    }

    private static Reply reply(ClassicHttpResponse response, int maxBytes) throws IOException {
        var headers = new HashMap<String, String>();
        for (Header header : response.getHeaders()) {
            headers.put(header.getName().toLowerCase(Locale.ROOT), header.getValue());
        }
        byte[] body = read(response, maxBytes + 1);
        if (body.length > maxBytes) {
            throw new IOException("The answer is longer than " + maxBytes + " bytes");
        }
        return new Reply(response.getCode(), headers, body);
    }

    private static int status(ClassicHttpResponse response) {
        try {
            read(response, MAX_SKIPPED_BYTES);
        } catch (IOException _) {
            // The body is read only so that the connection can be used again.
        }
        return response.getCode();
    }

    private static byte[] read(ClassicHttpResponse response, int maxBytes) throws IOException {
        return content(response).readNBytes(maxBytes);
    }

    private static InputStream content(ClassicHttpResponse response) throws IOException {
        HttpEntity entity = response.getEntity();
        return entity == null ? InputStream.nullInputStream() : entity.getContent();
    }

    @Override
    public void close() {
        client.close(CloseMode.IMMEDIATE);
    }
}
