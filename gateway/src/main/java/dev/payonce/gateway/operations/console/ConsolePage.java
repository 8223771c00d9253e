package dev.payonce.gateway.operations.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.http.Assets;
import dev.payonce.gateway.infra.http.Pages;
import io.helidon.webserver.http.HttpRouting;

/** The console. The page is the same for everyone: it holds no data, and uses the public API like any other caller. */
public final class ConsolePage {
    private ConsolePage() {}

    public static void register(HttpRouting.Builder routing) {
        routing.get(
                "/console",
                (_, response) -> Pages.sendHtml(response, new String(Assets.read("/pages/console.html"), UTF_8)));
    }
}
