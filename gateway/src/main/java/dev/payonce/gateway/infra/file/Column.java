package dev.payonce.gateway.infra.file;

import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.Words;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Currency;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One column of a table, and how to get its cell from a row. */
public record Column<R>(Words heading, int width, Function<R, Cell> cell) {
    /** What a file must keep apart: Excel may compute with numbers, and must leave text alone. */
    public sealed interface Cell {
        record Label(Words words) implements Cell {}

        record Text(String value) implements Cell {}

        record Decimal(BigDecimal value) implements Cell {}
    }

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");

    public static <R> Column<R> text(String english, String chinese, int width, Function<R, @Nullable Object> value) {
        return new Column<>(
                new Words(english, chinese), width, row -> new Cell.Text(Objects.toString(value.apply(row), "")));
    }

    public static <R> Column<R> label(String english, String chinese, Function<R, Words> value) {
        return new Column<>(new Words(english, chinese), 16, row -> new Cell.Label(value.apply(row)));
    }

    public static <R> Column<R> time(Function<R, @Nullable Instant> value) {
        return time("Time", "时间", value);
    }

    public static <R> Column<R> time(String english, String chinese, Function<R, @Nullable Instant> value) {
        return text(english + " (Beijing)", chinese + "（北京）", 21, row -> {
            Instant time = value.apply(row);
            return time == null ? null : TIME.format(LocalDateTime.ofInstant(time, Beijing.ZONE));
        });
    }

    public static <R> Column<R> count(String english, String chinese, Function<R, Long> value) {
        return new Column<>(
                new Words(english, chinese), 12, row -> new Cell.Decimal(BigDecimal.valueOf(value.apply(row))));
    }

    /** Shown in major units: 1850 fen is 18.50. */
    public static <R extends InCurrency> Column<R> money(String english, String chinese, Function<R, Long> minor) {
        return new Column<>(
                new Words(english, chinese),
                16,
                row -> new Cell.Decimal(BigDecimal.valueOf(
                        minor.apply(row), Currency.getInstance(row.currency()).getDefaultFractionDigits())));
    }

    /** The same column, for rows that hold one of its own. */
    public <W> Column<W> of(Function<W, R> part) {
        return new Column<>(heading, width, cell.compose(part));
    }

    /** Its cell is empty in any other row. */
    public Column<R> only(Predicate<R> rows) {
        return new Column<>(heading, width, row -> rows.test(row) ? cell.apply(row) : new Cell.Text(""));
    }

    public static <R extends InCurrency> Column<R> currency() {
        return text("Currency", "币种", 9, InCurrency::currency);
    }
}
