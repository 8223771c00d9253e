package dev.payonce.gateway.providers.bill;

import static dev.payonce.gateway.providers.bill.BillFiles.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.file.AmountParser;
import dev.payonce.gateway.infra.file.TextFile;
import dev.payonce.gateway.infra.file.TimeParser;
import dev.payonce.gateway.infra.value.Beijing;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However a file is opened and saved again, it gives the same rows and the same summary. */
class ResavingTest {
    private static final Pattern TIME = Pattern.compile("2026-\\d\\d-\\d\\d \\S{8}");
    private static final List<String> TIME_FORMS = List.of(
            "yyyy-MM-dd HH:mm:ss",
            "yyyy/M/d H:mm:ss",
            "yyyy年M月d日 HH时mm分ss秒",
            "M/d/yyyy h:mm:ss a",
            "dd.MM.yyyy HH:mm:ss",
            "yyyy-MM-dd'T'HH:mm:ssxxx",
            "yyyyMMddHHmmss",
            "d MMM yyyy HH:mm:ss");
    private static final List<String> LINE_ENDS = List.of("\r\n", "\n", "\r");

    enum Change {
        QUOTED,
        TRAILING_SEPARATORS,
        EMPTY_ROWS,
        TITLE,
        HALF_WIDTH_SIGNS,
        NO_BACKTICKS,
        COLUMNS_REVERSED,
        EXTRA_COLUMN,
        PADDED
    }

    @Property(tries = 400, seed = "1")
    void aTableSavedAsText(
            @ForAll Sample sample,
            @ForAll Set<Change> changes,
            @ForAll long seed,
            @ForAll @IntRange(max = 12) int count) {
        Assume.that(sample != Sample.UNIONPAY);
        var random = new Random(seed);
        String original = sample.text(sample.rows(seed, count));
        var form =
                DateTimeFormatter.ofPattern(pick(TIME_FORMS, random), Locale.US).withZone(Beijing.ZONE);
        String respelled =
                TIME.matcher(original).replaceAll(time -> form.format(Sample.TIME.parse(time.group(), Instant::from)));
        String separator = pick(List.of(",", ", ", ";", "\t", "|"), random);
        String text = change(respelled, changes).stream()
                .map(row -> row.stream()
                        .map(cell -> quote(cell, separator, changes))
                        .collect(Collectors.joining(separator)))
                .collect(Collectors.joining(pick(LINE_ENDS, random)));
        String charset = pick(List.of("UTF-8", "GB18030", "UTF-16LE", "UTF-16BE"), random);
        String mark = charset.startsWith("UTF") && random.nextBoolean() ? "\ufeff" : "";

        assertThat(read("bill", (mark + text).getBytes(Charset.forName(charset))))
                .isEqualTo(read(sample, original));
    }

    @Property(tries = 60, seed = "2")
    void aTableSavedAsAWorkbook(@ForAll Sample sample, @ForAll Set<Change> changes, @ForAll long seed)
            throws IOException {
        Assume.that(sample != Sample.UNIONPAY);
        String original = sample.text(sample.rows(seed, 7));
        // Without their marks, the long numbers would be rounded.
        String marked = original.replaceAll("\\b(42\\d{19})", "'$1");

        assertThat(read("bill", BillFiles.xlsx(change(marked, changes)))).isEqualTo(read(sample, original));
    }

    @Property(tries = 100, seed = "3")
    void unionPaysRecordsSavedByAnEditor(@ForAll long seed, @ForAll boolean trimmed, @ForAll boolean longer) {
        var random = new Random(seed);
        List<BillRow> rows = Sample.UNIONPAY.rows(seed, 15);
        String end = pick(LINE_ENDS, random).repeat(1 + random.nextInt(2));
        String text = Sample.UNIONPAY
                .text(rows)
                .lines()
                .map(line -> (trimmed ? line.stripTrailing() : line + (longer ? " 1" : "")) + end)
                .collect(Collectors.joining());
        byte[] bytes = pick(
                List.of(
                        text.getBytes(TextFile.GB18030),
                        text.getBytes(UTF_8),
                        ("\ufeff" + text).getBytes(UTF_8),
                        ("\ufeff" + text).getBytes(Charset.forName("UTF-16LE"))),
                random);

        assertThat(read(Sample.ZM + ".txt", bytes).rows()).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            19.90          | 1990
            0.03           | 3
            -0.02000       | -2
            .5             | 50
            45.            | 4500
            ￥1,234.50      | 123450
            1,234          | 123400
            1.234,50       | 123450
            0,01000        | 1
            1.896E+01      | 1896
            0.11-          | -11
            (0.04)         | -4
            −１２.５元        | -1250
            """)
    void anAmountIsExactInAnyFormat(String text, long fen) {
        assertThat(AmountParser.parse(text)).isEqualTo(fen);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", ".", "-", "0.001", "1.234", "4.2E+27", "1.2.3", "12,34,5", "--1", "99999999999999", "####"})
    void anythingElseIsNoAmount(String text) {
        assertThat(AmountParser.parse(text)).isEqualTo(AmountParser.UNREADABLE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"2026/3/19 0:00", "2026/3/19 上午12:00:00", "19/03/2026 00：00", "2026-03-18T16:00:00.000Z", "46100"
            })
    void aTimeIsReadInAnySpelling(String text) {
        assertThat(TimeParser.parse(text, 0)).isEqualTo(Sample.MIDNIGHT);
    }

    private static List<List<String>> change(String original, Set<Change> changes) {
        String text = changes.contains(Change.NO_BACKTICKS) ? original.replace("`", "") : original;
        if (changes.contains(Change.HALF_WIDTH_SIGNS)) {
            text = text.replace('：', ':').replace('（', '(').replace('）', ')');
        }
        if (changes.contains(Change.TITLE)) {
            text = "三月对账单\n交易时间：2026-03-19,制表：财务\n" + text;
        }
        var table = new ArrayList<List<String>>();
        for (List<String> cells : BillFiles.cells(text)) {
            var row = new ArrayList<>(changes.contains(Change.COLUMNS_REVERSED) ? cells.reversed() : cells);
            if (changes.contains(Change.EXTRA_COLUMN)) {
                row.addFirst("已核");
            }
            if (changes.contains(Change.PADDED)) {
                row.replaceAll(cell -> cell + " ");
            }
            if (changes.contains(Change.TRAILING_SEPARATORS)) {
                row.addAll(Collections.nCopies(32 - row.size(), ""));
            }
            table.add(row);
            if (changes.contains(Change.EMPTY_ROWS)) {
                table.add(Collections.nCopies(table.size() % 5, ""));
            }
        }
        return table;
    }

    private static String quote(String cell, String separator, Set<Change> changes) {
        return changes.contains(Change.QUOTED) || cell.contains(separator.substring(0, 1))
                ? '"' + cell.replace("\"", "\"\"") + '"'
                : cell;
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
