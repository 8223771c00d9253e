package dev.payonce.drill.judge;

import static dev.payonce.drill.judge.Violation.Promise.ANNOUNCED_TWICE;
import static dev.payonce.drill.judge.Violation.Promise.CHARGED_IN_VAIN;
import static dev.payonce.drill.judge.Violation.Promise.CHARGED_TWICE;
import static dev.payonce.drill.judge.Violation.Promise.FINAL_CHANGED;
import static dev.payonce.drill.judge.Violation.Promise.MONEY_CREATED_OR_LOST;
import static dev.payonce.drill.judge.Violation.Promise.MONEY_KEPT;
import static dev.payonce.drill.judge.Violation.Promise.NOT_SETTLED;
import static dev.payonce.drill.judge.Violation.Promise.OVER_REFUNDED;
import static dev.payonce.drill.judge.Violation.Promise.PAID_NOT_CHARGED;
import static dev.payonce.drill.judge.Violation.Promise.SETTLED_TWICE;
import static dev.payonce.drill.judge.Violation.Promise.SOURCE_INSUFFICIENT;
import static dev.payonce.drill.judge.Violation.Promise.STILL_UNKNOWN;
import static dev.payonce.drill.judge.Violation.Promise.VOUCHER_REUSED;
import static dev.payonce.drill.judge.Violation.Promise.WEBHOOK_MISSING;
import static dev.payonce.drill.judge.Violation.Promise.WRITE_LOST;
import static dev.payonce.drill.judge.Violation.Promise.WRONG_ANSWER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.drill.judge.Dossier.Charge;
import dev.payonce.drill.judge.Dossier.Disbursement;
import dev.payonce.drill.judge.Dossier.Return;
import dev.payonce.drill.judge.Violation.Promise;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A day on which nothing went wrong, and then that day with one thing spoilt at a time. */
class JudgeTest {
    record Plant(String what, Promise broken, Consumer<Day> spoil) {
        @Override
        public String toString() {
            return what;
        }
    }

    static List<Plant> plants() {
        return List.of(
                new Plant("a second code is charged too", CHARGED_TWICE, day -> {
                    day.orderOfCode.put("code-9", "paid");
                    day.charge("forgotten", "code-9", 1000, 0);
                }),
                new Plant("a payout leaves twice", CHARGED_TWICE, day -> day.sent.add(day.sent.getFirst())),
                new Plant("a charge belongs to no order", CHARGED_IN_VAIN, day -> day.charge("P9", "code-9", 700, 0)),
                new Plant(
                        "a payout that nobody knows",
                        CHARGED_IN_VAIN,
                        day -> day.sent.add(new Disbursement("own", "O9", 5, 0))),
                new Plant("a paid order has no charge", PAID_NOT_CHARGED, day -> day.charges.remove("P3")),
                new Plant("a paid order was reversed", PAID_NOT_CHARGED, day -> day.charge("P3", "code-3", 450, 450)),
                new Plant(
                        "a refund never reached the payer",
                        PAID_NOT_CHARGED,
                        day -> day.charge("P1", "code-1", 1000, 0)),
                new Plant("a closed order keeps its money", MONEY_KEPT, day -> day.charge("P2", "code-2", 500, 0)),
                new Plant(
                        "a failed payout left", MONEY_KEPT, day -> day.sent.add(new Disbursement("own", "O2", 80, 0))),
                new Plant("an answered voucher is gone", WRITE_LOST, day -> day.facts.remove("voucher")),
                new Plant(
                        "a payment was lost, and made again",
                        WRITE_LOST,
                        day -> day.answer(new Fact(Kind.PAYMENT, "paid", "accepted", 1000, "earlier", 1), 0)),
                new Plant(
                        "a closed order was once paid", FINAL_CHANGED, day -> day.answer(day.as("closed", "paid"), 0)),
                new Plant("a failed attempt turns paid", FINAL_CHANGED, day -> day.answer(day.as("paid", "failed"), 0)),
                new Plant(
                        "a paid order is open again", FINAL_CHANGED, day -> day.answer(day.as("paid", "accepted"), 20)),
                new Plant(
                        "a webhook tells another ending",
                        FINAL_CHANGED,
                        day -> day.announce(day.as("refund", "failed"))),
                new Plant("refunds add up to more", OVER_REFUNDED, day -> {
                    day.ended(Kind.REFUND, Intent.of("more", 701), "succeeded");
                    day.refunds.add(new Dossier.Refund("more", "paid", "wallet", "R2"));
                }),
                new Plant("an ending is not announced", WEBHOOK_MISSING, day -> day.webhooks.removeFirst()),
                new Plant(
                        "a voucher is redeemed after it paid",
                        VOUCHER_REUSED,
                        day -> day.ended(Kind.REDEMPTION, new Intent("again", 0, null, null, "TEA"), "redeemed")),
                new Plant(
                        "a transfer is credited twice",
                        MONEY_CREATED_OR_LOST,
                        day -> day.accounts.set(1, new Dossier.Account("bob", 600, 0, 0, 0))),
                new Plant(
                        "money stays held",
                        MONEY_CREATED_OR_LOST,
                        day -> day.accounts.set(1, new Dossier.Account("bob", 300, 1, 0, 0))),
                new Plant("an account is gone", MONEY_CREATED_OR_LOST, day -> day.accounts.removeLast()),
                new Plant("the banks disagree", MONEY_CREATED_OR_LOST, day -> day.owed.set(0, 0L)),
                new Plant(
                        "a payment is in two settlements",
                        SETTLED_TWICE,
                        day -> day.settlements.add(new Dossier.Settlement("S2", 0, List.of("payment P1")))),
                new Plant(
                        "a settlement is paid out twice",
                        SETTLED_TWICE,
                        day -> day.sent.add(new Disbursement("collected", "O8", 694, 0))),
                new Plant("a settlement is not paid out", NOT_SETTLED, day -> day.sent.removeLast()),
                new Plant("a payment is left unsettled", NOT_SETTLED, day -> day.unsettled.add("paid")),
                new Plant(
                        "a transfer never ends",
                        STILL_UNKNOWN,
                        day -> day.ended(Kind.TRANSFER, Intent.of("stuck", 1), "accepted")),
                new Plant("one ending has two event ids", ANNOUNCED_TWICE, day -> day.announce(day.facts.get("paid"))),
                new Plant(
                        "one source leaves an order unpaid", SOURCE_INSUFFICIENT, day -> day.soleSource.add("closed")),
                new Plant("a repeat is refused", WRONG_ANSWER, day -> day.surprises.add("422 terms_differ")));
    }

    @Test
    void aDayWithRepeatsReversalsAndLateAnswersIsClean() {
        var day = new Day();
        day.webhooks.addAll(List.copyOf(day.webhooks));
        day.answer(day.as("paid", "accepted"), 10);
        day.answer(new Fact(Kind.PAYMENT, "paid", "failed", 1000, "noon", 0), 0);

        assertThat(day.violations()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("plants")
    void catchesWhatIsPlantedAndNothingElse(Plant plant) {
        var day = new Day();
        plant.spoil().accept(day);

        assertThat(day.violations()).extracting(Violation::promise).containsOnly(plant.broken());
    }

    @Test
    void everyKindOfViolationIsPlanted() {
        assertThat(plants()).extracting(Plant::broken).contains(Promise.values());
    }

    static final class Day {
        final List<Intent> intents = new ArrayList<>();
        final List<Dossier.Answer> answers = new ArrayList<>();
        final Map<String, String> orderOfCode = new HashMap<>();
        final List<String> surprises = new ArrayList<>();
        final Set<String> soleSource = new HashSet<>(Set.of("paid"));
        final List<Dossier.Webhook> webhooks = new ArrayList<>();
        final Map<String, Charge> charges = new HashMap<>();
        final List<Disbursement> sent = new ArrayList<>();
        final Map<String, Fact> facts = new HashMap<>();
        final List<Dossier.Payment> payments = new ArrayList<>();
        final List<Dossier.Refund> refunds = new ArrayList<>();
        final List<Dossier.Account> accounts = new ArrayList<>();
        final List<Long> owed = new ArrayList<>(List.of(-300L, 300L));
        final List<Dossier.Settlement> settlements = new ArrayList<>();
        final List<String> unsettled = new ArrayList<>();

        Day() {
            pay(Intent.of("paid", 1000), "paid", 1);
            ended(Kind.REFUND, Intent.of("refund", 300), "succeeded");
            refunds.add(new Dossier.Refund("refund", "paid", "alipay", "R1"));
            charge("P1", "code-1", 1000, 300, new Return("R1", 300, "succeeded"));
            pay(Intent.of("closed", 500), "closed", 2);
            charge("P2", "code-2", 500, 500, new Return("unwanted", 500, "succeeded"));
            ended(Kind.VOUCHER, Intent.of("voucher", 50), "issued");
            pay(new Intent("discounted", 450, null, null, "TEA"), "paid", 3);
            charge("P3", "code-3", 450, 0);

            ended(Kind.PAYOUT, Intent.of("payout", 70), "succeeded");
            ended(Kind.PAYOUT, Intent.of("no-payout", 80), "failed");
            sent.add(new Disbursement("own", "O1", 70, 0));
            settlements.add(new Dossier.Settlement("S1", 694, List.of("payment P1", "refund R1")));
            sent.add(new Disbursement("collected", "O3", 694, 0));

            ended(Kind.TOP_UP, Intent.between("top-up", 200, null, "alice"), "succeeded");
            ended(Kind.TRANSFER, Intent.between("rent", 300, "alice", "bob"), "succeeded");
            ended(Kind.TRANSFER, Intent.between("too-much", 900, "alice", "bob"), "failed");
            accounts.add(new Dossier.Account("alice", 0, 0, 100, 100));
            accounts.add(new Dossier.Account("bob", 300, 0, 0, 0));
        }

        private void pay(Intent intent, String status, int serial) {
            ended(Kind.PAYMENT, intent, status);
            orderOfCode.put("code-" + serial, intent.number());
            payments.add(new Dossier.Payment(intent.number(), "alipay", List.of(new Dossier.Attempt("P" + serial))));
        }

        void charge(String number, String payCode, long charged, long returned, Return... returns) {
            charges.put(number, new Charge(number, payCode, null, charged, returned, List.of(returns)));
        }

        void ended(Kind kind, Intent intent, String status) {
            var fact = new Fact(kind, intent.number(), status, intent.minor(), "noon", kind == Kind.PAYMENT ? 1 : 0);
            intents.add(intent);
            facts.put(fact.number(), fact);
            answer(fact, 10);
            announce(fact);
        }

        Fact as(String number, String status) {
            Fact fact = facts.get(number);
            return new Fact(fact.kind(), number, status, fact.amount(), fact.recordedAt(), fact.attempts());
        }

        void answer(Fact fact, long askedNanos) {
            answers.add(new Dossier.Answer(fact, askedNanos, askedNanos + 5));
        }

        void announce(Fact fact) {
            webhooks.add(new Dossier.Webhook("event-" + webhooks.size(), fact.kind() + "." + fact.status(), fact));
        }

        List<Violation> violations() {
            var payouts = List.of(new Dossier.Payout("payout", "O1"), new Dossier.Payout("no-payout", "O2"));
            return Judge.violations(new Dossier(
                    new Dossier.Clients(intents, answers, orderOfCode, surprises, soleSource),
                    webhooks,
                    new Dossier.Books(List.copyOf(charges.values()), sent),
                    new Dossier.Api(
                            facts,
                            payments,
                            refunds,
                            payouts,
                            accounts,
                            owed,
                            settlements,
                            Set.of("collected"),
                            unsettled,
                            List.of())));
        }
    }
}
