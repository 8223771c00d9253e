package dev.payonce.gateway.api;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.operations.staff.Session;
import dev.payonce.gateway.operations.staff.Sessions;
import dev.payonce.gateway.operations.staff.User;
import io.helidon.http.HeaderName;
import io.helidon.http.HeaderNames;
import io.helidon.http.Method;
import io.helidon.http.SetCookie;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Knows a user's browser by its cookie. Another site can make the browser send a cookie, but can neither read the
 * session's CSRF token nor set a header, so a call counts only if it carries that too.
 */
public final class Browsers {
    static final HeaderName CSRF = HeaderNames.create("PayOnce-CSRF");

    private final Sessions sessions;
    private final Merchants merchants;
    private final boolean https;

    public Browsers(Sessions sessions, Merchants merchants, URI publicUrl) {
        this.sessions = sessions;
        this.merchants = merchants;
        https = "https".equals(publicUrl.getScheme());
    }

    /** The user, with the scopes for this call and the merchant that it is about. */
    Caller caller(ServerRequest request) {
        User user = proven(request).user();
        boolean reading = request.prologue().method().equals(Method.GET);
        Set<Scope> scopes = user.scopesFor(reading, request.path().absolute().path());
        return new Caller(merchant(request, user), scopes, user.credential(), null, user);
    }

    /** On the cookie alone, which is enough only to tell the console's own page who is signed in. */
    Optional<Session> session(ServerRequest request) {
        return cookie(request, "session").flatMap(sessions::find);
    }

    Session proven(ServerRequest request) {
        String csrf = request.headers().first(CSRF).orElse("");
        return session(request)
                .filter(session -> Vault.same(session.csrf(), csrf))
                .orElseThrow(() ->
                        new Refusal(Refusal.Kind.UNAUTHENTICATED, "unauthenticated", "Sign in to the console again."));
    }

    Optional<String> cookie(ServerRequest request, String name) {
        return request.headers().cookies().first(fullName(name)).asOptional();
    }

    void setCookie(ServerResponse response, String name, String value, Duration life) {
        response.headers()
                .addCookie(SetCookie.builder(fullName(name), value)
                        .path("/")
                        .maxAge(life)
                        .httpOnly(true)
                        .secure(https)
                        .sameSite(SetCookie.SameSite.STRICT)
                        .build());
    }

    /** With this prefix, browsers let no neighbouring host set the cookie. */
    private String fullName(String name) {
        return (https ? "__Host-payonce_" : "payonce_") + name;
    }

    private @Nullable MerchantId merchant(ServerRequest request, User user) {
        if (user.merchant() != null) {
            MerchantHeader.requireOwn(request, user.merchant());
            return user.merchant();
        }
        return MerchantHeader.of(request)
                .map(named -> merchants.get(named).id())
                .orElse(null);
    }
}
