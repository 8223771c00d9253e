package dev.payonce.gateway.operations.staff;

import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.ProblemCode;
import io.helidon.http.HeaderName;
import io.helidon.http.HeaderNames;
import io.helidon.http.SetCookie;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/**
 * Knows a user's browser by its cookie. Another site can make the browser send a cookie, but can neither read the
 * session's CSRF token nor set a header, so a call counts only if it carries that too.
 */
public final class Browsers {
    static final HeaderName CSRF = HeaderNames.create("PayOnce-CSRF");

    private final Sessions sessions;

    private final boolean https;

    public Browsers(Sessions sessions, URI publicUrl) {
        this.sessions = sessions;

        https = "https".equals(publicUrl.getScheme());
    }

    /** On the cookie alone, which is enough only to tell the console's own page who is signed in. */
    Optional<Session> session(ServerRequest request) {
        return cookie(request, "session").flatMap(sessions::find);
    }

    Session proven(ServerRequest request) {
        String csrf = request.headers().first(CSRF).orElse("");
        return session(request)
                .filter(session -> Vault.same(session.csrf(), csrf))
                .orElseThrow(() -> ProblemCode.UNAUTHENTICATED.refuse("Sign in to the console again."));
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
}
