package dev.payonce.gateway.storedvalue.transfer;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import dev.payonce.gateway.storedvalue.account.BalanceChange;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;

/** The receiving bank's books. Whatever it answers was committed first, and an ending is never taken back. */
final class Receiving {
    /** A peer's transfer has been credited here. */
    static final EventType<Incoming.View> RECEIVED = new EventType<>("transfer.received");

    private static final String EXPIRY = "incoming-expiry";

    /** How long a peer that has gone silent keeps its share of the limit. */
    private static final Duration PREPARED_FOR = Duration.ofDays(1);

    private final IncomingTable table;
    private final AccountTable accounts;
    private final Peers peers;
    private final Webhooks webhooks;
    private final Commits commits;
    private final JobQueue jobs;
    private final InstantSource clock;

    Receiving(
            IncomingTable table,
            AccountTable accounts,
            Peers peers,
            Webhooks webhooks,
            Commits commits,
            JobQueue jobs,
            InstantSource clock) {
        this.table = table;
        this.accounts = accounts;
        this.peers = peers;
        this.webhooks = webhooks;
        this.commits = commits;
        this.jobs = jobs;
        this.clock = clock;
        jobs.handle(EXPIRY, job -> {
            // Whichever change ends it also ends this job.
            Incoming prepared = table.get(job.merchant(), job.argument(0));
            commits.commit(step(prepared, prepared.refused(Failure.EXPIRED, clock.instant())));
        });
    }

    PeerAnswer receive(Peer peer, Message.OfTransfer message) {
        return OptimisticRetry.untilWon(() -> {
            Instant now = clock.instant();
            Incoming before =
                    table.find(peer.id(), message.number()).orElseGet(() -> Incoming.unknown(peer.id(), message, now));
            before.terms().requireSame(message.terms());
            if (message.id() != null && before.state() != Incoming.State.UNKNOWN) {
                Refusal.unlessSame("id", before.id(), message.id());
            }
            Incoming after = before.after(message.type(), () -> obstacle(peer, before), now);
            return after.equals(before) || commits.commit(step(before, after))
                    ? Optional.of(after.standing())
                    : Optional.empty();
        });
    }

    /** The limit and the link are judged at the prepare alone: that is the promise which it gives. */
    private Optional<Failure> obstacle(Peer peer, Incoming transfer) {
        Money amount = transfer.terms().amount();
        if (transfer.state() == Incoming.State.UNKNOWN) {
            if (!peer.enabled()) {
                return Optional.of(Failure.PEER_DISABLED);
            }
            if (!amount.currency().equals(peer.currency())) {
                return Optional.of(Failure.CURRENCY_MISMATCH);
            }
            if (amount.minor() > peers.exposure(peer.id()).roomToReceive()) {
                return Optional.of(Failure.EXPOSURE_LIMIT);
            }
        }
        return Failure.ofPayee(accounts.find(transfer.payee()), amount);
    }

    private Change step(Incoming before, Incoming after) {
        Change change = IncomingTable.store(before, after);
        PeerId peer = after.peer();
        Money amount = after.terms().amount();
        Job expiry = Job.of(peer.merchant(), EXPIRY, EXPIRY, after.id());
        if (after.state() == Incoming.State.PREPARED) {
            Position.receiving(amount).addTo(change, peer);
            jobs.schedule(change, expiry, PREPARED_FOR);
        } else if (after.state() == Incoming.State.CREDITED) {
            credit(change, after);
            jobs.finish(change, expiry);
        } else if (before.state() == Incoming.State.PREPARED) {
            Position.notReceived(amount).addTo(change, peer);
            jobs.finish(change, expiry);
        }
        return change;
    }

    private void credit(Change change, Incoming transfer) {
        PeerId peer = transfer.peer();
        Money amount = transfer.terms().amount();
        Instant now = requireNonNull(transfer.endedAt());
        String subject = "incoming/" + transfer.id();
        peer.entry(Entry.Kind.TRANSFER_OUT, subject, amount, now).post(change);
        BalanceChange.credit(
                        transfer.payee(),
                        transfer.payee().entry(Entry.Kind.TRANSFER_IN, subject, amount, now),
                        transfer.id())
                .noted(transfer.terms().remark())
                .addTo(change);
        Position.received(amount).addTo(change, peer);
        webhooks.emit(change, RECEIVED.of(peer.merchant(), "incoming#" + transfer.id(), now, transfer.view()));
    }
}
