package dev.payonce.sandbox.network;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Books;
import dev.payonce.sandbox.books.Funds;
import dev.payonce.sandbox.books.Opening;
import dev.payonce.sandbox.books.Payouts;
import dev.payonce.sandbox.books.Refund;
import dev.payonce.sandbox.books.RefundAnswer;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.books.Terms;
import dev.payonce.sandbox.books.Trade;
import dev.payonce.sandbox.script.Behaviour;
import dev.payonce.sandbox.script.Cue;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.script.Faults;
import dev.payonce.sandbox.script.PayCodes;
import dev.payonce.sandbox.script.Payer;
import dev.payonce.sandbox.store.SandboxClock;
import java.util.Optional;

/** Moves trades along as their payers and scripts would have it, and announces the results. */
public final class Network {
    private static final int COUPON_SHARE = 10;

    private final Books books;
    private final Transfers transfers;
    private final PayCodes payCodes;
    private final Faults faults;
    private final Callbacks callbacks;
    private final Later later;
    private final SandboxClock clock;

    public Network(
            Books books,
            Payouts payouts,
            PayCodes payCodes,
            Faults faults,
            Callbacks callbacks,
            Later later,
            SandboxClock clock) {
        this.clock = clock;
        this.books = books;
        transfers = new Transfers(payouts, callbacks, later, clock);
        this.payCodes = payCodes;
        this.faults = faults;
        this.callbacks = callbacks;
        this.later = later;
    }

    public SandboxClock clock() {
        return clock;
    }

    public Books books() {
        return books;
    }

    public Transfers transfers() {
        return transfers;
    }

    /** Takes up the confirmations, refunds and payouts that were under way when the sandbox last stopped. */
    public void resume() {
        transfers.resume();
        books.all().forEach(trade -> {
            Standing standing = trade.standing();
            if (standing.state() == Standing.State.WAITING && standing.confirmsAtMs() != 0) {
                confirmAt(standing.confirmsAtMs(), trade, Cue.NONE, false);
            }
            standing.refunds().stream()
                    .filter(refund -> refund.state() == Refund.State.PROCESSING)
                    .forEach(refund -> concludeWhenDue(trade, refund));
        });
    }

    /** Opens a trade. A new one with a pay code goes straight to its payer; any other waits for a scan. */
    public Opening open(Account account, Terms terms, long expiresAtMs) {
        Opening opening = books.open(account, terms, expiresAtMs);
        if (opening.result() == Opening.Result.NEW) {
            Trade trade = opening.trade();
            if (terms.payCode() == null) {
                trade.present();
                faults.take(account.payee(), Fault.EARLY).ifPresent(early -> charge(trade, Funds.OWN, early, false));
            } else {
                pay(trade, payCodes.payer(terms.payCode()), Cue.NONE, false);
            }
        }
        return opening;
    }

    /**
     * Lets a payer at the trade.
     *
     * @param force whether money is taken even though the order is closed or expired
     * @return false if the order cannot be paid
     */
    public boolean pay(Trade trade, Payer payer, Cue callback, boolean force) {
        return switch (payer.behaviour()) {
            case DECLINE -> trade.decline(Standing.Decline.BALANCE);
            case RISK_REFUSED -> trade.decline(Standing.Decline.RISK);
            case NEVER_CONFIRMS, PAYS_BEFORE_REVERSAL -> trade.askPayer(0);
            case NEEDS_PIN -> {
                long atMs = clock.millis() + requireNonNullElse(payer.afterMs(), Cue.DEFAULT_AFTER_MS);
                boolean asked =
                        trade.askPayer(atMs) || (force && !trade.standing().charged());
                if (asked) {
                    confirmAt(atMs, trade, callback, force);
                }
                yield asked;
            }
            case COUPON, MERCHANT_COUPON -> {
                long couponFen = Math.max(1, trade.order().terms().amountFen() / COUPON_SHARE);
                yield charge(
                        trade,
                        new Funds(false, couponFen, payer.behaviour() == Behaviour.MERCHANT_COUPON),
                        callback,
                        force);
            }
            case CREDIT -> charge(trade, Funds.CREDIT, callback, force);
            default -> charge(trade, Funds.OWN, callback, force);
        };
    }

    /** Ends the trade and returns whatever was taken. False if a refund got there first. */
    public boolean reverse(Trade trade) {
        if (payCodes.payer(trade.order().terms().payCode()).behaviour() == Behaviour.PAYS_BEFORE_REVERSAL) {
            charge(trade, Funds.OWN, Cue.NONE, false);
        }
        return trade.reverse();
    }

    /** A refund succeeds at once unless the cue says otherwise. */
    public RefundAnswer refund(Trade trade, Refund.Request request, Cue cue) {
        RefundAnswer answer = switch (cue.fault()) {
            case PROCESSING -> books.refund(trade, request, Refund.State.SUCCEEDED, cue.afterMs());
            case FAILS_LATER -> books.refund(trade, request, Refund.State.FAILED, cue.afterMs());
            case ABNORMAL -> books.refund(trade, request, Refund.State.ABNORMAL, 0);
            default -> books.refund(trade, request, Refund.State.SUCCEEDED, 0);
        };
        if (answer instanceof RefundAnswer.Accepted(Refund refund)) {
            if (refund.state() == Refund.State.PROCESSING) {
                concludeWhenDue(trade, refund);
            } else {
                announce(trade, refund);
            }
        }
        return answer;
    }

    private boolean charge(Trade trade, Funds funds, Cue callback, boolean force) {
        Optional<Standing> paid = trade.charge(funds, force);
        paid.ifPresent(standing -> callbacks.announce(new Callbacks.News(trade, standing, null), callback));
        return paid.isPresent();
    }

    private void confirmAt(long atMs, Trade trade, Cue callback, boolean force) {
        later.runAt(atMs, () -> charge(trade, Funds.OWN, callback, force));
    }

    private void concludeWhenDue(Trade trade, Refund refund) {
        later.runAt(refund.dueAtMs(), () -> announce(trade, trade.conclude(refund)));
    }

    private void announce(Trade trade, Refund refund) {
        callbacks.announce(new Callbacks.News(trade, trade.standing(), refund), Cue.NONE);
    }
}
