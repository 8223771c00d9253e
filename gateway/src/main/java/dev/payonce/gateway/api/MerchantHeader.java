package dev.payonce.gateway.api;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.http.HeaderName;
import io.helidon.http.HeaderNames;
import io.helidon.webserver.http.ServerRequest;
import java.util.Optional;

/** {@code PayOnce-Merchant}, which names the merchant that a call is about. */
final class MerchantHeader {

    static final HeaderName NAME = HeaderNames.create("PayOnce-Merchant");

    private MerchantHeader() {}

    static Optional<MerchantId> of(ServerRequest request) {
        // Repeated headers are joined by commas, and so are refused.
        return request.headers().value(NAME).map(named -> {
            if (!Query.SERIAL.matcher(named).matches()) {
                throw Refusal.invalid(NAME.defaultCase(), "must be a merchant's id");
            }
            return new MerchantId(Long.parseLong(named));
        });
    }

    /** For a key or a user that is held to one merchant. */
    static void requireOwn(ServerRequest request, MerchantId own) {
        if (!of(request).orElse(own).equals(own)) {
            throw new Refusal(
                    Refusal.Kind.FORBIDDEN,
                    "forbidden",
                    NAME.defaultCase() + " names another merchant. You can act only for merchant " + own + ".");
        }
    }
}
