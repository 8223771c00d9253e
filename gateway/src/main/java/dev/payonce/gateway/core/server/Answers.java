package dev.payonce.gateway.core.server;

import dev.payonce.gateway.core.api.Response;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.http.Pages;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Json;
import io.helidon.http.Header;
import io.helidon.http.HeaderNames;
import io.helidon.http.HeaderValues;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Sends what an operation's method returned. */
final class Answers {
    private static final Header REPLAYED = HeaderValues.createCached("Idempotent-Replayed", "true");
    private static final Header NO_STORE = HeaderValues.createCached("Cache-Control", "no-store");

    private Answers() {}

    static void send(ServerResponse response, int status, @Nullable Object answer) {
        switch (answer) {
            case null -> response.status(status).send();
            case Created<?>(Object resource, boolean replayed) ->
                send(replayed ? response.header(REPLAYED) : response, replayed ? 200 : status, resource);
            case Response.Json<?>(int chosen, Object resource) -> send(response, chosen, resource);
            case Response.File<?>(Download download) -> send(response, status, download);
            case Download download -> send(response, download);
            default ->
                response.status(status)
                        .header(HeaderValues.CONTENT_TYPE_JSON)
                        .header(NO_STORE)
                        .send(Json.MAPPER.writeValueAsBytes(answer));
        }
    }

    private static void send(ServerResponse response, Download download) {
        try (download) {
            Pages.secure(response)
                    .header(HeaderNames.CONTENT_TYPE, download.mediaType())
                    .header(NO_STORE);
            if (download.disposition() != null) {
                response.header(HeaderNames.CONTENT_DISPOSITION, download.disposition());
            }
            response.contentLength(download.bytes());
            try (OutputStream out = response.outputStream()) {
                download.content().transferTo(out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
