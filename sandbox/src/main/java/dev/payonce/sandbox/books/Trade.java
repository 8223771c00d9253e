package dev.payonce.sandbox.books;

import dev.payonce.sandbox.books.Hops.Step;
import dev.payonce.sandbox.books.Standing.Decline;
import dev.payonce.sandbox.books.Standing.State;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One payment and every transition it can make. Money is taken at most once, and no more goes back than was taken. Each
 * change is in the journal before anyone can see it.
 */
public final class Trade {
    private static final int COUNTED_OPERATIONS = Operation.ofTrades().size();

    private final Order order;
    private final Consumer<Standing> journal;
    private final InstantSource clock;
    private final int[] calls = new int[COUNTED_OPERATIONS];
    private State state;
    private @Nullable Decline decline;
    private Funds funds;
    private long paidAtMs;
    private long confirmsAtMs;
    private int edition;
    private List<Refund> refunds;
    private Hops hops;
    private long busyNanos;

    Trade(Standing standing, Consumer<Standing> journal, InstantSource clock) {
        this.clock = clock;
        this.journal = journal;
        order = standing.order();
        state = standing.state();
        decline = standing.decline();
        funds = standing.funds();
        paidAtMs = standing.paidAtMs();
        confirmsAtMs = standing.confirmsAtMs();
        edition = standing.edition();
        refunds = List.copyOf(standing.refunds());
        hops = standing.hops();
    }

    public Order order() {
        return order;
    }

    public synchronized Standing standing() {
        return new Standing(order, state, decline, funds, paidAtMs, confirmsAtMs, edition, refunds, hops, expired());
    }

    /** Records that the order now waits for a payer. */
    public synchronized void present() {
        record(Step.ORDERED);
    }

    /** Makes the order's earlier QR codes worthless. */
    public synchronized void replaceCode() {
        edition++;
        record();
    }

    /**
     * Takes the money, through the clearing network and the payer's bank.
     *
     * @param force whether to take it even though the order is closed or expired
     * @return the trade as just paid, or nothing if it cannot be paid
     */
    public synchronized Optional<Standing> charge(Funds funds, boolean force) {
        if (paidAtMs != 0 || !(force || payable())) {
            return Optional.empty();
        }
        receive();
        this.funds = funds.under(order.terms().credit());
        state = State.PAID;
        decline = null;
        paidAtMs = clock.millis();
        record(Step.CLEARING, Step.RISK_CHECK, Step.FREEZE, Step.DEBIT);
        return Optional.of(standing());
    }

    /** The bank says no. That ends a pay code's trade; any other order can be tried again. False if unpayable. */
    public synchronized boolean decline(Decline reason) {
        if (!payable()) {
            return false;
        }
        receive();
        decline = reason;
        confirmsAtMs = 0;
        state = order.terms().kind() == Terms.Kind.PAY_CODE ? State.DECLINED : State.WAITING;
        record(Step.CLEARING, Step.RISK_CHECK, Step.DECLINED);
        return true;
    }

    /** The payer is asked to confirm, and will at this time, or never if it is 0. False if unpayable. */
    public synchronized boolean askPayer(long confirmsAtMs) {
        if (!payable()) {
            return false;
        }
        receive();
        this.confirmsAtMs = confirmsAtMs;
        decline = null;
        state = State.WAITING;
        record();
        return true;
    }

    /** Ends an unpaid order; never moves money. False if it is paid. */
    public synchronized boolean close() {
        if (state.open()) {
            state = State.CLOSED;
            record(Step.CLOSED);
        }
        return state != State.PAID;
    }

    /** Ends the trade and returns whatever was taken. False if a refund got there first. */
    public synchronized boolean reverse() {
        if (reservedFen() > 0) {
            return false;
        }
        if (state != State.REVERSED) {
            state = State.REVERSED;
            record(Step.REVERSED);
        }
        return true;
    }

    synchronized RefundAnswer refund(Refund.Request request, Refund.State outcome, long afterMs) {
        long leftFen = order.terms().amountFen() - reservedFen();
        if (state != State.PAID) {
            return RefundAnswer.Refused.NOT_PAID;
        } else if (leftFen == 0) {
            return RefundAnswer.Refused.NOTHING_LEFT;
        } else if (request.amountFen() > leftFen) {
            return RefundAnswer.Refused.TOO_MUCH;
        } else if (refunds.size() == order.provider().maxRefunds) {
            return RefundAnswer.Refused.TOO_MANY;
        }
        long nowMs = clock.millis();
        var refund = new Refund(request, refunds.size() + 1, Refund.State.PROCESSING, nowMs, outcome, nowMs + afterMs);
        refunds = Stream.concat(refunds.stream(), Stream.of(refund)).toList();
        if (afterMs == 0) {
            return new RefundAnswer.Accepted(conclude(refund));
        }
        record();
        return new RefundAnswer.Accepted(refund);
    }

    /** Gives a refund in progress its outcome. */
    public synchronized Refund conclude(Refund refund) {
        Refund concluded = refund.in(refund.outcome());
        refunds = refunds.stream()
                .map(each -> each.ordinal() == refund.ordinal() ? concluded : each)
                .toList();
        if (concluded.state() == Refund.State.SUCCEEDED) {
            hops = hops.then(Step.REFUNDED, clock.millis());
        }
        record();
        return concluded;
    }

    public synchronized void count(Operation operation) {
        calls[Operation.ofTrades().indexOf(operation)]++;
    }

    /** Adds the time that the provider took over one answer. */
    public synchronized void busyFor(long nanos) {
        busyNanos += nanos;
    }

    public synchronized long busyNanos() {
        return busyNanos;
    }

    public synchronized int calls(Operation operation) {
        return calls[Operation.ofTrades().indexOf(operation)];
    }

    private boolean payable() {
        return state.open() && !expired();
    }

    private boolean expired() {
        return clock.millis() >= order.expiresAtMs();
    }

    private long reservedFen() {
        return refunds.stream()
                .filter(refund -> refund.state() != Refund.State.FAILED)
                .mapToLong(Refund::amountFen)
                .sum();
    }

    private void receive() {
        if (!hops.passed(Step.RECEIVED)) {
            hops = hops.then(Step.RECEIVED, clock.millis());
        }
    }

    private void record(Step... steps) {
        for (Step step : steps) {
            hops = hops.then(step, clock.millis());
        }
        journal.accept(standing());
    }
}
