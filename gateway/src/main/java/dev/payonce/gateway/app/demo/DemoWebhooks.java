package dev.payonce.gateway.app.demo;

import static dev.payonce.gateway.core.api.Scope.PAY;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.webhook.Endpoint;
import dev.payonce.gateway.core.webhook.Endpoints;
import dev.payonce.gateway.infra.http.RequestParts;
import dev.payonce.gateway.infra.value.MerchantId;
import io.helidon.http.Status;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Plays the shop's own system: it takes well-signed events. It is added only on request, so a benchmark has none. */
record DemoWebhooks(Endpoints endpoints, URI publicUrl) {
    record Subscription(URI url) {}

    @Http("POST /demo/webhooks")
    @Allow(PAY)
    Subscription subscribe(Call call) {
        MerchantId merchant = call.merchant();
        Endpoint current = endpoints
                .add(call.author(), merchant, publicUrl + path(merchant))
                .resource();
        // Any other is from a run on another port.
        ours(merchant).stream()
                .filter(endpoint -> !endpoint.id().equals(current.id()))
                .forEach(stale -> endpoints.remove(call.author(), merchant, stale.id()));
        return new Subscription(current.url());
    }

    void receive(ServerRequest request, ServerResponse response) throws IOException {
        String body = new String(RequestParts.body(request), UTF_8);
        var headers = new HashMap<String, List<String>>();
        request.headers().forEach(header -> headers.put(header.headerName().lowerCase(), header.allValues()));
        boolean signed;
        try {
            var merchant = new MerchantId(
                    Long.parseLong(request.path().pathParameters().get("merchant")));
            signed = ours(merchant).stream().anyMatch(endpoint -> verifies(endpoint, body, headers));
        } catch (NumberFormatException _) {
            signed = false;
        }
        response.status(signed ? Status.NO_CONTENT_204 : Status.BAD_REQUEST_400).send();
    }

    private static boolean verifies(Endpoint endpoint, String body, Map<String, List<String>> headers) {
        try {
            new Webhook(endpoint.secret()).verify(body, headers);
            return true;
        } catch (WebhookVerificationException | EmptyWebhookSecretException _) {
            return false;
        }
    }

    private List<Endpoint> ours(MerchantId merchant) {
        return endpoints.of(merchant).stream()
                .filter(endpoint -> endpoint.url().getPath().equals(path(merchant)))
                .toList();
    }

    private static String path(MerchantId merchant) {
        return "/demo/webhooks/" + merchant;
    }
}
