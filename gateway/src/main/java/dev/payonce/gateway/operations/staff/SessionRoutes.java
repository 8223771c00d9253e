package dev.payonce.gateway.operations.staff;

import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.infra.http.Pages;
import dev.payonce.gateway.infra.http.QrCodes;
import dev.payonce.gateway.infra.http.RequestParts;
import dev.payonce.gateway.infra.schema.RecordReader;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.webserver.http.HttpRouting;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code /console/session}: signing in and out, and choosing a password and an authenticator. */
public record SessionRoutes(SignIn signIn, Sessions sessions, Browsers browsers, Merchants merchants) {
    private static final Duration DEVICE_LIFE = Duration.ofDays(180);

    private record Entry(
            @TextLine(Passwords.MAX_CHARS) String name,
            @TextLine(Passwords.MAX_CHARS) String password,
            @TextLine(16) @Nullable String code) {
        @Override
        public String toString() {
            return "[credentials]";
        }
    }

    private record Choice(
            @TextLine(Passwords.MAX_CHARS) String currentPassword,
            @TextLine(Passwords.MAX_CHARS) String password,
            @TextLine(16) @Nullable String code) {
        @Override
        public String toString() {
            return "[credentials]";
        }
    }

    /** With no session, {@code user} is null. */
    private record Visitor(@Nullable Me user) {}

    /** {@code offeredSecret} is the authenticator's, for a user who has none. */
    private record Me(
            String name,
            Role role,
            Set<Scope> scopes,
            @Nullable Long merchant,
            @Nullable String merchantName,
            boolean mustSetUp,
            @Nullable String offeredSecret,
            String csrf) {}

    public void register(HttpRouting.Builder routing) {
        routing.get(
                        "/console/session",
                        (request, response) ->
                                show(response, browsers.session(request).orElse(null)))
                .post("/console/session", this::enter)
                .delete("/console/session", this::leave)
                .post("/console/session/credentials", this::choose)
                .get("/console/session/authenticator.svg", this::drawOffer);
    }

    private void enter(ServerRequest request, ServerResponse response) throws IOException {
        Entry entry = RecordReader.of(Entry.class).read(RequestParts.body(request));
        // There is no token yet. A header of any value stops another site from signing a browser in.
        if (!request.headers().contains(Browsers.CSRF)) {
            throw Refusal.invalid(Browsers.CSRF.defaultCase(), "is required");
        }
        String name = entry.name().strip().toLowerCase(Locale.ROOT);
        welcome(response, signIn.enter(claim(request, name, entry.password(), entry.code())));
    }

    private void choose(ServerRequest request, ServerResponse response) throws IOException {
        Choice choice = RecordReader.of(Choice.class).read(RequestParts.body(request));
        Session session = browsers.proven(request);
        SignIn.Claim claim = claim(request, session.user().name(), choice.currentPassword(), choice.code());
        welcome(response, signIn.choose(session, claim, choice.password()));
    }

    private void leave(ServerRequest request, ServerResponse response) {
        sessions.end(browsers.proven(request));
        browsers.setCookie(response, "session", "", Duration.ZERO);
        show(response, null);
    }

    private void drawOffer(ServerRequest request, ServerResponse response) {
        Session session = browsers.proven(request);
        Pages.send(
                response,
                QrCodes.SVG,
                QrCodes.svg(signIn.offer(session).uri(session.user().name())));
    }

    private SignIn.Claim claim(ServerRequest request, String name, String password, @Nullable String code) {
        return new SignIn.Claim(
                name,
                password,
                code,
                browsers.cookie(request, "device").orElse(""),
                request.remotePeer().host());
    }

    private void welcome(ServerResponse response, Session session) {
        browsers.setCookie(response, "session", session.token(), Sessions.LONGEST);
        browsers.setCookie(response, "device", signIn.newDevice(session), DEVICE_LIFE);
        show(response, session);
    }

    private void show(ServerResponse response, @Nullable Session session) {
        var visitor = new Visitor(session == null ? null : me(session));
        Pages.send(response, "application/json", Json.MAPPER.writeValueAsBytes(visitor));
    }

    private Me me(Session session) {
        User user = session.user();
        MerchantId merchant = user.merchant();
        return new Me(
                user.name(),
                user.role(),
                user.scopes(),
                merchant == null ? null : merchant.value(),
                merchant == null ? null : merchants.get(merchant).name(),
                user.setUpBy() != null,
                user.authenticator() ? null : signIn.offer(session).secret(),
                session.csrf());
    }
}
