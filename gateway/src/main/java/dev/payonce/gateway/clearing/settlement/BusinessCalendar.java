package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.schema.SchemaName;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Working days: Monday to Friday, but for the holidays and make-up days that the operator has entered. */
public record BusinessCalendar(Database database, Changes changes) {
    private static final String RULE = "calendar";

    /** A break that lasts longer than this no longer holds payouts back. */
    private static final int LONGEST_BREAK_DAYS = 31;

    /**
     * A date that the operator has made a holiday or a working day.
     *
     * @param date The date, in Beijing.
     * @param working Whether merchants on the cycle `t1` are paid on it.
     * @param name What the day is called, such as the holiday's name.
     */
    @SchemaName(value = "CalendarDay", page = "CalendarDays")
    public record Day(
            LocalDate date, boolean working, @Nullable String name) {}

    /** Lets an entered day be taken back. */
    public BusinessCalendar restorable() {
        changes.restorableWithoutApproval(
                RULE, Day.class, (author, rule, day) -> put(author, LocalDate.parse(rule.part(0)), day));
        return this;
    }

    /** With no {@code day}, the date goes by its day of the week again. */
    public void put(Author author, LocalDate date, @Nullable Day day) {
        changes.apply(author, Rule.of(null, RULE, date), edit -> {
            Optional<Day> before = Select.on(edit.handle(), "DELETE FROM calendar_day WHERE date = ? RETURNING *", date)
                    .find(Row.into(Day.class));
            if (day != null) {
                edit.handle()
                        .createUpdate("INSERT INTO calendar_day (date, working, name) VALUES (:date, :working, :name)")
                        .bindMethods(day)
                        .execute();
            }
            edit.record(before.orElse(null), day);
            return date;
        });
    }

    /** The days that were entered, from one date to another, both included. */
    public List<Day> entered(LocalDate from, LocalDate to) {
        return database.select("SELECT * FROM calendar_day WHERE date BETWEEN ? AND ? ORDER BY date", from, to)
                .list(Row.into(Day.class));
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
