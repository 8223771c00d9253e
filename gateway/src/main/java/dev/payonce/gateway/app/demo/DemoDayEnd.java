package dev.payonce.gateway.app.demo;

import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.clearing.reconciliation.Reconciliation;
import dev.payonce.gateway.clearing.report.DailyReport;
import dev.payonce.gateway.clearing.report.ReportApi;
import dev.payonce.gateway.clearing.settlement.Statement;
import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.FileForm;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Response;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.storedvalue.account.DailyCreditJob;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Does in one call what takes a real night: the providers cut the day, and the gateway reconciles and settles it. */
record DemoDayEnd(Areas areas, SandboxClient sandbox) {
    private static final ProblemCode NO_CHANNEL = ProblemCode.conflict("no_channel");

    record CreditDay(LocalDate date) {}

    record Ended(
            List<LocalDate> daysWithTrades,
            List<Reconciliation.Outstanding> outstanding,
            List<Statement> settlements) {}

    /** The till's key can only pay, so the demo gives it a way to the report. */
    @Http("GET /demo/reports/daily")
    @Allow(PAY)
    Response<DailyReport.Day> dailyReport(MerchantId merchant, ReportApi.Day day, Paging paging, FileForm form) {
        return areas.clearing.reportApi.getDailyReport(merchant, day, paging, form);
    }

    /** Runs the accounts' daily job for any date, so that nobody has to wait a month for a credit statement. */
    @Http("POST /demo/credit-days")
    @Allow(STORED_VALUE)
    @NoApproval
    DailyCreditJob.Done runCredit(MerchantId merchant, CreditDay day) {
        return areas.storedValue.dailyCreditJob.run(merchant, day.date());
    }

    @Http("POST /demo/day-ends")
    @Allow(PAY)
    Ended endDay(MerchantId merchant) {
        List<LocalDate> days = cutDays(merchant);
        days.forEach(day -> areas.storedValue.walletBills.endEarly(merchant, day));
        List<Reconciliation.Outstanding> outstanding = days.stream()
                .flatMap(day -> areas.clearing.reconciliation.fetchAndReconcile(merchant, day).stream())
                .toList();
        List<Statement> settlements = areas.clearing.settlement.settle(merchant, days.getLast());
        List<LocalDate> withTrades = days.stream()
                .filter(day -> !areas.clearing
                        .dailyReport
                        .page(merchant, day, 0, 1)
                        .data()
                        .isEmpty())
                .toList();
        return new Ended(withTrades, outstanding, settlements);
    }

    /** UnionPay's next day starts at 23:00. Then the others end one day more, so that all stand at the same date. */
    private List<LocalDate> cutDays(MerchantId merchant) {
        Map<String, LocalDate> cut = areas.providers.channels.of(merchant).stream()
                .filter(channel -> channel.route().provider().isOutside())
                .map(channel -> channel.route().payee())
                .distinct()
                .collect(Collectors.toMap(payee -> payee, sandbox::cutDay));
        if (cut.isEmpty()) {
            throw NO_CHANNEL.refuse("This merchant has no account whose day could end.");
        }
        LocalDate last = Collections.max(cut.values());
        LocalDate first = Collections.min(cut.values());
        first.datesUntil(last)
                .forEach(_ -> cut.replaceAll((payee, day) -> day.isBefore(last) ? sandbox.cutDay(payee) : day));
        return firstUnreconciled(merchant, first).datesUntil(last.plusDays(1)).toList();
    }

    /** An earlier call may have failed after it had cut its day. */
    private LocalDate firstUnreconciled(MerchantId merchant, LocalDate latest) {
        return Stream.iterate(latest, day -> day.minusDays(1))
                .filter(day -> !areas.clearing.settlement.awaitsAnything(merchant, day.minusDays(1)))
                .findFirst()
                .orElseThrow();
    }
}
