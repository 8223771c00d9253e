package dev.payonce.sandbox.network;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Opening;
import dev.payonce.sandbox.books.Operation;
import dev.payonce.sandbox.books.Payout;
import dev.payonce.sandbox.books.Payout.Course;
import dev.payonce.sandbox.books.Payout.Failure;
import dev.payonce.sandbox.books.Payout.State;
import dev.payonce.sandbox.books.Payouts;
import dev.payonce.sandbox.script.Cue;
import dev.payonce.sandbox.script.Fault;
import java.time.InstantSource;
import java.util.Optional;

/** Moves payouts along as their scripts would have it, and announces how they end. */
public final class Transfers {
    private final Payouts payouts;
    private final Callbacks callbacks;
    private final Later later;
    private final InstantSource clock;

    Transfers(Payouts payouts, Callbacks callbacks, Later later, InstantSource clock) {
        this.clock = clock;
        this.payouts = payouts;
        this.callbacks = callbacks;
        this.later = later;
    }

    public Payouts payouts() {
        return payouts;
    }

    void resume() {
        payouts.all().forEach(this::arriveWhenDue);
    }

    /**
     * A payout succeeds at once unless the cue says otherwise. A cue never changes one that already exists.
     *
     * @return nothing if a new payout is refused for the account's low balance
     */
    public Optional<Payouts.Sending> send(Account account, Payout.Request request, Cue cue) {
        if (cue.fault() == Fault.SHORT_BALANCE
                && payouts.find(account, request.reference()).isEmpty()) {
            return Optional.empty();
        }
        Payouts.Sending sending = payouts.open(account, request, course(cue).orElse(Course.at(State.SUCCEEDED)));
        if (sending.result() == Opening.Result.NEW) {
            follow(sending.payout(), State.PROCESSING);
        }
        return Optional.of(sending);
    }

    /** The payout that a query finds, once the query's cue has had its way. */
    public Payout queried(Payout payout, Cue cue) {
        return course(cue).flatMap(course -> steer(payout, course)).orElse(payout);
    }

    /** The payout on its new course, or nothing if it cannot go that way. */
    public Optional<Payout> steer(Payout payout, Course course) {
        Optional<Payout> steered = payouts.steer(payout, course);
        steered.ifPresent(now -> follow(now, payout.state()));
        return steered;
    }

    private void follow(Payout payout, State before) {
        arriveWhenDue(payout);
        if (before.open() && !payout.state().open()) {
            callbacks.announce(payout, () -> payouts.count(payout, Operation.CALLBACK));
        }
    }

    private void arriveWhenDue(Payout payout) {
        Course course = payout.course();
        if (course.next() != course.state()) {
            later.runAt(course.dueAtMs(), () -> steer(payout, course.arrived()));
        }
    }

    private Optional<Course> course(Cue cue) {
        long dueAtMs = clock.millis() + cue.afterMs();
        return Optional.ofNullable(
                switch (cue.fault()) {
                    case PROCESSING -> new Course(State.PROCESSING, State.SUCCEEDED, dueAtMs, Failure.OTHER);
                    case FAILS_LATER -> new Course(State.PROCESSING, State.FAILED, dueAtMs, Failure.OTHER);
                    case NEVER_CONFIRMS -> new Course(State.WAITING, State.FAILED, dueAtMs, Failure.UNCONFIRMED);
                    case BOUNCES -> new Course(State.SUCCEEDED, State.BOUNCED, dueAtMs, Failure.OTHER);
                    case SHORT_BALANCE -> Course.failed(Failure.BALANCE);
                    case BAD_RECIPIENT -> Course.failed(Failure.RECIPIENT);
                    default -> null;
                });
    }
}
