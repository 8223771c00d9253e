package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.acquiring.payout.PayoutRequest;
import dev.payonce.gateway.clearing.settlement.Statement.Status;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.SqlFile;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Tokens;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/**
 * Makes a merchant's settlements out of its waiting lots, in the caller's transaction and under the merchant's lock. The
 * steps are the numbered files in the folder {@code Netting}.
 */
record Netting(Handle handle, MerchantId merchant, Agreements agreements, Instant now) {
    /** What one settlement is for. Only a direct one has a provider and a payee. */
    private record Scope(
            Arrangement arrangement,
            @Nullable String provider,
            @Nullable String payee,
            String currency,
            LocalDate date,
            boolean disputes,
            boolean wasCollected) {}

    /**
     * One settlement for each account that a fund statement has credited, and one for each currency that is owed, each
     * with its follow-up claimed for the caller. With no {@code collectedDate}, there are only the former.
     */
    List<Statement> settle(LocalDate date, @Nullable LocalDate collectedDate) {
        List<Scope> due = handle.createQuery(sql("1-due"))
                .bind("merchant", merchant.value())
                .bind("date", date)
                .bindByType("collected", collectedDate, LocalDate.class)
                .map(Row.mapper(Row.into(Scope.class)))
                .list();
        if (due.stream().anyMatch(Scope::disputes)) {
            handle.createUpdate(sql("2-set-aside-disputed"))
                    .bind("merchant", merchant.value())
                    .execute();
        }
        if (due.stream().anyMatch(Scope::wasCollected)) {
            Balances.passOverPriced(handle, merchant, now);
        }
        List<Statement> made =
                due.stream().map(this::make).flatMap(Optional::stream).toList();
        made.forEach(statement -> JobQueue.scheduleClaimed(handle, FollowUps.firstJob(merchant, statement)));
        return made;
    }

    private Optional<Statement> make(Scope scope) {
        Query query = switch (scope.arrangement()) {
            case DIRECT -> handle.createQuery(sql("3-direct"));
            case REMITTED -> owed(Status.PAYABLE, 1);
            case COLLECTED ->
                owed(
                        Status.PAYING,
                        scope.currency().equals(Money.CNY.getCurrencyCode())
                                ? PayoutRequest.termsOf(agreements
                                                .destination(handle, merchant)
                                                .provider())
                                        .leastFen()
                                : 1);
        };
        return query.define("is_ready", sql("is-ready"))
                .define("total", sql("total"))
                .define("record", sql("record"))
                .define("post_entries", Entry.POST_ENTRIES)
                .bind("merchant", merchant.value())
                .bind("id", Statements.ID_PREFIX + Tokens.ordered(now))
                .bind("arrangement", Names.of(scope.arrangement()))
                .bind("provider", scope.provider())
                .bind("payee", scope.payee())
                .bind("currency", scope.currency())
                .bind("date", scope.date())
                .bind("now", now)
                .map(Row.mapper(Statements::read))
                .findOne();
    }

    /** A net below {@code least} is carried forward. */
    private Query owed(Status due, long least) {
        return handle.createQuery(sql("4-owed")).bind("due", Names.of(due)).bind("least", least);
    }

    private static String sql(String file) {
        return SqlFile.of(Netting.class, file);
    }
}
