package dev.payonce.gateway.app.cli;

import static dev.payonce.gateway.app.cli.Answers.major;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.client.DailyReport;
import dev.payonce.client.Provider;
import dev.payonce.client.Reports;
import dev.payonce.client.Spreadsheet;
import dev.payonce.gateway.infra.schema.Text;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "report", description = "Shows a day's revenue by store and provider, or saves it for Excel.")
final class ReportCommand implements Callable<Integer> {
    /** As the API has it, with every page in {@code data}. */
    private record Whole(
            LocalDate date, List<Provider> awaiting, List<DailyReport.Row> totals, List<DailyReport.Row> data) {}

    private record Line(
            @Nullable String store,
            @Nullable Provider provider,
            String currency,
            long payments,
            BigDecimal gross,
            BigDecimal refunds,
            BigDecimal fees,
            BigDecimal corrections,
            BigDecimal net,
            BigDecimal unsettled) {
        static Line of(@Nullable String store, DailyReport.Row row) {
            String currency = row.currency();
            return new Line(
                    store,
                    row.provider(),
                    currency,
                    row.payments(),
                    major(row.gross(), currency),
                    major(row.refunds(), currency),
                    major(row.fees(), currency),
                    major(row.corrections(), currency),
                    major(row.net(), currency),
                    major(row.unsettled(), currency));
        }
    }

    private record Saved(LocalDate date, String file, List<Provider> awaiting) {}

    @Parameters(arity = "0..1", paramLabel = "DATE", description = "The business day. Default: yesterday in Beijing.")
    private @Nullable String date;

    @Option(names = "--out", paramLabel = "FILE", description = "Saves it as .xlsx or .csv, replacing that file.")
    private @Nullable Path out;

    @Option(names = "--language", paramLabel = "zh|en", description = "Of the file's headings. Default: zh.")
    private Spreadsheet.Language language = Spreadsheet.Language.ZH;

    @Mixin
    private Output output;

    @Mixin
    private Remote remote;

    @Override
    public Integer call() throws IOException {
        LocalDate day = date == null ? LocalDate.now(Beijing.ZONE).minusDays(1) : Text.date("DATE", date);
        Reports reports = remote.asMerchant().reports();
        DailyReport report = reports.daily(day);
        if (out == null) {
            show(report, reports.dailyRows(day).stream().toList());
        } else {
            reports.saveDaily(day, new Spreadsheet(out, formatOf(out)).language(language));
            output.one(new Saved(day, out.toString(), report.awaiting()));
        }
        if (!report.awaiting().isEmpty()) {
            output.remark("Not complete. The bills of " + day + " are still to come from "
                    + report.awaiting().toString().toLowerCase(Locale.ROOT) + ".");
        }
        return ExitCode.OK;
    }

    private void show(DailyReport report, List<DailyReport.Row> rows) {
        output.report(
                new Whole(report.date(), report.awaiting(), report.totals(), rows),
                Stream.concat(
                                rows.stream().map(row -> Line.of(requireNonNullElse(row.storeName(), ""), row)),
                                report.totals().stream().map(row -> Line.of("Total", row)))
                        .toList());
    }

    private static Spreadsheet.Format formatOf(Path file) {
        return Stream.of(Spreadsheet.Format.values())
                .filter(format -> file.toString().toUpperCase(Locale.ROOT).endsWith("." + format))
                .findFirst()
                .orElseThrow(() -> Refusal.invalid("--out", "must end in .xlsx or .csv"));
    }
}
