package dev.payonce.gateway.app.demo;

import dev.payonce.gateway.acquiring.till.TillPage;
import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.infra.http.Assets;
import dev.payonce.gateway.infra.http.Pages;
import io.helidon.webserver.http.HttpRouting;
import java.util.function.Consumer;

/** All that the demo serves and {@code serve} does not. */
public final class DemoRoutes {
    private static final String HEAD_END = "</head>";
    private static final String PHONE = """
            <link rel="stylesheet" href="/demo/demo.css">
            <script type="module" src="/demo/phone.js"></script>
            """;

    private DemoRoutes() {}

    /** Adds the demo's calls to the node's. Returns the till with the phone beside it, which takes the plain till's place. */
    public static Consumer<HttpRouting.Builder> addTo(Areas areas, SandboxClient sandbox, MovableClock clock) {
        var webhooks = new DemoWebhooks(areas.core.endpoints, areas.core.publicUrl);
        areas.core.routes.addApi(
                new DemoPhone(sandbox),
                new DemoCard(areas),
                new DemoClock(areas, clock),
                new DemoDayEnd(areas, sandbox),
                webhooks);
        areas.core.routes.add(routing ->
                routing.get("/demo/{file}", Assets::serve).post("/demo/webhooks/{merchant:[0-9]+}", webhooks::receive));
        return routing -> routing.get(
                TillPage.PATH,
                (_, response) -> Pages.sendHtml(response, TillPage.html().replace(HEAD_END, PHONE + HEAD_END)));
    }
}
