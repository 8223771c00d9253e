package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** Holds a channel's calls to its hard limit, and its downloads to the wider limits of a file. */
record HttpWire(Outbound outbound, Duration hardLimit) implements ConnectorConfig.Wire {
    private static final Duration FILE_LIMIT = Duration.ofMinutes(10);

    @Override
    public Reply call(String method, URI url, Map<String, String> headers, byte[] body) throws IOException {
        return outbound.call(method, url, headers, body, hardLimit);
    }

    @Override
    public int download(String method, URI url, Map<String, String> headers, byte[] body, Path into)
            throws IOException {
        return outbound.download(method, url, headers, body, into, MAX_FILE_BYTES, FILE_LIMIT);
    }
}
