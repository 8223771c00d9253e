package dev.payonce.gateway.core.server;

import dev.payonce.gateway.core.api.Access;
import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.core.merchant.ApiKey;
import dev.payonce.gateway.core.merchant.ApiKeys;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.core.merchant.RequestSignature;
import dev.payonce.gateway.infra.database.DatabaseClock;
import dev.payonce.gateway.infra.http.RequestParts;
import dev.payonce.gateway.infra.schema.Text;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.http.HeaderName;
import io.helidon.http.HeaderNames;
import io.helidon.webserver.http.ServerRequest;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds out who is calling, and lets them through only with one of the operation's scopes. */
record Guard(ApiKeys keys, SignedInUsers users, Merchants merchants, DatabaseClock clock) {
    /** Names the merchant that a call is about. */
    static final HeaderName MERCHANT = HeaderNames.create("PayOnce-Merchant");

    private static final HeaderName SIGNATURE = HeaderNames.create(RequestSignature.HEADER);

    Caller authenticate(ServerRequest request, Access access) {
        User user = users.user(request).orElse(null);
        if (user != null) {
            MerchantId merchant = user.merchant() != null
                    ? own(request, user.merchant())
                    : named(request).map(named -> merchants.get(named).id()).orElse(null);
            return new Caller(merchant, access.scopesOf(user), user.credential(), null, user);
        }
        ApiKey key = RequestParts.bearerToken(request)
                .flatMap(keys::authenticate)
                .orElseThrow(() -> ProblemCode.UNAUTHENTICATED.refuse(
                        "Send Authorization: Bearer KEY, with a key that is in force."));
        MerchantId merchant = key.merchant() == null ? null : own(request, key.merchant());
        return new Caller(merchant, key.scopes(), "key " + key.id(), key.signingSecret(), null);
    }

    void verifySignature(Caller caller, ServerRequest request, byte[] body) {
        if (caller.signingSecret() != null) {
            String query = request.query().rawValue();
            RequestSignature.verify(
                    caller.signingSecret(),
                    request.headers().first(SIGNATURE).orElse(""),
                    request.prologue().method().text(),
                    request.prologue().uriPath().rawPath() + (query.isEmpty() ? "" : "?" + query),
                    body,
                    clock.realTime());
        }
    }

    static void authorize(Caller caller, Access access) {
        if (!access.admits(caller.scopes())) {
            String needed = access.scopes().stream().map(Names::of).collect(Collectors.joining(" or "));
            throw ProblemCode.FORBIDDEN.refuse(
                    caller.user() == null
                            ? "This call needs a key with the scope " + needed + "."
                            : "Your role does not allow this.");
        }
    }

    /** For a key or a user that is held to one merchant. */
    private static MerchantId own(ServerRequest request, MerchantId own) {
        if (!named(request).orElse(own).equals(own)) {
            throw ProblemCode.FORBIDDEN.refuse(
                    MERCHANT.defaultCase() + " names another merchant. You can act only for merchant " + own + ".");
        }
        return own;
    }

    private static Optional<MerchantId> named(ServerRequest request) {
        // Repeated headers are joined by commas, and so are refused.
        return request.headers().value(MERCHANT).map(named -> {
            if (!Text.SERIAL.matcher(named).matches()) {
                throw Refusal.invalid(MERCHANT.defaultCase(), "must be a merchant's id");
            }
            return new MerchantId(Long.parseLong(named));
        });
    }
}
