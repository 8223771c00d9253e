package dev.payonce.gateway.account;

import dev.payonce.gateway.change.Changes;
import dev.payonce.gateway.database.Commits;
import dev.payonce.gateway.database.Database;
import dev.payonce.gateway.webhook.Webhooks;
import dev.payonce.gateway.work.DueWork;
import java.time.InstantSource;

/** The account feature, wired. */
public final class StoredValue {
    public final AccountTable table;
    public final Accounts accounts;
    public final Adjustments adjustments;
    public final Holds holds;
    public final Lines lines;
    public final TopUpPayments topUpPayments;
    public final CreditStatements creditStatements;
    public final DailyRun dailyRun;

    // A change of status locks its account before any movement does. In a batch with movements, that would break the
    // one order in which accounts are locked, so such changes have batches of their own.

    public StoredValue(
            Database database, Commits commits, Changes changes, Webhooks webhooks, DueWork work, InstantSource clock) {
        var announcer = new Announcer(webhooks);
        var apart = new Commits(database);
        table = new AccountTable(database);
        accounts = new Accounts(table, apart, changes, announcer, clock);
        adjustments = new Adjustments(database, table, commits, announcer, clock);
        holds = new Holds(new HoldTable(database), table, commits, announcer, work, clock);
        lines = new Lines(database);
        topUpPayments = new TopUpPayments(table, database);
        creditStatements = new CreditStatements(database);
        dailyRun = new DailyRun(database, apart, announcer, work, clock);
    }
}
