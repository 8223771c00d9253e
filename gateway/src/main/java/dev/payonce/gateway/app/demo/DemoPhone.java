package dev.payonce.gateway.app.demo;

import static dev.payonce.gateway.core.api.Scope.PAY;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.acquiring.till.TillPage;
import dev.payonce.gateway.api.Body;
import dev.payonce.gateway.api.Call;
import dev.payonce.gateway.api.Guard;
import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.infra.http.Assets;
import dev.payonce.gateway.infra.http.Pages;
import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.webserver.http.HttpRouting;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Puts a pretend phone beside the till, and passes its few calls, and no others, on to the sandbox. */
public final class DemoPhone implements AutoCloseable {
    private static final Duration LIMIT = Duration.ofSeconds(4);
    private static final int MAX_FIELD_CHARS = 512;
    private static final String HEAD_END = "</head>";
    private static final String PHONE = """
            <link rel="stylesheet" href="/demo/demo.css">
            <script type="module" src="/demo/phone.js"></script>
            """;

    private final Areas areas;
    private final URI sandbox;
    private final Outbound outbound = new Outbound(_ -> true);

    public DemoPhone(Areas areas, URI sandbox) {
        this.areas = areas;
        this.sandbox = sandbox;
    }

    public void register(HttpRouting.Builder routing) {
        Guard guard = areas.operations.guard;
        routing.get(TillPage.PATH, (_, response) -> Pages.sendHtml(response, page()))
                .post("/demo/pay-codes", guard.allow(call -> post(call, "pay-codes", "provider", "behaviour"), PAY))
                .post("/demo/scans", guard.allow(call -> post(call, "scans", "qr_code", "callback"), PAY))
                .get("/demo/trades/{number}", guard.allow(this::trades, PAY))
                .get("/demo/{file}", Assets::serve);
        new DemoWebhooks(areas.core.endpoints, areas.core.publicUrl).register(routing, guard);
        new DemoCard(areas).register(routing, guard);
        new DemoDayEnd(areas, this::cutDay).register(routing, guard);
    }

    private static String page() throws IOException {
        return TillPage.html().replace(HEAD_END, PHONE + HEAD_END);
    }

    private void post(Call call, String resource, String... names) {
        Set<String> known = Set.of(names);
        Body body = call.body(known);
        Map<String, String> fields =
                known.stream().collect(Collectors.toMap(name -> name, name -> body.text(name, MAX_FIELD_CHARS)));
        passOn(call, "POST", resource, Json.MAPPER.writeValueAsBytes(fields));
    }

    private void trades(Call call) {
        passOn(call, "GET", "trades?number=" + URLEncoder.encode(call.path("number"), UTF_8), new byte[0]);
    }

    private LocalDate cutDay(String payee) {
        Reply reply = ask("POST", "day-ends", Json.MAPPER.writeValueAsBytes(Map.of("payee", payee)));
        if (!reply.successful()) {
            throw Refusal.conflict("day_not_ended", "The sandbox did not end the day of account " + payee + ".");
        }
        return LocalDate.parse(
                Json.MAPPER.readTree(reply.body()).required("date").asString());
    }

    private void passOn(Call call, String method, String resource, byte[] body) {
        Reply reply = ask(method, resource, body);
        call.answer(reply.status(), Json.MAPPER.readTree(reply.body()));
    }

    private Reply ask(String method, String resource, byte[] body) {
        try {
            return outbound.call(method, URI.create(sandbox + "/sandbox/" + resource), Map.of(), body, LIMIT);
        } catch (IOException _) {
            throw new Refusal(Refusal.Kind.SHED, "no_sandbox", "The sandbox does not answer.");
        }
    }

    @Override
    public void close() {
        outbound.close();
    }
}
