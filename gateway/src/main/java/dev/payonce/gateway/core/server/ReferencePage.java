package dev.payonce.gateway.core.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.http.Assets;
import dev.payonce.gateway.infra.http.Pages;
import io.helidon.webserver.http.HttpRouting;

/** The API's reference. The page draws it from {@code /openapi.json}, so it needs no key and cannot fall behind. */
public final class ReferencePage {
    private ReferencePage() {}

    public static void register(HttpRouting.Builder routing) {
        routing.get(
                "/docs",
                (_, response) -> Pages.sendHtml(response, new String(Assets.read("/pages/reference.html"), UTF_8)));
    }
}
