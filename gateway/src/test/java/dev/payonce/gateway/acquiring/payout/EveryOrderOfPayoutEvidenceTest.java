package dev.payonce.gateway.acquiring.payout;

import static dev.payonce.gateway.support.TestProviders.ALIPAY;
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
import dev.payonce.gateway.core.instruction.Timing;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Recipient;
import dev.payonce.gateway.providers.alipay.Alipay;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tries every sequence of evidence on a payout, whether or not a provider could produce it. */
class EveryOrderOfPayoutEvidenceTest {
    private static final int DEPTH = 5;
    private static final Instant START = Instant.parse("2026-03-02T02:00:00Z");
    private static final Duration WEEK = Duration.ofDays(7);
    private static final Timing TIMING = Alipay.PROTOCOL.timing();
    private static final MerchantId MERCHANT = new MerchantId(1);
    private static final InstructionNo NO = InstructionNo.forPayout(MERCHANT, START);
    private static final Money AMOUNT = Money.fen(5000);

    private static final Outcome SUCCEEDED = new Outcome.Succeeded("ref", null);
    private static final Outcome REJECTED = new Outcome.Rejected("PAYEE_NOT_EXIST");
    private static final Outcome NOT_FOUND = new Outcome.NotFound();
    private static final List<Outcome> OUTCOMES = List.of(
            SUCCEEDED,
            REJECTED,
            NOT_FOUND,
            new Outcome.Bounced("ref"),
            new Outcome.Declined("FAIL"),
            new Outcome.Waiting(),
            new Outcome.Hinted(null),
            new Outcome.NotSent("refused"),
            new Outcome.Stuck("NOT_ENOUGH"),
            new Outcome.Unknown("timeout"));

    /** {@code resent} is whether a second send was ever called for, and {@code refused} whether the first was refused. */
    private record World(Payout payout, List<Entry.Kind> posted, boolean resent, boolean refused) {}

    @Test
    void noOrderOfEvidenceBreaksAPromise() {
        Set<World> level = Set.of(new World(accepted(), List.of(), false, false));
        var reached = EnumSet.noneOf(Payout.Status.class);
        for (int step = 1; step <= DEPTH; step++) {
            var next = new HashSet<World>();
            Instant now = START.plusSeconds(60L * step);
            for (World world : level) {
                for (Source source : List.of(Source.ANSWER, Source.QUERY, Source.CALLBACK)) {
                    for (Outcome outcome : OUTCOMES) {
                        next.add(step(world, evidence(source, outcome, AMOUNT, now)));
                        Decision unbound = decide(world.payout(), evidence(source, outcome, Money.fen(1), now));
                        assertThat(unbound.after().state())
                                .isEqualTo(unbound.before().state());
                    }
                }
            }
            next.forEach(world -> reached.add(world.payout().status()));
            level = next;
        }
        assertThat(reached).containsExactly(Payout.Status.values());
    }

    private static World step(World world, Evidence evidence) {
        Payout before = world.payout();
        Decision decision = decide(before, evidence);
        Payout after = before.next(decision.after());
        Outcome outcome = evidence.report().outcome();
        NextAction nextAction = decision.after().progress().nextAction();
        List<Entry.Kind> posted = Stream.concat(world.posted().stream(), after.postingsSince(before).stream())
                .toList();

        assertThat(posted)
                .as("%s after %s", world, evidence)
                .isEqualTo(
                        switch (after.status()) {
                            case ACCEPTED -> List.of();
                            case SUCCEEDED -> List.of(Entry.Kind.PAYOUT);
                            case FAILED -> List.of(Entry.Kind.PAYOUT_RELEASED);
                            case RETURNED -> List.of(Entry.Kind.PAYOUT, Entry.Kind.PAYOUT_RETURNED);
                        });
        if (after.status() != before.status()) {
            boolean proven = switch (after.status()) {
                case ACCEPTED -> false;
                case SUCCEEDED -> outcome instanceof Outcome.Succeeded;
                case FAILED ->
                    evidence.source() == Source.QUERY
                            && (outcome instanceof Outcome.Declined
                                    || (outcome.equals(NOT_FOUND) && world.refused() && !world.resent()));
                case RETURNED -> outcome instanceof Outcome.Bounced && decision.alert() != null;
            };
            assertThat(proven).as("%s after %s", world, evidence).isTrue();
        }
        boolean resend = nextAction != null && nextAction.step() == NextAction.Step.SEND;
        assertThat(nextAction != null)
                .as("followed")
                .isEqualTo(!after.ended() || after.status() == Payout.Status.SUCCEEDED);
        assertThat(resend && after.ended()).as("sent after its end").isFalse();
        boolean refused = world.refused() || (evidence.source() == Source.ANSWER && outcome.equals(REJECTED));
        return new World(after, posted, world.resent() || resend, refused);
    }

    @Test
    void aRefusalOfTheOnlySendFailsItOnceAQueryFindsNothing() {
        Payout refused = after(accepted(), Source.ANSWER, REJECTED, START);

        assertThat(refused.status()).isEqualTo(Payout.Status.ACCEPTED);
        assertThat(after(refused, Source.QUERY, NOT_FOUND, START.plusSeconds(3)).status())
                .isEqualTo(Payout.Status.FAILED);
    }

    @Test
    void aSuccessIsWatchedForAWeekInFewPollsAndThenLeft() {
        Payout payout = after(accepted(), Source.QUERY, SUCCEEDED, START);
        assertThat(payout.instruction().progress().nextAction().at()).isEqualTo(START.plusSeconds(60));
        Instant last = START;
        for (int actions = 0; actions < 40 && payout.instruction().progress().nextAction() != null; actions++) {
            last = payout.instruction().progress().nextAction().at();
            payout = after(payout, Source.QUERY, SUCCEEDED, last);
        }

        assertThat(payout.instruction().progress().nextAction()).isNull();
        assertThat(last).isAfterOrEqualTo(START.plus(WEEK));
    }

    @Test
    void anOldPayoutCallsAPersonAndIsOnlyQueried() {
        Decision decision = decide(
                accepted(),
                evidence(Source.QUERY, NOT_FOUND, AMOUNT, START.plus(WEEK).plusSeconds(1)));

        assertThat(decision.after().progress().nextAction().step()).isEqualTo(NextAction.Step.QUERY);
        assertThat(decision.alert().kind()).isEqualTo(Alert.Kind.PAYOUT_STUCK);
    }

    private static Payout accepted() {
        var id = new PayoutId(MERCHANT, "leaves");
        var request = new InstructionRequest.Payout(MERCHANT, WEEK);
        Instruction instruction = Instruction.draft(
                NO,
                id.reference(),
                request,
                AMOUNT,
                new Route(1, ALIPAY, "2088"),
                START,
                TIMING.firstAction(request, START));
        return new Payout(id, 1, PayoutSource.BALANCE, new Recipient("supplier", null), "tea", instruction, null);
    }

    private static Payout after(Payout payout, Source source, Outcome outcome, Instant now) {
        return payout.next(
                decide(payout, evidence(source, outcome, AMOUNT, now)).after());
    }

    private static Decision decide(Payout payout, Evidence evidence) {
        return Rules.decide(payout.instruction(), evidence, TIMING);
    }

    private static Evidence evidence(Source source, Outcome outcome, Money amount, Instant now) {
        return new Evidence(
                source, new ProviderReport(outcome, new ReportedTerms(NO.value(), null, amount, null), ""), now, now);
    }
}
