package dev.payonce.gateway.providers.bill;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.file.BadFile;
import dev.payonce.gateway.infra.file.FoldedRow;
import dev.payonce.gateway.infra.file.InputFile;
import dev.payonce.gateway.infra.file.RowSource;
import dev.payonce.gateway.infra.file.TableRow;
import dev.payonce.gateway.infra.file.TextFile;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;

/** Reads any provider's bill, recognising it by its content. */
public final class Bills {
    /** The file is damaged, or is no bill. `detail` names the line and the cause. */
    public static final ProblemCode BAD_BILL = ProblemCode.unprocessable("bad_bill");

    private static final int MAX_TITLE_LINES = 100;

    private final Map<BillFormat.Tabular, Provider> tables = new LinkedHashMap<>();
    private final Map<BillFormat.Records, Provider> records = new LinkedHashMap<>();
    private final List<BillProvider> providers = new ArrayList<>();
    private final BillTotals totals;

    private Bills(Consumer<BillRow> rows) {
        totals = new BillTotals(rows);
        for (Provider provider : Provider.all()) {
            if (provider instanceof BillProvider billing) {
                providers.add(billing);
                billing.billFormats().forEach(format -> add(format, provider));
            }
        }
    }

    private void add(BillFormat format, Provider provider) {
        switch (format) {
            case BillFormat.Tabular table -> tables.put(table, provider);
            case BillFormat.Records text -> records.put(text, provider);
        }
    }

    /**
     * Hands over each row in the file's order, and then says what the file held.
     *
     * @throws Refusal if the file is damaged or is no bill. Rows may have been handed over by then, and must not count
     */
    public static BillSummary read(Path file, Consumer<BillRow> rows) throws IOException {
        return read(file, rows, _ -> {});
    }

    /** The same, telling {@code progress} the share that has been read, from 0 to 1. */
    public static BillSummary read(Path file, Consumer<BillRow> rows, DoubleConsumer progress) throws IOException {
        if (Files.isDirectory(file)) {
            throw BAD_BILL.refuse(file + " is a folder. Name the bill's file.");
        }
        var bill = new Bills(rows);
        try {
            InputFile.read(file, progress, bill::readText, bill::readZipEntry, bill::readTable);
            return bill.totals.summary().orElseThrow(Bills::notABill);
        } catch (Refusal refusal) {
            throw refusal.code().equals(BadFile.CODE.code()) ? BadFile.restate(refusal, BAD_BILL, "") : refusal;
        }
    }

    private void readText(String name, InputStream content) throws IOException {
        var file = new TextFile(name, content);
        if (!readIfBill(file)) {
            throw providers.stream()
                    .flatMap(provider -> provider.explainOtherFile(file).stream())
                    .findFirst()
                    .map(BadFile::of)
                    .orElseGet(Bills::notABill);
        }
    }

    /** A zip may hold summaries and other files too. Where a bill is several files, a refusal says which. */
    private void readZipEntry(String name, InputStream content) throws IOException {
        if (records.keySet().stream().anyMatch(format -> format.isPassedOver(name))) {
            return;
        }
        try {
            readIfBill(new TextFile(name, content));
        } catch (Refusal refusal) {
            boolean part = refusal.code().equals(BadFile.CODE.code())
                    && records.keySet().stream().anyMatch(format -> format.isBillName(name));
            throw part ? BadFile.restate(refusal, BadFile.CODE, "In " + BadFile.quote(name) + ": ") : refusal;
        }
    }

    private boolean readIfBill(TextFile file) throws IOException {
        Optional<RowSource> rows = file.rows(line -> tableWith(line::contains).isPresent());
        if (rows.isPresent()) {
            readTable(rows.get());
            return true;
        }
        for (BillFormat.Records format : records.keySet()) {
            if (format.isBillName(file.name()) || format.startsLikeBill(file)) {
                totals.begin(requireNonNull(records.get(format)), format);
                format.read(file, totals);
                return true;
            }
        }
        return false;
    }

    /** Reads nothing if no known header is near the top. */
    private void readTable(RowSource rows) throws IOException {
        var title = new ArrayList<FoldedRow>();
        for (TableRow row = rows.nextUsed(); row != null && title.size() < MAX_TITLE_LINES; row = rows.nextUsed()) {
            FoldedRow line = FoldedRow.of(row);
            BillFormat.Tabular format = tableWith(line.cells()::contains).orElse(null);
            if (format != null) {
                totals.begin(requireNonNull(tables.get(format)), format);
                new TableBillReader(rows, line, row.size(), format.opener().open(title, line, totals)).read(totals);
                return;
            }
            title.add(line);
        }
    }

    private Optional<BillFormat.Tabular> tableWith(Predicate<String> hasColumn) {
        return tables.keySet().stream()
                .filter(table -> table.isHeader(hasColumn))
                .findFirst();
    }

    private static Refusal notABill() {
        return BadFile.of(
                "This is not a " + Provider.outsideTitles() + " bill: no known header or record is near its start.");
    }
}
