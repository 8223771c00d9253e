package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.limit.ConcurrencyLimit;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.YearMonth;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.SqlStatements;
import org.jdbi.v3.core.statement.StatementCustomizers;

/**
 * Each merchant's accounts, at 02:00 Beijing time: issues last month's credit statements, freezes what is overdue and
 * reports money in closed accounts. Each step happens once, so a run can be repeated, or cut short, on any node. The job
 * is made with its merchant, by the database, and never finishes.
 */
public final class DailyCreditJob {
    private static final LocalTime HOUR = LocalTime.of(2, 0);

    /** A statement issued on the 1st is due on the 10th. One that is issued late gives as many days. */
    private static final int DAYS_TO_REPAY = 9;

    private static final int BATCH = 100;
    private static final Duration RETRY = Duration.ofMinutes(10);

    /** How many statements this run issued, and how many it took past their due date, repaid or not. */
    public record Done(LocalDate date, long issued, long fellDue) {}

    private final ConcurrencyLimit turns = new ConcurrencyLimit("runs over accounts", 2, RETRY.dividedBy(2));
    private final Database database;
    private final Commits commits;
    private final AccountEvents events;
    private final InstantSource clock;

    public DailyCreditJob(
            Database database, Commits commits, AccountEvents events, JobQueue jobs, InstantSource clock) {
        this.database = database;
        this.commits = commits;
        this.events = events;
        this.clock = clock;
        jobs.handle("accounts", job -> {
            jobs.postpone(job, RETRY);
            LocalDate today = Beijing.date(clock.instant().minusSeconds(HOUR.toSecondOfDay()));
            turns.take(() -> run(job.merchant(), today));
            Instant next = today.plusDays(1).atTime(HOUR).atZone(Beijing.ZONE).toInstant();
            jobs.postpone(job, Duration.between(clock.instant(), next));
        });
    }

    /** Does all that is due by the start of {@code date}. */
    public Done run(MerchantId merchant, LocalDate date) {
        YearMonth lastMonth = YearMonth.from(date).minusMonths(1);
        return database.longTransaction(handle -> {
            handle.getConfig(SqlStatements.class).addCustomizer(StatementCustomizers.fetchSize(BATCH));
            long issued =
                    commitAll(CreditStatements.unissued(handle, merchant, lastMonth, date, date.plusDays(DAYS_TO_REPAY))
                            .map(this::issue));
            long fellDue = commitAll(
                    CreditStatements.fallingDue(handle, merchant, date).map(this::callIn));
            commitAll(closedWithMoney(handle, merchant).map(this::report));
            return new Done(date, issued, fellDue);
        });
    }

    private Change issue(CreditStatement statement) {
        return announce(CreditStatements.issue(statement), AccountEvents.STATEMENT_ISSUED, statement);
    }

    private Change callIn(CreditStatement statement) {
        Change change = CreditStatements.callIn(statement);
        return statement.left() > 0 ? announce(change, AccountEvents.STATEMENT_OVERDUE, statement.pastDue()) : change;
    }

    private Change announce(Change change, EventType<CreditStatement.View> type, CreditStatement statement) {
        return events.announce(change, statement.account(), type, clock.instant(), statement.view());
    }

    private static Stream<Account> closedWithMoney(Handle handle, MerchantId merchant) {
        return handle
                .select(
                        "SELECT * FROM account WHERE merchant_id = ? AND status = 'closed' AND paid_in > paid_out",
                        merchant.value())
                .map(Row.mapper(AccountTable::read))
                .stream();
    }

    private Change report(Account account) {
        String accountNo = account.id().accountNo();
        String detail = "Account %s is closed, but %s has reached it since. Refund it, or withdraw it for the holder."
                .formatted(accountNo, new Money(account.balance(), account.currency()));
        String subject = "account/" + accountNo;
        var change = new Change();
        Alerts.raise(
                change,
                new Alert(
                        account.id().merchant(), Alert.Kind.MONEY_IN_CLOSED_ACCOUNT, subject, detail, clock.instant()));
        return change;
    }

    /** Returns how many won. */
    private long commitAll(Stream<Change> changes) {
        try (changes) {
            return changes.gather(Gatherers.mapConcurrent(BATCH, commits::commit))
                    .filter(won -> won)
                    .count();
        }
    }
}
