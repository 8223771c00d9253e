package dev.payonce.gateway.acquiring.payment;

import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.instruction.Decision;
import dev.payonce.gateway.core.instruction.Evidence;
import dev.payonce.gateway.core.instruction.Evidence.Source;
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
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Tries every sequence of evidence, a person's included, about several instructions that give one charge back: the tries
 * at a return, or a refund and the one that replaced it.
 */
class EveryOrderOfRepaymentEvidenceTest {
    private static final int PIECES = 5;
    private static final Instant START = Instant.parse("2027-01-02T08:00:00Z");
    private static final Money AMOUNT = Money.fen(1850);
    private static final Route ROUTE = new Route(1, WECHAT, "1900000109");
    private static final Timing TIMING = WeChatPay.PROTOCOL.timing();
    private static final PaymentId ID = new PaymentId(new MerchantId(1), new OrderNo("tea"));
    private static final InstructionNo CHARGE = InstructionNo.forCharge(ID.merchant(), START);
    private static final Outcome SUCCEEDED = new Outcome.Succeeded("4200", null);
    private static final Outcome DECLINED = new Outcome.Declined("NO");

    private record Piece(Source source, Outcome outcome) {}

    /** {@code paid} are the instructions that some evidence has shown to have paid. */
    private record World(Payment payment, Instant now, Set<InstructionNo> paid, int returnsPosted) {
        List<Instruction> repayments() {
            return payment.instructions().stream()
                    .filter(Instruction::isRepayment)
                    .toList();
        }

        Step step(Instruction instruction) {
            NextAction nextAction = instruction.progress().nextAction();
            return nextAction == null ? null : Rules.step(nextAction, instruction, payment.instructions());
        }
    }

    private static final List<Piece> ALPHABET = Stream.concat(
                    Stream.of(Source.ANSWER, Source.QUERY, Source.CALLBACK, Source.BILL)
                            .flatMap(source -> Stream.of(
                                            SUCCEEDED,
                                            DECLINED,
                                            new Outcome.Waiting(),
                                            new Outcome.Hinted(null),
                                            new Outcome.Rejected("NO"),
                                            new Outcome.NotSent("refused"),
                                            new Outcome.NotFound(),
                                            new Outcome.Stuck("NO"),
                                            new Outcome.Unknown("timeout"))
                                    .map(outcome -> new Piece(source, outcome))),
                    Stream.of(SUCCEEDED, new Outcome.Declined("ENDED_BY_HAND"))
                            .map(outcome -> new Piece(Source.OPERATOR, outcome)))
            .toList();

    @Test
    void unwantedMoneyGoesBackOnce() {
        explore(after(after(charged(), CHARGE, Source.ANSWER, DECLINED), CHARGE, Source.QUERY, SUCCEEDED));
    }

    @Test
    void aRefundThatReplacedAFailedOneIsNotSentOnceThatHasPaid() {
        World world = after(charged(), CHARGE, Source.ANSWER, SUCCEEDED);
        world = refunding(world, "r1");
        world = after(world, world.repayments().getFirst().no(), Source.ANSWER, DECLINED);
        explore(refunding(world, "r2"));
    }

    private static void explore(World start) {
        Set<World> worlds = Set.of(start);
        for (int depth = 0; depth < PIECES; depth++) {
            var next = new HashSet<World>();
            for (World before : worlds) {
                for (Instruction about : before.repayments()) {
                    for (Piece piece : ALPHABET) {
                        World after = after(before, about.no(), piece.source(), piece.outcome());
                        String broken = brokenPromise(before, after);
                        if (broken != null) {
                            throw new AssertionError(
                                    String.join("\n", broken, "" + before, about.no() + " " + piece, "" + after));
                        }
                        next.add(after);
                    }
                }
            }
            next.forEach(EveryOrderOfRepaymentEvidenceTest::assertConverges);
            worlds = next;
        }
        assertThat(worlds)
                .anyMatch(world -> !world.paid().isEmpty()
                        && world.repayments().stream()
                                .anyMatch(each ->
                                        "ALREADY_REPAID".equals(each.progress().reason())));
    }

    private static String brokenPromise(World before, World after) {
        boolean repaid = !after.paid().isEmpty();
        List<Instruction> all = after.repayments();
        if (repaid && all.stream().anyMatch(each -> after.step(each) == Step.SEND)) {
            return "Money that went back would be sent again";
        }
        if (repaid
                && (all.size() > before.repayments().size() || after.payment().refundable() > 0)) {
            return "Money that went back can go back again";
        }
        if (all.stream().anyMatch(each -> each.state().isOpen() && after.step(each) == null)) {
            return "Open, with no next action";
        }
        if (!all.getFirst().isReturn()) {
            return null;
        }
        if (after.returnsPosted() != (repaid ? 1 : 0)
                || all.stream().filter(each -> each.state() == State.SUCCEEDED).count() != after.returnsPosted()) {
            return "The return is not booked exactly once";
        }
        long open = all.stream().filter(each -> each.state().isOpen()).count();
        boolean takenOver = "ENDED_BY_HAND".equals(all.getLast().progress().reason());
        return open > 1 || (open == 0 && !repaid && !takenOver) ? "The money is not on its way back by one try" : null;
    }

    /** Once the faults stop, what is open ends, and the provider is asked to pay only if nothing has been paid. */
    private static void assertConverges(World from) {
        World world = from;
        for (Instruction open : from.repayments()) {
            for (int actions = 0; ; actions++) {
                Step step = world.step(world.payment().instruction(open.no()).orElseThrow());
                if (step == null) {
                    break;
                }
                if (actions > 2 || (step == Step.SEND && !world.paid().isEmpty())) {
                    throw new AssertionError("Never comes to rest, or pays twice: " + from);
                }
                world = step == Step.SEND
                        ? after(world, open.no(), Source.ANSWER, SUCCEEDED)
                        : after(world, open.no(), Source.QUERY, new Outcome.NotFound());
            }
        }
    }

    private static World after(World world, InstructionNo no, Source source, Outcome outcome) {
        Instant now = world.now().plusSeconds(20);
        Payment payment = world.payment();
        var report = new ProviderReport(outcome, new ReportedTerms(no.value(), ROUTE.payee(), AMOUNT, null), "");
        Decision decision = Rules.decide(
                payment.instruction(no).orElseThrow(),
                payment.instructions(),
                new Evidence(source, report, now, now),
                TIMING);
        Consequences result = Consequences.of(payment, decision);
        var paid = new HashSet<>(world.paid());
        if (outcome.equals(SUCCEEDED)
                && !no.equals(CHARGE)
                && paid.add(no)
                && paid.size() > 1
                && decision.after().isReturn()
                && decision.alert() == null) {
            throw new AssertionError("Repaid twice, and nobody is told: " + world);
        }
        long posted = result.entries().stream()
                .filter(entry -> entry.kind() == Entry.Kind.STRAY_RETURNED)
                .count();
        return new World(result.payment(), now, paid, world.returnsPosted() + (int) posted);
    }

    private static World charged() {
        var sale = new Sale(AMOUNT, "tea", new Sale.Origin(null, null, null, false), null, null);
        Payment payment = Payment.accept(ID, sale, START, START.plusSeconds(600));
        return new World(payment.with(draft(CHARGE, new InstructionRequest.Scan("hash"), START)), START, Set.of(), 0);
    }

    private static World refunding(World world, String refundNo) {
        Instruction refund = draft(
                InstructionNo.forRefund(ID.merchant(), world.now()),
                new InstructionRequest.Refund(CHARGE, refundNo, null),
                world.now());
        return new World(world.payment().with(refund), world.now(), world.paid(), 0);
    }

    private static Instruction draft(InstructionNo no, InstructionRequest request, Instant now) {
        return Instruction.draft(no, "tea", request, AMOUNT, ROUTE, now, TIMING.firstAction(request, now));
    }
}
