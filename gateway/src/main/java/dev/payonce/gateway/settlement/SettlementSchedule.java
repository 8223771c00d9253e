package dev.payonce.gateway.settlement;

import dev.payonce.gateway.database.Turns;
import dev.payonce.gateway.ledger.HourSums;
import dev.payonce.gateway.value.Beijing;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.work.DueWork;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;

/**
 * Runs each merchant's settlement at 10:00 Beijing time. A run covers every day that is due, so one run after downtime
 * catches up. The job is made with its merchant, by the database, and never finishes.
 */
public final class SettlementSchedule {
    private static final LocalTime HOUR = LocalTime.of(10, 0);
    /** A provider's bill can be a little later than 10:00, and a merchant gets only one payout a day. */
    private static final Duration WAIT_FOR_BILLS = Duration.ofHours(2);

    private static final Duration SOON = Duration.ofMinutes(5);
    private static final Duration LATER = Duration.ofHours(1);

    private final Turns turns = new Turns(2, SOON, "settlements");
    private final Settlement settlement;
    private final BusinessCalendar calendar;

    public SettlementSchedule(Settlement settlement, BusinessCalendar calendar, DueWork work, InstantSource clock) {
        this.settlement = settlement;
        this.calendar = calendar;
        work.handle("settlement", job -> {
            work.postpone(job, SOON.multipliedBy(2));
            Instant next = turns.take(() -> run(job.merchant(), clock.instant()));
            work.postpone(job, Duration.between(clock.instant(), next));
        });
    }

    /** Settles what is due at {@code now}, and returns when to look again. */
    Instant run(MerchantId merchant, Instant now) {
        LocalDate date = Beijing.date(now);
        LocalDate today = now.isBefore(hourOn(date)) ? date.minusDays(1) : date;
        LocalDate payday = switch (settlement
                .agreements()
                .lastCollected(merchant)
                .orElse(Terms.DEFAULT)
                .cycle()) {
            case T1 -> calendar.lastWorkingDay(today);
            case D1 -> today;
        };
        LocalDate yesterday = today.minusDays(1);
        boolean awaitingFunds = !settlement.awaitedFunds(merchant, yesterday).isEmpty();
        boolean holding = now.isBefore(hourOn(payday).plus(WAIT_FOR_BILLS))
                && !settlement.awaitedBills(merchant, payday.minusDays(1)).isEmpty();
        settlement.settle(List.of(merchant), yesterday, payday.minusDays(1), _ -> holding);
        HourSums.bringForward(settlement.database(), merchant);

        Instant tomorrow = hourOn(today.plusDays(1));
        Instant retry = now.plus(holding ? SOON : LATER);
        return (holding || awaitingFunds) && retry.isBefore(tomorrow) ? retry : tomorrow;
    }

    private static Instant hourOn(LocalDate date) {
        return date.atTime(HOUR).atZone(Beijing.ZONE).toInstant();
    }
}
