package dev.payonce.gateway.acquiring.payout;

import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionOwner.Pending;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.database.Watchers;
import dev.payonce.gateway.infra.database.Watchers.Watch;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.providers.channel.Routing;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Starts payouts. One business number pays out at most once, however it is repeated. */
public record Payouts(
        PayoutTable table,
        PayoutBook book,
        Watchers<PayoutId, Payout> watchers,
        Lifecycle<Payout> lifecycle,
        Routing routing,
        InstantSource clock) {
    /** The provider account is the operator's, or is shared with another merchant. */
    private static final ProblemCode NOT_OWN_ACCOUNT = ProblemCode.conflict("not_own_account");

    /** Call this while wiring, before any work is claimed. */
    public void settledBy(Settler settler) {
        book.settledBy(settler);
    }

    /** Pays out of the merchant's own provider account, and waits for the outcome as long as the budget allows. */
    public Created<Payout> payFromOwnAccount(PayoutRequest request, TimeBudget budget) {
        MerchantId merchant = request.id().merchant();
        try (Watch<Payout> watch = watchers.open(request.id())) {
            Created<Payout> created = once(request, PayoutSource.OWN_ACCOUNT, () -> {
                Payout payout = draft(request, PayoutSource.OWN_ACCOUNT, merchant);
                if (!book.settler()
                        .isMerchantsAlone(merchant, payout.instruction().route())) {
                    throw NOT_OWN_ACCOUNT.refuse(
                            "This merchant's " + request.provider().name()
                                    + " account is the operator's or is shared, so only settlement pays out of it.");
                }
                return book.issue(payout);
            });
            return created.map(payout -> watch.until(payout, Payout::ended, budget.leftFor(payout.instruction())));
        }
    }

    /**
     * Pays the merchant out of its balance, through a channel of {@code through}. It does not wait.
     *
     * @param alongside takes the amount from the balance in the commit that records the payout, or refuses. It is called
     *     for each try, and not for a repeat
     */
    public Created<Payout> payFromBalance(PayoutRequest request, MerchantId through, Consumer<Change> alongside) {
        return once(request, PayoutSource.BALANCE, () -> {
            Pending<Payout> pending = book.issue(draft(request, PayoutSource.BALANCE, through));
            alongside.accept(pending.change());
            return pending;
        });
    }

    /** The payout once it has ended, or as it stands after {@code wait}. */
    public Payout get(PayoutId id, Duration wait) {
        return watchers.await(id, Payout::ended, wait);
    }

    private Created<Payout> once(PayoutRequest request, PayoutSource funding, Supplier<Pending<Payout>> issue) {
        return OptimisticRetry.untilWon(() -> {
            Payout known = table.find(request.id()).orElse(null);
            if (known != null) {
                request.requireSameAs(known, funding);
                return Optional.of(new Created<>(known, true));
            }
            return lifecycle.start(issue.get(), null).map(started -> new Created<>(started, false));
        });
    }

    private Payout draft(PayoutRequest request, PayoutSource funding, MerchantId through) {
        request.requireSendable();
        Channel primary = routing.primary(through, request.provider());
        Channel channel = funding == PayoutSource.BALANCE
                ? book.settler().payingChannel(request.id().merchant(), through, primary)
                : primary;
        Instant now = clock.instant();
        var transfer = new InstructionRequest.Payout(
                through, PayoutRequest.termsOf(request.provider()).bounceWindow());
        Instruction instruction = Instruction.draft(
                InstructionNo.forPayout(request.id().merchant(), now),
                request.id().reference(),
                transfer,
                request.amount(),
                channel.route(),
                now,
                channel.timing().firstAction(transfer, now));
        return new Payout(request.id(), 1, funding, request.recipient(), request.remark(), instruction, null);
    }
}
