package dev.payonce.gateway.acquiring.till;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.http.Assets;
import dev.payonce.gateway.infra.http.Pages;
import io.helidon.webserver.http.HttpRouting;
import java.io.IOException;

/** The till. The page is the same for everyone: it holds no data, and uses the public API like any other caller. */
public final class TillPage {
    public static final String PATH = "/till";

    private TillPage() {}

    public static void register(HttpRouting.Builder routing) {
        routing.get(PATH, (_, response) -> Pages.sendHtml(response, html()));
    }

    public static String html() throws IOException {
        return new String(Assets.read("/pages/till.html"), UTF_8);
    }
}
