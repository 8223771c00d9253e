package dev.payonce.gateway.transfer;

import dev.payonce.gateway.account.AccountTable;
import dev.payonce.gateway.backup.Hold;
import dev.payonce.gateway.change.Switches;
import dev.payonce.gateway.database.Broadcasts;
import dev.payonce.gateway.database.Commits;
import dev.payonce.gateway.database.Database;
import dev.payonce.gateway.database.Watchers;
import dev.payonce.gateway.instruction.Lifecycle;
import dev.payonce.gateway.outbound.Outbound;
import dev.payonce.gateway.webhook.Webhooks;
import dev.payonce.gateway.work.DueWork;
import java.time.InstantSource;

/** The transfer feature, wired. */
public final class Bank {
    public final Peers peers;
    public final TransferTable table;
    public final Transfers transfers;
    public final IncomingTable incoming;
    public final SettleUps settleUps;
    public final PeerStatements statements;
    public final PeerDesk desk;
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
            DueWork work,
            InstantSource clock) {
        this.peers = peers;
        table = new TransferTable(database);
        incoming = new IncomingTable(database);
        watchers = new Watchers<>(broadcasts, "transfer", table::get, Transfer::version);
        var line = new PeerLine(peers, outbound, clock);
        var book = new TransferBook(table, accounts, webhooks, watchers, work);
        var outside = new FrozenPayers(accounts).before(Hold.before(line, switches));
        var lifecycle = new Lifecycle<>("transfer", book, outside, commits, work, clock);
        var queue = new AccountQueue(table, book, accounts, peers, lifecycle, commits, work, clock);
        transfers = new Transfers(table, book, queue, accounts, peers, lifecycle, watchers, commits, clock);
        settleUps = new SettleUps(peers, database, commits, clock);
        statements = new PeerStatements(peers, line, clock);
        var receiving = new Receiving(incoming, accounts, peers, webhooks, commits, work, clock);
        desk = new PeerDesk(peers, receiving, new OwnStatements(database, clock), clock);
    }
}
