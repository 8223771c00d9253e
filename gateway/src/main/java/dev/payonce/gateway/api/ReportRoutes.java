package dev.payonce.gateway.api;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.READ;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.clearing.report.Books;
import dev.payonce.gateway.clearing.report.DailyReport;
import dev.payonce.gateway.clearing.report.StatementItems;
import dev.payonce.gateway.clearing.settlement.Statements;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Words;
import io.helidon.http.HeaderNames;
import io.helidon.webserver.http.HttpRouting;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.function.Function;
import java.util.function.Supplier;

/** Settlements, the daily report and the ledger: as JSON, or with {@code format} as a whole file. */
public record ReportRoutes(
        Statements statements, StatementItems items, DailyReport daily, Books books, InstantSource clock) {
    private static final Instant END_OF_TIME = Instant.parse("9999-01-01T00:00:00Z");

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.get("/v1/settlements", guard.allow(this::list, READ))
                .get("/v1/settlements/{id}", guard.allow(this::get, READ))
                .get("/v1/settlements/{id}/items", guard.allow(this::items, READ))
                .get("/v1/admin/settlements/items", guard.allow(this::itemsOfDay, ADMIN))
                .get("/v1/reports/daily", guard.allow(call -> answerDaily(call, daily, clock), READ))
                .get("/v1/ledger/trial-balance", guard.allow(this::trialBalance, READ))
                .get("/v1/ledger/entries", guard.allow(this::entries, READ));
    }

    private void list(Call call) {
        Query query = call.query("cursor", "limit");
        call.answer(statements.list(call.merchant(), query.cursor(Statements.ID_PREFIX), query.limit()));
    }

    private void get(Call call) {
        call.query();
        call.answer(statements.get(call.merchant(), call.path("id")));
    }

    private void items(Call call) {
        Query query = call.query("format", "language", "cursor", "limit");
        String id = call.path("id");
        answer(
                call,
                query,
                () -> items.page(
                        call.merchant(),
                        id,
                        query.cursorLike("[PR][0-9A-Z]{29}|discrepancy/[0-9]{1,18}"),
                        query.limit()),
                form -> items.file(call.merchant(), id, form));
    }

    private void itemsOfDay(Call call) {
        Query query = call.query("made_on", "format", "language");
        LocalDate day = dateOrYesterday(query, "made_on", clock);
        Download.Format format = requireNonNullElse(query.choice("format", Download.Format.class), Download.Format.CSV);
        send(call, items.fileOfDay(day, clock.instant(), new Download.Form(format, language(query))));
    }

    private static LocalDate dateOrYesterday(Query query, String name, InstantSource clock) {
        return requireNonNullElse(
                query.date(name), Beijing.date(clock.instant()).minusDays(1));
    }

    private static Words.Language language(Query query) {
        return requireNonNullElse(query.choice("language", Words.Language.class), Words.Language.ZH);
    }

    public static void answerDaily(Call call, DailyReport daily, InstantSource clock) {
        Query query = call.query("date", "format", "language", "cursor", "limit");
        LocalDate date = dateOrYesterday(query, "date", clock);
        answer(
                call,
                query,
                () -> daily.page(call.merchant(), date, query.serialCursor(0), query.limit()),
                form -> daily.file(call.merchant(), date, form));
    }

    private void trialBalance(Call call) {
        Query query = call.query("to", "format", "language");
        Instant to = requireNonNullElse(query.time("to"), END_OF_TIME);
        answer(
                call,
                query,
                () -> new Page<>(books.trialBalance(call.merchant(), to), null),
                form -> books.trialBalanceFile(call.merchant(), to, form));
    }

    private void entries(Call call) {
        Query query = call.query("account", "from", "to", "format", "language", "cursor", "limit");
        var span = new Books.Span(
                requireNonNullElse(query.text("account"), "merchant"),
                requireNonNullElse(query.time("from"), Instant.EPOCH),
                requireNonNullElse(query.time("to"), END_OF_TIME));
        answer(
                call,
                query,
                () -> books.statement(call.merchant(), span, query.cursorLike(Books.CURSOR), query.limit()),
                form -> books.statementFile(call.merchant(), span, form));
    }

    private static void answer(Call call, Query query, Supplier<Object> json, Function<Download.Form, Download> file) {
        Download.Format format = query.choice("format", Download.Format.class);
        Words.Language language = language(query);
        if (format == null) {
            call.answer(json.get());
            return;
        }
        if (query.text("cursor") != null || query.text("limit") != null) {
            throw Refusal.invalid("format", "gives the whole file, so it takes no cursor or limit");
        }
        send(call, file.apply(new Download.Form(format, language)));
    }

    /** Answers with the file, and closes it. */
    static void send(Call call, Download download) {
        try (download) {
            ServerResponse response = call.response()
                    .header(HeaderNames.CONTENT_TYPE, download.mediaType())
                    .header(HeaderNames.CONTENT_DISPOSITION, String.valueOf(download.disposition()))
                    .header(HeaderNames.CACHE_CONTROL, "no-store");
            response.contentLength(download.bytes());
            try (OutputStream out = response.outputStream()) {
                download.content().transferTo(out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
