package dev.payonce.gateway.core.server;

import dev.payonce.gateway.infra.http.Assets;
import dev.payonce.gateway.infra.http.Pages;
import io.helidon.http.HeaderNames;
import io.helidon.http.Status;
import io.helidon.webserver.http.HttpRouting;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Properties;

/** The API's reference: Swagger UI, served from its jar, showing {@code /openapi.json}. It needs no key. */
public final class ReferencePage {
    /** Unlike other pages, it allows {@code data:} images, since Swagger UI's style sheet holds its icons. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; "
            + "img-src 'self' blob: data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private ReferencePage() {}

    public static void register(HttpRouting.Builder routing) {
        routing.get(
                "/docs",
                (_, response) -> Pages.secure(response)
                        .header("Content-Security-Policy", POLICY)
                        .header(HeaderNames.CACHE_CONTROL, "no-store")
                        .header(HeaderNames.CONTENT_TYPE, "text/html; charset=utf-8")
                        .send(Assets.read("/pages/reference.html")));
        routing.get(
                "/docs/swagger-ui.css", (request, response) -> serve("swagger-ui.css", "text/css", request, response));
        routing.get(
                "/docs/swagger-ui-bundle.js",
                (request, response) -> serve("swagger-ui-bundle.js", "text/javascript", request, response));
    }

    /** A browser keeps the file for as long as Swagger UI's version is the same. */
    private static void serve(String file, String mediaType, ServerRequest request, ServerResponse response)
            throws IOException {
        var jar = new Properties();
        jar.load(new ByteArrayInputStream(Assets.read("/META-INF/maven/org.webjars/swagger-ui/pom.properties")));
        String version = jar.getProperty("version");
        String tag = "\"" + version + "\"";
        Pages.secure(response).header(HeaderNames.CACHE_CONTROL, "no-cache").header(HeaderNames.ETAG, tag);
        if (request.headers().first(HeaderNames.IF_NONE_MATCH).orElse("").contains(tag)) {
            response.status(Status.NOT_MODIFIED_304).send();
        } else {
            byte[] content = Assets.read("/META-INF/resources/webjars/swagger-ui/" + version + "/" + file);
            response.header(HeaderNames.CONTENT_TYPE, mediaType + "; charset=utf-8");
            // In pieces, so that a slow reader holds no copy of it.
            response.contentLength(content.length);
            try (OutputStream out = response.outputStream()) {
                new ByteArrayInputStream(content).transferTo(out);
            }
        }
    }
}
