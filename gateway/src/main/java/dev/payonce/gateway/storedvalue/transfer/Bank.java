package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.core.degradation.RestoreHold;
import dev.payonce.gateway.core.instruction.Evidence;
import dev.payonce.gateway.core.instruction.EvidenceLog;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.core.server.Routes;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.database.Broadcasts;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Watchers;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.providers.bill.BillRow;
import dev.payonce.gateway.providers.bill.BillSummary;
import dev.payonce.gateway.providers.channel.PeerBanks;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.Currency;
import java.util.List;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/** The transfer feature, wired. Reconciliation sees it as {@link PeerBanks}. */
public final class Bank implements PeerBanks {
    private static final Bulk<Unplanned> MOVE_ON = Bulk.of(Unplanned.class)
            .bigint("merchant_id", Unplanned::merchant)
            .bigint("id", Unplanned::id)
            .with("next", "date", Unplanned::from)
            .sql(
                    "UPDATE peer p SET next_bill_date = r.next FROM :rows WHERE p.merchant_id = r.merchant_id AND p.id = r.id");

    public final Peers peers;
    public final Watchers<TransferId, Transfer> watchers;
    private final Transfers transfers;
    private final PeerStatements statements;

    /** {@code outbound} must connect only to the addresses that {@code peers} allows. */
    public Bank(
            Peers peers,
            AccountTable accounts,
            Outbound outbound,
            Webhooks webhooks,
            Switches switches,
            Routes routes,
            Database database,
            Broadcasts broadcasts,
            Commits commits,
            JobQueue jobs,
            InstantSource clock) {
        this.peers = peers;
        var table = new TransferTable(database);
        var incoming = new IncomingTable(database);
        watchers = new Watchers<>(broadcasts, "transfer", table::get, Transfer::version);
        var client = new PeerClient(peers, outbound, clock);
        var book = new TransferBook(table, accounts, webhooks, watchers, jobs);
        var counterparties = new FrozenPayers(accounts).before(RestoreHold.before(client, switches));
        var lifecycle = new Lifecycle<>("transfer", book, counterparties, commits, jobs, clock);
        var queue = new AccountQueue(table, book, accounts, peers, lifecycle, commits, jobs, clock);
        transfers = new Transfers(table, book, queue, accounts, peers, lifecycle, watchers, commits, clock);

        statements = new PeerStatements(peers, client, clock);
        var receiving = new Receiving(incoming, accounts, peers, webhooks, commits, jobs, clock);
        routes.add(new PeerServer(peers, receiving, new OwnStatements(database, clock), clock)::register);
        routes.addApi(
                new TransferApi(transfers, table, incoming, accounts, new EvidenceLog(database)),
                new PeerApi(peers, new SettleUps(peers, database, commits, clock)));
    }

    @Override
    public Provider provider() {
        return PeerId.PROVIDER;
    }

    @Override
    public Currency currency(MerchantId merchant, String peerNo) {
        return peers.get(new PeerId(merchant, peerNo)).currency();
    }

    @Override
    public List<Unplanned> unplanned(Handle handle, LocalDate until) {
        return handle.select(
                        "SELECT merchant_id, peer_no, id, next_bill_date FROM peer WHERE (enabled OR owed <> 0) AND next_bill_date < ? ORDER BY 1, 2",
                        until)
                .map(Row.mapper(row -> new Unplanned(
                        row.merchant(), row.text("peer_no"), row.number("id"), row.date("next_bill_date"))))
                .list();
    }

    @Override
    public void planned(Change change, Unplanned account, LocalDate until) {
        change.add(MOVE_ON, new Unplanned(account.merchant(), account.peerNo(), account.id(), until));
    }

    @Override
    public void fetchStatement(MerchantId merchant, String peerNo, LocalDate date, Path into) throws IOException {
        statements.fetch(new PeerId(merchant, peerNo), date, into);
    }

    @Override
    public BillSummary readStatement(String peerNo, LocalDate date, Path saved, Consumer<BillRow> rows)
            throws IOException {
        return PeerStatements.read(peerNo, date, saved, rows);
    }

    @Override
    public void receive(String reference, InstructionNo no, Evidence row) {
        transfers.stated(reference, no, row);
    }
}
