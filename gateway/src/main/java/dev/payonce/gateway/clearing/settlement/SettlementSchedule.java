package dev.payonce.gateway.clearing.settlement;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.clearing.settlement.Settlement.Company;
import dev.payonce.gateway.core.ledger.HourSums;
import dev.payonce.gateway.infra.database.BatchRunner;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.limit.ConcurrencyLimit;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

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

    /** As many large or locked merchants again run beside these. That leaves one of the node's turns to the API. */
    private static final int BATCHES_AT_ONCE = 2;

    /** The running batches, and one that is forming, must fit within the jobs' concurrency limit. */
    private static final int MERCHANTS_A_BATCH = 20;

    private final Settlement settlement;
    private final BusinessCalendar calendar;

    public SettlementSchedule(Settlement settlement, BusinessCalendar calendar, JobQueue jobs, InstantSource clock) {
        this.settlement = settlement;
        this.calendar = calendar;
        var batchRunner = new BatchRunner<MerchantId, Instant>(
                new ConcurrencyLimit("settlements", BATCHES_AT_ONCE, SOON),
                MERCHANTS_A_BATCH,
                merchants -> run(merchants, Company.SHARED, clock.instant()));
        var alone = new ConcurrencyLimit("large settlements", BATCHES_AT_ONCE, SOON);
        jobs.handle("settlement", job -> {
            jobs.postpone(job, SOON.multipliedBy(2));
            MerchantId merchant = job.merchant();
            Instant next = batchRunner
                    .call(merchant)
                    .orElseGet(() ->
                            requireNonNull(alone.take(() -> run(List.of(merchant), Company.ALONE, clock.instant()))
                                    .get(merchant)));
            jobs.postpone(job, Duration.between(clock.instant(), next));
        });
    }

    /** Settles what is due at {@code now}, and returns the next run of each merchant that was not passed over. */
    Map<MerchantId, Instant> run(List<MerchantId> merchants, Company company, Instant now) {
        LocalDate date = Beijing.date(now);
        LocalDate today = now.isBefore(hourOn(date)) ? date.minusDays(1) : date;
        LocalDate workingDay = calendar.lastWorkingDay(today);
        Map<MerchantId, SettlementTerms.Cycle> cycles = settlement.agreements().cycles(merchants);
        Set<MerchantId> awaitingFunds =
                settlement.awaited().funds(merchants, today.minusDays(1)).keySet();

        var held = new HashSet<MerchantId>();
        var done = new ArrayList<MerchantId>();
        merchants.stream()
                .collect(Collectors.groupingBy(
                        merchant -> switch (cycles.getOrDefault(merchant, SettlementTerms.DEFAULT.cycle())) {
                            case T1 -> workingDay;
                            case D1 -> today;
                        }))
                .forEach((payday, alike) -> {
                    if (now.isBefore(hourOn(payday).plus(WAIT_FOR_BILLS))) {
                        held.addAll(settlement
                                .awaited()
                                .bills(alike, payday.minusDays(1))
                                .keySet());
                    }
                    done.addAll(settlement
                            .settle(alike, company, today.minusDays(1), payday.minusDays(1), held::contains)
                            .keySet());
                });
        HourSums.bringForward(settlement.database(), done);

        Instant tomorrow = hourOn(today.plusDays(1));
        return done.stream().collect(Collectors.toMap(merchant -> merchant, merchant -> {
            boolean holding = held.contains(merchant);
            Instant retry = now.plus(holding ? SOON : LATER);
            return (holding || awaitingFunds.contains(merchant)) && retry.isBefore(tomorrow) ? retry : tomorrow;
        }));
    }

    private static Instant hourOn(LocalDate date) {
        return date.atTime(HOUR).atZone(Beijing.ZONE).toInstant();
    }
}
