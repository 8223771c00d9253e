package dev.payonce.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.api.Access;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.core.degradation.AdmissionControl;
import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.core.merchant.ApiKeys;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.core.merchant.RequestSignature;
import dev.payonce.gateway.core.server.SignedInUsers;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.file.ScratchFile;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.http.HeaderName;
import io.helidon.http.HeaderNames;
import io.helidon.http.Method;
import io.helidon.webserver.http.Handler;
import io.helidon.webserver.http.ServerRequest;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lets a request through only with one of the route's scopes: from a key in force, with a signature if it needs one, or
 * from a signed-in user, with a second person if the operation asks for one.
 */
public final class Guard {
    private static final HeaderName SIGNATURE = HeaderNames.create(RequestSignature.HEADER);
    private static final String BEARER = "Bearer ";

    private final ApiKeys keys;
    private final SignedInUsers users;
    private final Merchants merchants;
    private final AdmissionControl admissionControl;
    private final InstantSource clock;

    public Guard(
            ApiKeys keys,
            SignedInUsers users,
            Merchants merchants,
            AdmissionControl admissionControl,
            InstantSource clock) {
        this.keys = keys;
        this.users = users;
        this.merchants = merchants;
        this.admissionControl = admissionControl;
        this.clock = clock;
    }

    /** For an operation that only reads, or whose scopes no user has. */
    public Handler allow(Consumer<Call> route, Scope... anyOf) {
        return allow(
                route,
                _ -> {
                    throw new IllegalStateException(
                            "An operation that a user can write with must state its ApprovalRule");
                },
                anyOf);
    }

    public Handler allow(Consumer<Call> route, ApprovalRule approval, Scope... anyOf) {
        List<Scope> scopes = List.of(anyOf);
        return (request, response) -> {
            var budget = new TimeBudget(clock);
            byte[] body = Call.read(request);
            Caller caller = authenticate(request);
            verifySignature(caller, request, body);
            authorize(caller, scopes);
            var call = new Call(request, response, caller, body, budget);
            boolean reading = request.prologue().method().equals(Method.GET);
            if (!reading) {
                call.query();
            } else if (caller.user() == null && caller.merchant() != null) {
                admissionControl.requireReadRate(caller.merchant());
            }
            if (reading || caller.user() == null) {
                route.accept(call);
            } else {
                users.submit(
                        request,
                        caller.user(),
                        access(request, scopes),
                        approval.of(call),
                        call.bodyText(),
                        credential -> route.accept(call.as(credential)));
            }
        };
    }

    /** A route whose body is a file. */
    public interface Upload {
        void take(Call call, Path file) throws IOException;

        /** As an {@link ApprovalRule}, for a file that is worth money. */
        default ApprovalNeed approval(Call call, Path file) throws IOException {
            return ApprovalRule.NO_APPROVAL.of(call);
        }
    }

    /**
     * Nothing is stored before the caller is known to have the scope. A signature is over the file's SHA-256, in hex, in
     * place of the body. {@code nameOf} checks the query and names the file.
     */
    public Handler allowUpload(Function<Call, String> nameOf, Upload route, Scope scope) {
        return (request, response) -> {
            Caller caller = authenticate(request);
            authorize(caller, List.of(scope));
            var call = new Call(request, response, caller, new byte[0], new TimeBudget(clock));
            try (ScratchFile file = ScratchFile.create(nameOf.apply(call))) {
                MessageDigest digest = Vault.sha256();
                try (var out = new DigestOutputStream(
                        new BufferedOutputStream(Files.newOutputStream(file.path()), 1 << 16), digest)) {
                    out.on(caller.signingSecret() != null || caller.user() != null);
                    if (Call.spool(request, out) == 0) {
                        throw Refusal.invalid("body", "must be the file");
                    }
                }
                String sha256 = HexFormat.of().formatHex(digest.digest());
                verifySignature(caller, request, sha256.getBytes(UTF_8));
                if (caller.user() == null) {
                    route.take(call, file.path());
                } else {
                    var terms = new TreeMap<>(Map.of("sha256", sha256));
                    request.query()
                            .names()
                            .forEach(name -> terms.put(name, request.query().get(name)));
                    users.submit(
                            request,
                            caller.user(),
                            access(request, List.of(scope)),
                            route.approval(call, file.path()),
                            Json.write(terms),
                            credential -> {
                                try {
                                    route.take(call.as(credential), file.path());
                                } catch (IOException e) {
                                    throw new UncheckedIOException(e);
                                }
                            });
                }
            }
        };
    }

    private static Access access(ServerRequest request, List<Scope> scopes) {
        boolean reading = request.prologue().method().equals(Method.GET);
        return new Access(
                scopes,
                Stream.of(Role.values())
                        .filter(role -> role.administers(
                                reading, request.path().absolute().path()))
                        .collect(Collectors.toSet()));
    }

    private static void authorize(Caller caller, List<Scope> scopes) {
        if (Collections.disjoint(caller.scopes(), scopes)) {
            String needed = scopes.stream().map(Names::of).collect(Collectors.joining(" or "));
            throw new Refusal(
                    Refusal.Kind.FORBIDDEN,
                    "forbidden",
                    caller.user() == null
                            ? "This call needs a key with the scope " + needed + "."
                            : "Your role does not allow this.");
        }
    }

    private Caller authenticate(ServerRequest request) {
        User user = users.user(request).orElse(null);
        if (user != null) {
            if (user.merchant() != null) {
                MerchantHeader.requireOwn(request, user.merchant());
            }
            MerchantId merchant = user.merchant() != null
                    ? user.merchant()
                    : MerchantHeader.of(request)
                            .map(named -> merchants.get(named).id())
                            .orElse(null);
            return new Caller(merchant, access(request, List.of()).scopesOf(user), user.credential(), null, user);
        }
        Caller caller = request.headers()
                .first(HeaderNames.AUTHORIZATION)
                .filter(value -> value.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .flatMap(value -> keys.authenticate(value.substring(BEARER.length())))
                .map(Caller::of)
                .orElseThrow(() -> new Refusal(
                        Refusal.Kind.UNAUTHENTICATED,
                        "unauthenticated",
                        "Send Authorization: Bearer KEY, with a key that is in force."));
        if (caller.merchant() != null) {
            MerchantHeader.requireOwn(request, caller.merchant());
        }
        return caller;
    }

    private void verifySignature(Caller caller, ServerRequest request, byte[] body) {
        if (caller.signingSecret() != null) {
            String query = request.query().rawValue();
            RequestSignature.verify(
                    caller.signingSecret(),
                    request.headers().first(SIGNATURE).orElse(""),
                    request.prologue().method().text(),
                    request.prologue().uriPath().rawPath() + (query.isEmpty() ? "" : "?" + query),
                    body,
                    clock.instant());
        }
    }
}
