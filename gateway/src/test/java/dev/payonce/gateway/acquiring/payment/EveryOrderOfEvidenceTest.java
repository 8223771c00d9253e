package dev.payonce.gateway.acquiring.payment;

import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.instruction.Evidence;
import dev.payonce.gateway.core.instruction.Evidence.Source;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.NextAction;
import dev.payonce.gateway.core.instruction.NextAction.Step;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.core.instruction.Route;
import dev.payonce.gateway.core.instruction.Rules;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.core.instruction.Timing;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.providers.wechat.WeChatPay;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Tries every sequence of up to five pieces of evidence against the promises. Sequences that reach the same state at
 * the same time have the same futures, so each such state is explored once.
 */
class EveryOrderOfEvidenceTest {
    private static final int PIECES = 5;
    private static final Instant START = Instant.parse("2027-01-02T08:00:00Z");
    private static final Money AMOUNT = Money.fen(1850);
    private static final Route ROUTE = new Route(1, WECHAT, "1900000109");
    private static final Timing TIMING = WeChatPay.PROTOCOL.timing();
    private static final PaymentId ID = new PaymentId(new MerchantId(1), new OrderNo("tea"));
    private static final InstructionNo CHARGE = InstructionNo.forCharge(ID.merchant(), START);
    private static final InstructionNo REFUND = InstructionNo.forRefund(ID.merchant(), START);
    private static final Outcome SUCCEEDED = new Outcome.Succeeded("4200", null);
    private static final Outcome SHOWING = new Outcome.Waiting(Map.of("qr_code", "weixin://1"));
    private static final List<Piece> ALPHABET = alphabet();

    enum Subject {
        PAY_CODE,
        QR_CODE,
        REFUND
    }

    /** A {@code stale} piece was asked for at the very start; a {@code wrong} one names another amount. */
    private record Piece(Source source, Outcome outcome, boolean stale, boolean wrong, Duration after) {
        boolean success() {
            return outcome instanceof Outcome.Succeeded && !wrong;
        }
    }

    /** The payment, and what has happened to it so far that the promises speak of. */
    private record World(
            Payment payment, InstructionNo no, Instant now, Set<Entry.Kind> posted, boolean reversalRecorded) {
        Instruction instruction() {
            return payment.instruction(no).orElseThrow();
        }
    }

    @ParameterizedTest
    @EnumSource
    void thePromisesHoldAfterEverySequence(Subject subject) {
        Set<World> worlds = Set.of(start(subject));
        var reached = EnumSet.noneOf(State.class);
        for (int depth = 0; depth < PIECES; depth++) {
            var next = new HashSet<World>();
            for (World before : worlds) {
                for (Piece piece : ALPHABET) {
                    World after = apply(before, piece);
                    String broken = brokenPromise(before, piece, after);
                    if (broken != null) {
                        throw new AssertionError(broken + "\n" + before + "\n" + piece + "\n" + after);
                    }
                    next.add(after);
                }
            }
            next.forEach(EveryOrderOfEvidenceTest::assertConverges);
            next.forEach(world -> reached.add(world.instruction().state()));
            worlds = next;
        }
        assertThat(reached)
                .containsAll(
                        switch (subject) {
                            case PAY_CODE -> EnumSet.complementOf(EnumSet.of(State.CLOSING));
                            case QR_CODE -> EnumSet.complementOf(EnumSet.of(State.REVERSING, State.REVERSED));
                            case REFUND -> EnumSet.of(State.OPEN, State.SUCCEEDED, State.FAILED);
                        });
    }

    @Test
    void aCloseThatNeverEndsCallsAPerson() {
        Duration now = Duration.ZERO;
        World closing =
                apply(start(Subject.QR_CODE), new Piece(Source.MERCHANT, new Outcome.Withdrawn(), false, false, now));
        Function<Instant, Alert> alertAt = at -> Rules.decide(
                        closing.instruction(),
                        new Evidence(Source.CLOSE, ProviderReport.of(new Outcome.Unknown("timeout")), at, at),
                        TIMING)
                .alert();

        assertThat(alertAt.apply(START.plusSeconds(60))).isNull();
        assertThat(alertAt.apply(START.plusSeconds(660)).kind()).isEqualTo(Alert.Kind.OVERDUE);
    }

    private static String brokenPromise(World before, Piece piece, World after) {
        Instruction was = before.instruction();
        Instruction is = after.instruction();
        Status status = after.payment().status();
        if (before.payment().status() != Status.ACCEPTED
                && status != before.payment().status()) {
            return "A status that the merchant was told has changed";
        }
        if (was.state().isOpen() && !is.state().isOpen() && !canEnd(was, piece, after.now())) {
            return "Ended without evidence";
        }
        if (piece.wrong() && piece.source() == Source.CALLBACK && !is.equals(was)) {
            return "A callback about something else had an effect";
        }
        if (piece.success()
                && (was.state() == State.OPEN || was.state() == State.CLOSING)
                && is.state() != State.SUCCEEDED) {
            return "One source alone did not settle a success";
        }
        if (was.state() == State.SUCCEEDED && !is.equals(was)) {
            return "A success was disturbed";
        }
        if (after.reversalRecorded() && status == Status.PAID) {
            return "Reported paid after a reversal was recorded";
        }
        if (piece.success() && is.isRepayment() && after.payment().refundable() > 0) {
            return "Money that went back can be refunded again";
        }
        if (is.state().isOpen() && is.progress().nextAction() == null) {
            return "Open, with no next action";
        }
        if (is.request() instanceof InstructionRequest.Scan && step(is) == Step.SEND) {
            return "A pay code would be sent again";
        }
        if (piece.success() && is.isCharge() && is.state() == State.FAILED && step(is) == null) {
            return "Money was seen and forgotten";
        }
        if (piece.success()
                && piece.source() == Source.BILL
                && is.state() == State.REVERSED
                && step(is) != Step.QUERY) {
            return "A bill's doubt on a reversal was not put to the provider";
        }
        if (was.state() == State.REVERSED
                && step(was) == Step.QUERY
                && piece.source() == Source.QUERY
                && piece.success()
                && !piece.stale()
                && is.state() != State.STRAY) {
            return "The provider still holds a reversed charge, and it is not returned";
        }
        if (was.state() != State.STRAY && is.state() == State.STRAY && piece.source() != Source.QUERY) {
            return "Money is returned without a query";
        }
        if (is.state()
                == State.STRAY
                != after.payment()
                        .instruction(CHARGE.nextReturn().orElseThrow())
                        .isPresent()) {
            return "Stray money is not returned, or other money is";
        }
        return after.posted().equals(entriesFor(is)) ? null : "The ledger does not match the state";
    }

    /** "Not found" ends a charge only as the answer to stopping it, and a pay code only once it is too old to land. */
    private static boolean canEnd(Instruction open, Piece piece, Instant now) {
        return !piece.wrong()
                && switch (piece.outcome()) {
                    case Outcome.Succeeded _, Outcome.Declined _ -> true;
                    case Outcome.Rejected _, Outcome.NotSent _ ->
                        piece.source() == Source.ANSWER
                                && open.progress().action().isEmpty();
                    case Outcome.NotFound _ ->
                        open.state() == State.CLOSING
                                ? piece.source() == Source.CLOSE
                                : piece.source() == Source.REVERSAL
                                        && !open.progress().charged()
                                        && !now.isBefore(START.plus(TIMING.giveUpAfter()));
                    case Outcome.Waiting _,
                            Outcome.Hinted _,
                            Outcome.Stuck _,
                            Outcome.Bounced _,
                            Outcome.Prepared _,
                            Outcome.Unknown _,
                            Outcome.Withdrawn _ -> false;
                };
    }

    private static Set<Entry.Kind> entriesFor(Instruction instruction) {
        return switch (instruction.state()) {
            case SUCCEEDED -> Set.of(instruction.isRepayment() ? Entry.Kind.REFUND : Entry.Kind.PAYMENT);
            case STRAY -> Set.of(Entry.Kind.STRAY);
            case FAILED -> instruction.isRepayment() ? Set.of(Entry.Kind.REFUND_RELEASED) : Set.of();
            case OPEN, CLOSING, REVERSING, REVERSED -> Set.of();
        };
    }

    /** Once the faults stop, following the next actions must come to rest, whatever the provider turns out to hold. */
    private static void assertConverges(World from) {
        for (boolean charged : List.of(true, false)) {
            World world = from;
            for (int actions = 0; step(world.instruction()) != null; actions++) {
                if (actions > 200) {
                    throw new AssertionError("Never comes to rest: " + from);
                }
                NextAction nextAction = world.instruction().progress().nextAction();
                Duration wait = nextAction.at().isAfter(world.now())
                        ? Duration.between(world.now(), nextAction.at())
                        : Duration.ZERO;
                world = apply(world, honest(nextAction.step(), charged, world.instruction(), wait));
            }
            State end = world.instruction().state();
            boolean wasFollowed = step(from.instruction()) != null;
            if (wasFollowed && charged && end == State.FAILED) {
                throw new AssertionError("The provider keeps the money: " + from);
            }
        }
    }

    private static Piece honest(Step step, boolean charged, Instruction instruction, Duration wait) {
        Outcome over = new Outcome.Declined("CLOSED");
        boolean known = instruction.state() == State.OPEN && instruction.isCharge();
        return switch (step) {
            case SEND -> new Piece(Source.ANSWER, instruction.isRepayment() ? SUCCEEDED : SHOWING, false, false, wait);
            case QUERY ->
                new Piece(Source.QUERY, charged ? SUCCEEDED : known ? new Outcome.Waiting() : over, false, false, wait);
            case CLOSE -> new Piece(Source.CLOSE, charged ? new Outcome.Hinted(null) : over, false, false, wait);
            case REVERSE -> new Piece(Source.REVERSAL, over, false, false, wait);
        };
    }

    private static World apply(World world, Piece piece) {
        Instant now = world.now().plus(piece.after());
        var echo = new ReportedTerms(world.no().value(), ROUTE.payee(), piece.wrong() ? Money.fen(1) : AMOUNT, null);
        var evidence = new Evidence(
                piece.source(), new ProviderReport(piece.outcome(), echo, ""), piece.stale() ? START : now, now);
        Consequences result = Consequences.of(
                world.payment(),
                Rules.decide(world.instruction(), world.payment().instructions(), evidence, TIMING));
        var posted = new HashSet<>(world.posted());
        for (Entry entry : result.entries()) {
            if (!posted.add(entry.kind())) {
                throw new AssertionError("Posted twice: " + entry);
            }
        }
        boolean reversing =
                result.payment().instruction(world.no()).orElseThrow().state() == State.REVERSING;
        return new World(result.payment(), world.no(), now, posted, world.reversalRecorded() || reversing);
    }

    private static Step step(Instruction instruction) {
        NextAction nextAction = instruction.progress().nextAction();
        return nextAction == null ? null : nextAction.step();
    }

    private static World start(Subject subject) {
        var sale = new Sale(AMOUNT, "tea", new Sale.Origin(null, null, null, false), null, null);
        Instant expiry = START.plusSeconds(40);
        InstructionRequest request = subject == Subject.QR_CODE
                ? new InstructionRequest.Order(Flow.QR, expiry, InstructionRequest.Payer.ANYONE)
                : new InstructionRequest.Scan("hash");
        var world = new World(
                Payment.accept(ID, sale, START, expiry).with(draft(CHARGE, request)), CHARGE, START, Set.of(), false);
        if (subject != Subject.REFUND) {
            return world;
        }
        Payment paid = apply(world, new Piece(Source.ANSWER, SUCCEEDED, false, false, Duration.ZERO))
                .payment();
        return new World(
                paid.with(draft(REFUND, new InstructionRequest.Refund(CHARGE, "r1", null))),
                REFUND,
                START,
                Set.of(),
                false);
    }

    private static Instruction draft(InstructionNo no, InstructionRequest request) {
        return Instruction.draft(no, "tea", request, AMOUNT, ROUTE, START, TIMING.firstAction(request, START));
    }

    /** Every outcome from every source, soon or late, whether or not a provider would ever say so. */
    private static List<Piece> alphabet() {
        List<Outcome> outcomes = List.of(
                SUCCEEDED,
                new Outcome.Declined("NO", false),
                new Outcome.Declined("NO", true),
                new Outcome.Waiting(),
                SHOWING,
                new Outcome.Hinted(null),
                new Outcome.Rejected("NO"),
                new Outcome.NotSent("refused"),
                new Outcome.NotFound(),
                new Outcome.Stuck("NO"),
                new Outcome.Unknown("timeout"));
        var pieces = new ArrayList<Piece>();
        for (Duration after : List.of(Duration.ofSeconds(1), Duration.ofSeconds(50))) {
            pieces.add(new Piece(Source.MERCHANT, new Outcome.Withdrawn(), false, false, after));
            for (Source source :
                    List.of(Source.ANSWER, Source.QUERY, Source.CLOSE, Source.REVERSAL, Source.CALLBACK, Source.BILL)) {
                pieces.add(new Piece(source, SUCCEEDED, false, true, after));
                outcomes.forEach(outcome -> pieces.add(new Piece(source, outcome, false, false, after)));
            }
            outcomes.forEach(outcome -> pieces.add(new Piece(Source.QUERY, outcome, true, false, after)));
        }
        return pieces;
    }
}
