package dev.payonce.sandbox.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ProxySelector;
import java.net.URI;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.Timeout;

/** Posts a message once, and only ever to this machine: no redirect, no proxy, no name but localhost. */
public final class Courier implements AutoCloseable {
    private static final Timeout PATIENCE = Timeout.ofSeconds(5);
    private static final int MAX_CONNECTIONS = 64;
    private static final int MAX_ANSWER_CHARS = 4096;

    public record Receipt(int status, String body) {}

    private final CloseableHttpClient http = HttpClients.custom()
            .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                    .setMaxConnPerRoute(MAX_CONNECTIONS)
                    .setMaxConnTotal(MAX_CONNECTIONS * 4)
                    .setDefaultConnectionConfig(ConnectionConfig.custom()
                            .setConnectTimeout(PATIENCE)
                            .setSocketTimeout(PATIENCE)
                            .build())
                    .build())
            .setProxySelector(ProxySelector.of(null))
            .disableAutomaticRetries()
            .disableRedirectHandling()
            .disableCookieManagement()
            .disableContentCompression()
            .build();

    /** Whether this is an HTTP URL on loopback, judged without asking DNS. */
    static boolean reaches(String url) {
        try {
            URI uri = URI.create(url);
            String host = uri.getHost();
            return ("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()))
                    && host != null
                    && uri.getUserInfo() == null
                    && (host.equals("localhost") || InetAddress.ofLiteral(host).isLoopbackAddress());
        } catch (IllegalArgumentException _) {
            return false;
        }
    }

    Receipt post(String url, Message message) throws IOException {
        if (!reaches(url)) {
            throw new IOException("callbacks go only to loopback, not to " + url);
        }
        var post = new HttpPost(url);
        message.headers().forEach(post::setHeader);
        post.setEntity(new ByteArrayEntity(message.body(), null));
        return http.execute(
                post,
                answer -> new Receipt(
                        answer.getCode(),
                        answer.getEntity() == null
                                ? ""
                                : EntityUtils.toString(answer.getEntity(), UTF_8, MAX_ANSWER_CHARS)));
    }

    @Override
    public void close() {
        http.close(CloseMode.IMMEDIATE);
    }
}
