package dev.payonce.gateway.storedvalue.transfer;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.instruction.Evidence;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.database.Watchers;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import dev.payonce.gateway.storedvalue.account.DebitKind;
import dev.payonce.gateway.storedvalue.account.Decline;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Currency;
import java.util.List;
import java.util.Optional;

/** Starts and cancels transfers. One business number moves money at most once, and no caller waits for a peer. */
record Transfers(
        TransferTable table,
        TransferBook book,
        AccountQueue queue,
        AccountTable accounts,
        Peers peers,
        Lifecycle<Transfer> lifecycle,
        Watchers<TransferId, Transfer> watchers,
        Commits commits,
        InstantSource clock) {

    /** A transfer within this bank is done in one commit, unless an earlier one of the account is still open. */
    Created<Transfer> create(MerchantId merchant, TransferRequest request) {
        request.requireTwoAccounts();
        var id = new TransferId(merchant, request.transferNo());
        return OptimisticRetry.untilWon(() -> {
            Optional<Transfer> known = table.find(id);
            if (known.isPresent()) {
                request.requireSameAs(known.get());
                return Optional.of(new Created<>(known.get(), true));
            }
            List<Optional<Account>> ours = accountsOf(merchant, request);
            Account payer = named("from_account", ours.getFirst());
            Transfer decided = request.toPeer() == null
                    ? within(request, payer, named("to_account", ours.getLast()))
                    : toPeer(request, payer, request.toPeer());
            Change change = decided.ended() ? book.recordEnded(decided, payer) : book.recordAccepted(decided);
            return commits.commit(change, new Created<>(decided, false));
        });
    }

    /** The payer's account and, unless it is at a peer, the payee's. */
    private List<Optional<Account>> accountsOf(MerchantId merchant, TransferRequest request) {
        var from = new AccountId(merchant, request.fromAccount());
        return accounts.find(
                request.toPeer() == null ? List.of(from, new AccountId(merchant, request.toAccount())) : List.of(from));
    }

    private Transfer within(TransferRequest request, Account payer, Account payee) {
        Transfer transfer = accept(request, payer);
        requireCurrency("to_account", payee.currency(), payer);
        Optional<String> failure = declined(transfer, payer)
                .or(() -> Failure.ofPayee(Optional.of(payee), transfer.terms().amount())
                        .map(Failure::code));
        boolean waits = failure.isEmpty() && table.firstOpen(payer.id()).isPresent();
        return waits ? transfer : transfer.end(failure.orElse(null), transfer.acceptedAt());
    }

    private Transfer toPeer(TransferRequest request, Account payer, String peerNo) {
        Peer peer = peers.get(new PeerId(payer.id().merchant(), peerNo));
        Transfer transfer = accept(request, payer);
        requireCurrency("to_peer", peer.currency(), payer);
        if (!peer.enabled()) {
            throw TransferProblems.PEER_DISABLED.refuse("The peer is not linked yet, or has been disabled.");
        }
        return declined(transfer, payer)
                .or(() -> peers.exposure(peer.id()).roomToSend() < request.amount()
                        ? Optional.of(Failure.EXPOSURE_LIMIT.code())
                        : Optional.empty())
                .map(code -> transfer.end(code, transfer.acceptedAt()))
                .orElse(transfer);
    }

    private Transfer accept(TransferRequest request, Account payer) {
        TransferTerms terms = request.terms(payer.currency());
        requireCurrency("currency", terms.amount().currency(), payer);
        var id = new TransferId(payer.id().merchant(), request.transferNo());
        return Transfer.accepted(id, terms, request.toPeer(), clock.instant());
    }

    private static Optional<String> declined(Transfer transfer, Account payer) {
        return payer.declines(DebitKind.WITHDRAWAL, transfer.terms().amount(), transfer.acceptedAt())
                .map(Decline::code);
    }

    private static Account named(String field, Optional<Account> account) {
        return account.orElseThrow(() -> ProblemCode.NOT_FOUND.refuse(field, field + " names no account."));
    }

    private static void requireCurrency(String field, Currency currency, Account payer) {
        if (!currency.equals(payer.currency())) {
            String message = "%s is in %s, and from_account in %s.".formatted(field, currency, payer.currency());
            throw TransferProblems.CURRENCY_MISMATCH.refuse(field, message);
        }
    }

    /** The transfer once it has ended, or as it stands after {@code wait}. */
    Transfer get(TransferId id, Duration wait) {
        return watchers.await(id, Transfer::ended, wait);
    }

    /**
     * Records that the transfer is no longer wanted. One to a peer stays accepted until the peer has answered, and
     * succeeds after all if the money got there first.
     */
    Transfer cancel(TransferId id) {
        Transfer after = OptimisticRetry.untilWon(() -> {
            Transfer transfer = table.get(id);
            if (transfer.awaitsTurn()) {
                return queue.cancel(transfer);
            }
            Evidence withdrawal = Evidence.withdrawal(Evidence.Source.MERCHANT, clock.instant());
            return Optional.of(
                    transfer.hasTurn()
                            ? lifecycle.receive(transfer, requireNonNull(transfer.number()), withdrawal)
                            : transfer);
        });
        if (after.status() == Transfer.Status.SUCCEEDED) {
            throw TransferProblems.ALREADY_SUCCEEDED.refuse("The transfer has succeeded, so it cannot be cancelled.");
        }
        return after;
    }

    /** Takes a row of the peer's statement as evidence. */
    void stated(String reference, InstructionNo no, Evidence row) {
        lifecycle.receive(book.load(no.merchant(), reference), no, row);
    }
}
