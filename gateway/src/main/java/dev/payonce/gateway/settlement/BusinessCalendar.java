package dev.payonce.gateway.settlement;

import dev.payonce.gateway.database.Database;
import dev.payonce.gateway.database.Row;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Working days: Monday to Friday, but for the holidays and make-up days that the operator has entered. */
public record BusinessCalendar(Database database) {
    public static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");

    /** A break that lasts longer than this no longer holds payouts back. */
    private static final int LONGEST_BREAK_DAYS = 31;

    public record Day(
            LocalDate date, boolean working, @Nullable String name, String setBy, Instant setAt) {}

    public void put(Day day) {
        database.with(handle -> handle.createUpdate("""
                        INSERT INTO calendar_day (date, working, name, set_by, set_at)
                        VALUES (:date, :working, :name, :setBy, :setAt)""").bindMethods(day).execute());
    }

    /** The days that were entered, from one date to another, both included. */
    public List<Day> entered(LocalDate from, LocalDate to) {
        return database.with(handle -> handle.select(
                        "SELECT DISTINCT ON (date) * FROM calendar_day WHERE date BETWEEN ? AND ? ORDER BY date, id DESC",
                        from,
                        to)
                .map(Row.mapper(row -> new Day(
                        row.date("date"),
                        row.flag("working"),
                        row.textOrNull("name"),
                        row.text("set_by"),
                        row.time("set_at"))))
                .list());
    }

    /** The latest working day that is not after {@code date}. */
    LocalDate lastWorkingDay(LocalDate date) {
        Map<LocalDate, Boolean> entered = entered(date.minusDays(LONGEST_BREAK_DAYS), date).stream()
                .collect(Collectors.toMap(Day::date, Day::working));
        return IntStream.rangeClosed(0, LONGEST_BREAK_DAYS)
                .mapToObj(date::minusDays)
                .filter(day -> entered.getOrDefault(day, day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) < 0))
                .findFirst()
                .orElse(date);
    }
}
