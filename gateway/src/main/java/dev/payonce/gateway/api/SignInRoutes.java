package dev.payonce.gateway.api;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.WebUrl;
import dev.payonce.gateway.providers.channel.SignIns;
import io.helidon.webserver.http.HttpRouting;
import java.net.URI;
import java.util.Map;
import java.util.Set;

/** {@code /v1/sign-ins} and {@code /v1/payer-ids}: the step before a payment inside a wallet. Neither records anything. */
public record SignInRoutes(SignIns signIns) {
    private static final int MAX_URL_CHARS = 512;

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/sign-ins", guard.allow(this::url, Scope.PAY))
                .post("/v1/payer-ids", guard.allow(this::payerId, Scope.PAY));
    }

    private void url(Call call) {
        Body body = call.body(Set.of("provider", "return_url"));
        URI back = WebUrl.parse("return_url", body.text("return_url", MAX_URL_CHARS), MAX_URL_CHARS);
        URI url = signIns.url(call.merchant(), Text.provider(body), back)
                .orElseThrow(() -> new Refusal(
                        Refusal.Kind.UNPROCESSABLE,
                        "no_sign_in",
                        "This provider has no sign-in, or its channel has no app_secret.",
                        Map.of("field", "provider")));
        call.answer(Map.of("url", url));
    }

    private void payerId(Call call) {
        Body body = call.body(Set.of("provider", "flow", "code"));
        Flow flow = body.choice("flow", Flow.class);
        if (flow != Flow.IN_WALLET && flow != Flow.MINI_PROGRAM) {
            throw Refusal.invalid("flow", "must be in_wallet or mini_program");
        }
        Provider provider = Text.provider(body);
        call.answer(Map.of("payer_id", signIns.payerId(call.merchant(), provider, flow, body.text("code", 256))));
    }
}
