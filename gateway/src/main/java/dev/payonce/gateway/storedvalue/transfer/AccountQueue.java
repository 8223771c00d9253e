package dev.payonce.gateway.storedvalue.transfer;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.instruction.Evidence;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionOwner;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.core.instruction.Rules;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/**
 * Runs each account's transfers one at a time, in the order of their acceptance.
 *
 * <p>Nothing polls. A transfer's acceptance and its end each commit a job that checks the head of the queue, and of
 * two such commits the later one's job sees both.
 */
final class AccountQueue {
    private static final String JOB = "transfer-turn";

    private final TransferBook book;
    private final AccountTable accounts;
    private final Peers peers;
    private final Lifecycle<Transfer> lifecycle;
    private final Commits commits;
    private final InstantSource clock;

    AccountQueue(
            TransferTable table,
            TransferBook book,
            AccountTable accounts,
            Peers peers,
            Lifecycle<Transfer> lifecycle,
            Commits commits,
            JobQueue jobs,
            InstantSource clock) {

        this.book = book;
        this.accounts = accounts;
        this.peers = peers;
        this.lifecycle = lifecycle;
        this.commits = commits;
        this.clock = clock;
        jobs.handle(JOB, job -> {
            // If this loses a race, the winner has the turn or has ended a transfer, and so checks again itself.
            table.firstOpen(new AccountId(job.merchant(), job.argument(0)))
                    .filter(Transfer::awaitsTurn)
                    .ifPresent(this::run);
            jobs.finish(job);
        });
    }

    static Job job(Transfer cause) {
        return Job.of(
                cause.id().merchant(),
                JOB,
                JOB,
                cause.terms().fromAccount(),
                cause.id().transferNo(),
                cause.version());
    }

    private void run(Transfer waiting) {
        if (waiting.peerNo() == null) {
            end(waiting, obstacle(waiting));
        } else {
            issue(waiting, draft(waiting));
        }
    }

    /** The money is on hold, so of all that the paying account could decline, only a freeze counts. */
    private Optional<Failure> obstacle(Transfer local) {
        return accounts.get(local.payer()).status() == Account.Status.FROZEN
                ? Optional.of(Failure.ACCOUNT_FROZEN)
                : Failure.ofPayee(accounts.find(local.payee()), local.terms().amount());
    }

    /**
     * Cancels a transfer that awaits its turn. A peer is asked all the same: after a restore from backup, it may know
     * more than this database does. Empty if the transfer has changed since it was read.
     */
    Optional<Transfer> cancel(Transfer waiting) {
        if (waiting.peerNo() == null) {
            return end(waiting, Optional.of(Failure.CANCELLED));
        }
        Evidence withdrawal = Evidence.withdrawal(Evidence.Source.MERCHANT, clock.instant());
        return issue(
                waiting,
                Rules.decide(draft(waiting), withdrawal, PeerClient.TIMING).after());
    }

    private Optional<Transfer> end(Transfer waiting, Optional<Failure> failure) {
        Transfer ended = waiting.end(failure.map(Failure::code).orElse(null), clock.instant());
        return commits.commit(book.advance(waiting, ended), ended);
    }

    private Optional<Transfer> issue(Transfer waiting, Instruction instruction) {
        Transfer issued = waiting.next(instruction);
        // Its first action is due at once, so the job queue sends it.
        return lifecycle.recordThen(
                new InstructionOwner.Pending<>(issued, book.advance(waiting, issued), List.of(instruction)), _ -> {});
    }

    private Instruction draft(Transfer waiting) {
        TransferTerms terms = waiting.terms();
        Peer peer = peers.get(new PeerId(waiting.id().merchant(), requireNonNull(waiting.peerNo())));
        var request = new InstructionRequest.Transfer(terms.fromAccount(), terms.toAccount(), terms.remark());
        Instant now = clock.instant();
        return Instruction.draft(
                requireNonNull(waiting.number()),
                waiting.id().reference(),
                request,
                terms.amount(),
                peer.route(),
                now,
                PeerClient.TIMING.firstAction(request, now));
    }
}
