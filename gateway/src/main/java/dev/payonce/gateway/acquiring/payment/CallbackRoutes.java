package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.infra.http.RequestParts;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.webserver.http.HttpRouting;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.util.HashMap;

/** Where providers call back. There is no key: the provider's signature is the proof. */
public record CallbackRoutes(Callbacks callbacks) {
    public void register(HttpRouting.Builder routing) {
        routing.post("/callbacks/{merchant:[0-9]+}/{channel:[0-9]+}", this::receive);
    }

    private void receive(ServerRequest request, ServerResponse response) throws IOException {
        var headers = new HashMap<String, String>();
        request.headers().forEach(header -> headers.put(header.headerName().lowerCase(), header.get()));
        Reply reply = callbacks.receive(
                new MerchantId(id(request, "merchant")), id(request, "channel"), headers, RequestParts.body(request));
        reply.headers().forEach(response::header);
        response.status(reply.status());
        if (reply.body().length == 0) {
            response.send();
        } else {
            response.send(reply.body());
        }
    }

    private static long id(ServerRequest request, String name) {
        try {
            return Long.parseLong(request.path().pathParameters().get(name));
        } catch (NumberFormatException _) {
            throw Refusal.notFound("such channel");
        }
    }
}
