package dev.payonce.gateway.storedvalue.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.instruction.Decision;
import dev.payonce.gateway.core.instruction.Evidence;
import dev.payonce.gateway.core.instruction.Evidence.Source;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.NextAction;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.core.instruction.Route;
import dev.payonce.gateway.core.instruction.Rules;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.support.TestProviders;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tries the pure rules of both banks: the sender's against any evidence at all, and then the two against each other. */
class EveryOrderOfTransferEvidenceTest {
    private static final Instant START = Instant.parse("2026-03-02T02:00:00Z");
    private static final PeerId PEER = new PeerId(new MerchantId(1), "b");
    private static final TransferTerms TERMS = new TransferTerms("alice", "bob", Money.fen(700), null);
    private static final InstructionNo NO = InstructionNo.forTransfer(PEER.merchant(), START);
    private static final InstructionRequest ASK = new InstructionRequest.Transfer("alice", "bob", null);
    private static final Instruction SENT = Instruction.draft(
            NO,
            "transfer#t",
            ASK,
            TERMS.amount(),
            new Route(1, TestProviders.PEER, "b"),
            START,
            PeerClient.TIMING.firstAction(ASK, START));
    private static final ReportedTerms BOUND = new ReportedTerms(NO.value(), null, TERMS.amount(), null);

    private static final List<Outcome> OUTCOMES = List.of(
            new Outcome.Succeeded("id", null),
            new Outcome.Declined("cancelled"),
            new Outcome.Prepared("id"),
            new Outcome.Prepared("other"),
            new Outcome.NotFound(),
            new Outcome.NotSent("refused"),
            new Outcome.Rejected("401"),
            new Outcome.Unknown("timeout"),
            new Outcome.Withdrawn());

    @Test
    void onlyThePeersBoundWordEndsATransferHoweverLongItTakes() {
        Set<Instruction> level = Set.of(SENT);
        var reached = EnumSet.noneOf(State.class);
        for (int step = 1; step <= 6; step++) {
            Instant now = START.plus(Duration.ofSeconds(1L << (5 * step)));
            var next = new HashSet<Instruction>();
            for (Instruction before : level) {
                for (Source source : Source.values()) {
                    OUTCOMES.forEach(outcome -> next.add(checkedStep(before, source, outcome, now)));
                }
            }
            next.forEach(instruction -> reached.add(instruction.state()));
            level = next;
        }
        assertThat(reached).containsExactly(State.OPEN, State.CLOSING, State.SUCCEEDED, State.FAILED);
    }

    private static Instruction checkedStep(Instruction before, Source source, Outcome outcome, Instant now) {
        Decision decision = decide(before, source, outcome, BOUND, now);
        Instruction after = decision.after();
        State expected = !before.state().isOpen()
                ? before.state()
                : switch (outcome) {
                    case Outcome.Succeeded _ -> State.SUCCEEDED;
                    case Outcome.Declined _ -> State.FAILED;
                    case Outcome.Withdrawn _ -> State.CLOSING;
                    default -> before.state();
                };
        NextAction nextAction = after.progress().nextAction();
        boolean contradicted =
                expected == State.FAILED ? outcome instanceof Outcome.Succeeded : outcome instanceof Outcome.Declined;
        // A manual resolution is put off while a send may be out, and no route offers one for a transfer.
        boolean holds = (after.state() == expected || (source == Source.OPERATOR && after.equals(before)))
                && (nextAction != null) == after.state().isOpen()
                && (nextAction == null
                        || (nextAction.step() == NextAction.Step.CLOSE) == (after.state() == State.CLOSING))
                && (!contradicted || source == Source.OPERATOR || decision.alert() != null)
                && decide(before, source, outcome, new ReportedTerms(NO.value(), null, Money.fen(1), null), now)
                                .after()
                                .state()
                        == before.state();
        assertThat(holds).as("%s", decision).isTrue();
        return after;
    }

    /** An answer on its way back. */
    private record Reply(Source source, PeerAnswer standing) {}

    /** Whatever has been sent stays on the line for good: it may arrive at any time, any number of times, or never. */
    private record World(Instruction sender, Incoming receiver, Set<Message.Type> requests, Set<Reply> answers) {}

    @Test
    void noOrderOfLostRepeatedAndLateMessagesMakesTheBanksDisagreeOrStick() {
        var first = new Message.OfTransfer(Message.Type.PREPARE, NO.value(), TERMS, null);
        var start = new World(SENT, Incoming.unknown(PEER, first, START), Set.of(), Set.of());
        var seen = new HashSet<>(Set.of(start));
        var unexplored = new ArrayDeque<>(seen);
        var endings = new HashSet<String>();
        while (!unexplored.isEmpty()) {
            World world = unexplored.pop();
            successors(world).filter(seen::add).forEach(unexplored::add);

            World settled = Stream.iterate(world, EveryOrderOfTransferEvidenceTest::roundTrip)
                    .limit(6)
                    .toList()
                    .getLast();
            assertThat(agree(world)
                            && agree(settled)
                            && !settled.sender().state().isOpen())
                    .as("%s", world)
                    .isTrue();
            endings.add(settled.sender().state() + " " + settled.receiver().state());
        }
        assertThat(endings).containsOnly("SUCCEEDED CREDITED", "FAILED REFUSED", "FAILED CANCELLED");
    }

    private static boolean agree(World world) {
        Incoming.State there = world.receiver().state();
        return switch (world.sender().state()) {
            case SUCCEEDED -> there == Incoming.State.CREDITED;
            case FAILED -> there == Incoming.State.REFUSED || there == Incoming.State.CANCELLED;
            default -> true;
        };
    }

    private static Stream<World> successors(World world) {
        var next = new ArrayList<World>();
        NextAction nextAction = world.sender().progress().nextAction();
        if (nextAction != null) {
            Message.Type type =
                    PeerClient.message(nextAction.step(), world.sender()).type();
            next.add(new World(world.sender(), world.receiver(), with(world.requests(), type), world.answers()));
            next.add(heard(world, source(type), new Outcome.Unknown("timeout")));
            next.add(heard(world, Source.MERCHANT, new Outcome.Withdrawn()));
            world.answers()
                    .forEach(reply -> next.add(
                            heard(world, reply.source(), reply.standing().outcome())));
        }
        for (Message.Type type : world.requests()) {
            next.add(delivered(world, type, Optional.empty()));
            next.add(delivered(world, type, Optional.of(Failure.PAYEE_CLOSED)));
        }
        return next.stream();
    }

    /** The sender's next message and its answer, over a line that has come good. */
    private static World roundTrip(World world) {
        NextAction nextAction = world.sender().progress().nextAction();
        if (nextAction == null) {
            return world;
        }
        Message.Type type =
                PeerClient.message(nextAction.step(), world.sender()).type();
        World told = delivered(world, type, Optional.empty());
        return heard(told, source(type), told.receiver().standing().outcome());
    }

    private static World delivered(World world, Message.Type type, Optional<Failure> obstacle) {
        Incoming after = world.receiver().after(type, () -> obstacle, START);
        return new World(
                world.sender(),
                after,
                world.requests(),
                with(world.answers(), new Reply(source(type), after.standing())));
    }

    private static World heard(World world, Source source, Outcome outcome) {
        return new World(
                decide(world.sender(), source, outcome, BOUND, START).after(),
                world.receiver(),
                world.requests(),
                world.answers());
    }

    private static Source source(Message.Type type) {
        return Map.of(Message.Type.QUERY, Source.QUERY, Message.Type.CANCEL, Source.CLOSE)
                .getOrDefault(type, Source.ANSWER);
    }

    private static <T> Set<T> with(Set<T> set, T more) {
        return Stream.concat(set.stream(), Stream.of(more)).collect(Collectors.toSet());
    }

    @Test
    void aTransferThatHasBeenOpenForTenMinutesCallsAPerson() {
        Outcome silence = new Outcome.Unknown("timeout");

        assertThat(decide(SENT, Source.ANSWER, silence, ReportedTerms.NONE, START.plusSeconds(600))
                        .alert())
                .isNull();
        assertThat(decide(SENT, Source.ANSWER, silence, ReportedTerms.NONE, START.plusSeconds(601))
                        .alert()
                        .kind())
                .isEqualTo(Alert.Kind.OVERDUE);
    }

    private static Decision decide(
            Instruction before, Source source, Outcome outcome, ReportedTerms echo, Instant now) {
        return Rules.decide(
                before, new Evidence(source, new ProviderReport(outcome, echo, ""), now, now), PeerClient.TIMING);
    }
}
