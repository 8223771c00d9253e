package dev.payonce.gateway.acquiring.checkout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.database.DatabaseFailure;
import dev.payonce.gateway.infra.http.Pages;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.connector.Form;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.helidon.http.HeaderNames;
import io.helidon.http.SetCookie;
import io.helidon.http.Status;
import io.helidon.webserver.http.Handler;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** One request from a payer's browser, and the means to answer it. */
final class Visit {
    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(ContentType.Html);
    private static final String LANGUAGE = "lang";
    private static final String LANGUAGE_COOKIE = "payonce_lang";
    private static final Pattern MERCHANT = Pattern.compile("[1-9][0-9]{0,17}");

    private final ServerRequest request;
    private final ServerResponse response;

    private Visit(ServerRequest request, ServerResponse response) {
        this.request = request;
        this.response = response;
    }

    /** A route whose failures are pages, since a payer cannot read a JSON problem. */
    static Handler page(Consumer<Visit> route) {
        return (request, response) -> {
            var visit = new Visit(request, response);
            try {
                route.accept(visit);
            } catch (Refusal refusal) {
                if (refusal.kind() == Refusal.Kind.NOT_FOUND) {
                    visit.notice(Status.NOT_FOUND_404, Phrase.NOT_FOUND, Phrase.NOT_FOUND_HINT);
                } else {
                    visit.unavailable();
                }
            } catch (DatabaseFailure _) {
                visit.unavailable();
            }
        };
    }

    Visitor visitor() {
        return Visitor.of(request);
    }

    MerchantId merchant() {
        if (!MERCHANT.matcher(path("merchant")).matches()) {
            throw Refusal.notFound("such page");
        }
        return new MerchantId(Long.parseLong(path("merchant")));
    }

    String path(String name) {
        return request.path().pathParameters().get(name);
    }

    /** Wallets add parameters of their own on the way back, so unknown ones are let be. */
    Form query() {
        return Form.decode(request.query().rawValue().getBytes(UTF_8)).orElseGet(Form::new);
    }

    /** The posted form. One that is too long or names a field twice is an empty one. */
    Form form() {
        if (!request.content().hasEntity()) {
            return new Form();
        }
        try {
            return Form.decode(request.content().inputStream().readNBytes(Form.MAX_BYTES + 1))
                    .orElseGet(Form::new);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Optional<String> cookie(String name) {
        return request.headers().cookies().first(name).asOptional();
    }

    void remember(String name, String value, String path, Duration life) {
        response.headers()
                .addCookie(SetCookie.builder(name, value)
                        .path(path)
                        .maxAge(life)
                        .httpOnly(true)
                        .sameSite(SetCookie.SameSite.LAX)
                        .build());
    }

    /** Renders a template, which is given the language that the payer chose, or else their browser's. */
    void render(Status status, String template, Object model) {
        Language language = Language.of(query().token(LANGUAGE)
                .or(() -> cookie(LANGUAGE_COOKIE))
                .or(() -> request.headers().first(HeaderNames.ACCEPT_LANGUAGE))
                .orElse(Language.ZH.tag));
        if (query().has(LANGUAGE)) {
            remember(LANGUAGE_COOKIE, language.tag, "/", Duration.ofDays(365));
        }
        var html = new StringOutput();
        TEMPLATES.render(template + ".jte", Map.<String, Object>of("in", language, "page", model), html);
        Pages.sendHtml(response.status(status), html.toString());
    }

    void notice(Status status, Phrase title, Phrase hint) {
        render(status, "notice", new Models.Notice(title, hint));
    }

    private void unavailable() {
        notice(Status.SERVICE_UNAVAILABLE_503, Phrase.UNAVAILABLE, Phrase.UNAVAILABLE_HINT);
    }

    void send(String mediaType, byte[] content) {
        Pages.send(response, mediaType, content);
    }

    void redirect(String location) {
        Pages.secure(response)
                .status(Status.SEE_OTHER_303)
                .header(HeaderNames.CACHE_CONTROL, "no-store")
                .header(HeaderNames.LOCATION, location)
                .send();
    }
}
