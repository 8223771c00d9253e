package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.core.degradation.RestoreHold;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.database.Broadcasts;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Watchers;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import java.time.InstantSource;

/** The transfer feature, wired. */
public final class Bank {
    public final Peers peers;
    public final TransferTable table;
    public final Transfers transfers;
    public final IncomingTable incoming;
    public final SettleUps settleUps;
    public final PeerStatements statements;
    public final PeerServer desk;
    public final Watchers<TransferId, Transfer> watchers;

    /** {@code outbound} must connect only to the addresses that {@code peers} allows. */
    public Bank(
            Peers peers,
            AccountTable accounts,
            Outbound outbound,
            Webhooks webhooks,
            Switches switches,
            Database database,
            Broadcasts broadcasts,
            Commits commits,
            JobQueue jobs,
            InstantSource clock) {
        this.peers = peers;
        table = new TransferTable(database);
        incoming = new IncomingTable(database);
        watchers = new Watchers<>(broadcasts, "transfer", table::get, Transfer::version);
        var line = new PeerClient(peers, outbound, clock);
        var book = new TransferBook(table, accounts, webhooks, watchers, jobs);
        var outside = new FrozenPayers(accounts).before(RestoreHold.before(line, switches));
        var lifecycle = new Lifecycle<>("transfer", book, outside, commits, jobs, clock);
        var queue = new AccountQueue(table, book, accounts, peers, lifecycle, commits, jobs, clock);
        transfers = new Transfers(table, book, queue, accounts, peers, lifecycle, watchers, commits, clock);
        settleUps = new SettleUps(peers, database, commits, clock);
        statements = new PeerStatements(peers, line, clock);
        var receiving = new Receiving(incoming, accounts, peers, webhooks, commits, jobs, clock);
        desk = new PeerServer(peers, receiving, new OwnStatements(database, clock), clock);
    }
}
