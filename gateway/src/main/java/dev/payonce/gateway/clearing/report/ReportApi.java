package dev.payonce.gateway.clearing.report;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.infra.file.Download.CSV_TYPE;
import static dev.payonce.gateway.infra.file.Download.XLSX_TYPE;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.FileForm;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Produces;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Response;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.schema.Default;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Words;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Statements, the daily report and the ledger: as JSON, or with `format` as a whole file. */
@Tag("Reports")
public record ReportApi(StatementItems items, DailyReport daily, Books books, InstantSource clock) {
    private static final Instant END_OF_TIME = Instant.parse("9999-01-01T00:00:00Z");

    /**
     * Which day is reported.
     *
     * @param date The business day. By default, yesterday in Beijing.
     */
    @Query
    public record Day(@Nullable LocalDate date) {}

    /**
     * Which settlements are in the file, and its form.
     *
     * @param madeOn The day of their `created_at` in Beijing. By default, yesterday. Today's file can still grow, and its name ends in `so-far`.
     * @param format The kind of file.
     * @param language The language of the file's headings.
     */
    @Query
    record DayFile(
            @Nullable LocalDate madeOn,
            @Default("csv") Download.Format format,
            @Default("zh") Words.Language language) {}

    /**
     * Where the ledger is read from.
     *
     * @param account The account, as the trial balance names it.
     * @param from Only the entries that were posted at or after this time.
     */
    @Query
    record Start(
            @Default("merchant") String account, @Nullable Instant from) {}

    /**
     * How far the ledger is read.
     *
     * @param to Only the entries that were posted before this time.
     */
    @Query
    record Until(@Nullable Instant to) {
        Instant end() {
            return requireNonNullElse(to, END_OF_TIME);
        }
    }

    /**
     * Read a settlement's statement, down to each payment.
     *
     * @param id The settlement's id.
     */
    @Http("GET /v1/settlements/{id}/items")
    @Allow(READ)
    @Produces({CSV_TYPE, XLSX_TYPE})
    Response<Page<StatementItems.Item>> listSettlementItems(
            MerchantId merchant, String id, Paging paging, FileForm form) {
        return answer(
                form,
                paging,
                () -> items.page(merchant, id, paging.cursorLike(StatementItems.CURSOR), paging.limit()),
                file -> items.file(merchant, id, file));
    }

    /** Download every merchant's statements that were made on one day, as one file. */
    @Http("GET /v1/admin/settlements/items")
    @Allow(ADMIN)
    @Produces({CSV_TYPE, XLSX_TYPE})
    Download downloadSettlementItems(DayFile file) {
        return items.fileOfDay(
                orYesterday(file.madeOn()), clock.instant(), new Download.Form(file.format(), file.language()));
    }

    /** Read a day's revenue, gross and net, by store and provider. */
    @Http("GET /v1/reports/daily")
    @Allow(READ)
    @Produces({CSV_TYPE, XLSX_TYPE})
    public Response<DailyReport.Day> getDailyReport(MerchantId merchant, Day day, Paging paging, FileForm form) {
        LocalDate date = orYesterday(day.date());
        return answer(
                form,
                paging,
                () -> daily.page(merchant, date, paging.serialCursor(0), paging.limit()),
                file -> daily.file(merchant, date, file));
    }

    /** Read every account's debits, credits and balance. */
    @Http("GET /v1/ledger/trial-balance")
    @Allow(READ)
    @Produces({CSV_TYPE, XLSX_TYPE})
    Response<Page<Books.Balance>> getTrialBalance(MerchantId merchant, Until until, FileForm form) {
        return answer(
                form,
                () -> Page.whole(books.trialBalance(merchant, until.end())),
                file -> books.trialBalanceFile(merchant, until.end(), file));
    }

    /** Read an account's statement, oldest first. */
    @Http("GET /v1/ledger/entries")
    @Allow(READ)
    @Produces({CSV_TYPE, XLSX_TYPE})
    Response<Page<Books.Posting>> listLedgerEntries(
            MerchantId merchant, Start start, Until until, Paging paging, FileForm form) {
        var span = new Books.Span(start.account(), requireNonNullElse(start.from(), Instant.EPOCH), until.end());
        return answer(
                form,
                paging,
                () -> books.statement(merchant, span, paging.cursorLike(Books.CURSOR), paging.limit()),
                file -> books.statementFile(merchant, span, file));
    }

    private LocalDate orYesterday(@Nullable LocalDate date) {
        return requireNonNullElse(date, Beijing.date(clock.instant()).minusDays(1));
    }

    private static <T> Response<T> answer(
            FileForm form, Paging paging, Supplier<T> json, Function<Download.Form, Download> file) {
        if (form.format() != null && (paging.cursor() != null || paging.size() != null)) {
            throw Refusal.invalid("format", "gives the whole file, so it takes no cursor or limit");
        }
        return answer(form, json, file);
    }

    private static <T> Response<T> answer(FileForm form, Supplier<T> json, Function<Download.Form, Download> file) {
        return form.ifAsked()
                .map(file)
                .<Response<T>>map(Response.File::new)
                .orElseGet(() -> new Response.Json<>(200, json.get()));
    }
}
