package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.job.JobQueue;
import java.time.InstantSource;

/** The account feature, wired. */
public final class AccountFeature {
    public final AccountTable table;
    public final Accounts accounts;
    public final Adjustments adjustments;
    public final Holds holds;
    public final StatementLines lines;
    public final TopUpPayments topUpPayments;
    public final CreditStatements creditStatements;
    public final DailyCreditJob dailyCreditJob;

    // A change of status locks its account before any movement does. In a batch with movements, that would break the
    // one order in which accounts are locked, so such changes have batches of their own.

    public AccountFeature(
            Database database,
            Commits commits,
            Changes changes,
            Webhooks webhooks,
            JobQueue jobs,
            InstantSource clock) {
        var events = new AccountEvents(webhooks);
        var apart = new Commits(database);
        table = new AccountTable(database);
        accounts = new Accounts(table, apart, changes, events, clock);
        adjustments = new Adjustments(database, table, commits, events, clock);
        holds = new Holds(new HoldTable(database), table, commits, events, jobs, clock);
        lines = new StatementLines(database);
        topUpPayments = new TopUpPayments(table, database);
        creditStatements = new CreditStatements(database);
        dailyCreditJob = new DailyCreditJob(database, apart, events, jobs, clock);
    }
}
