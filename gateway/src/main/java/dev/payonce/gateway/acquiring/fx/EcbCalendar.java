package dev.payonce.gateway.acquiring.fx;

import static java.time.DayOfWeek.SATURDAY;
import static java.time.DayOfWeek.SUNDAY;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import java.util.Set;
import java.util.stream.Stream;

/** When the European Central Bank sets its reference rates: on each day that its payment system, TARGET, is open. */
final class EcbCalendar {
    static final ZoneId FRANKFURT = ZoneId.of("Europe/Berlin");
    private static final LocalTime FIXING = LocalTime.of(14, 10);
    private static final Set<MonthDay> CLOSED =
            Set.of(MonthDay.of(1, 1), MonthDay.of(5, 1), MonthDay.of(12, 25), MonthDay.of(12, 26));

    private EcbCalendar() {}

    static Instant fixedAt(LocalDate date) {
        return date.atTime(FIXING).atZone(FRANKFURT).toInstant();
    }

    /** The end of the next open day. Its rates come out at about 16:00, which leaves eight hours to upload them. */
    static Instant staleAt(LocalDate date) {
        LocalDate next = Stream.iterate(date.plusDays(1), day -> day.plusDays(1))
                .filter(EcbCalendar::isOpen)
                .findFirst()
                .orElseThrow();
        return next.plusDays(1).atStartOfDay(FRANKFURT).toInstant();
    }

    private static boolean isOpen(LocalDate day) {
        LocalDate easter = easter(day.getYear());
        return day.getDayOfWeek() != SATURDAY
                && day.getDayOfWeek() != SUNDAY
                && !CLOSED.contains(MonthDay.from(day))
                && !day.equals(easter.minusDays(2))
                && !day.equals(easter.plusDays(1));
    }

    /** The Sunday after the church's first full moon of spring, by Gauss's rule. */
    private static LocalDate easter(int year) {
        int century = year / 100;
        int cycle = year % 19;
        int moon = (19 * cycle + 15 + century - century / 4 - (8 * century + 13) / 25) % 30;
        LocalDate fullMoon = LocalDate.of(year, 3, 21).plusDays(moon - (moon + cycle / 11) / 29);
        return fullMoon.with(TemporalAdjusters.next(SUNDAY));
    }
}
