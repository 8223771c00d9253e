package dev.payonce.gateway.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.helidon.webserver.http.HttpRouting;

/** Where finance staff upload bills and work through discrepancies. It holds no data, and uses the public API. */
public final class BillsPage {
    private BillsPage() {}

    public static void register(HttpRouting.Builder routing) {
        routing.get(
                "/bills",
                (_, response) -> Pages.sendHtml(response, new String(Assets.read("/pages/bills.html"), UTF_8)));
    }
}
