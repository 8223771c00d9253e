package dev.payonce.gateway.storedvalue.account;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.storedvalue.StoredValue;
import dev.payonce.gateway.storedvalue.account.Account.Limits;
import dev.payonce.gateway.support.Shop;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;

/** The pure decision and the table's constraints, each against a model that keeps balance and debt apart. */
class AccountModelTest {
    private static final Limits LIMITS = new Limits(80, 70L, 150L);

    enum Act {
        CREDIT,
        TAKE,
        HOLD,
        CAPTURE,
        RELEASE,
        FREEZE_OR_NOT,
        NEXT_DAY
    }

    record Step(Act act, DebitKind draw, long amount) {}

    private static final class Model {
        final Deque<Long> holds = new ArrayDeque<>();
        final Map<LocalDate, Long> spent = new HashMap<>();
        LocalDate today = LocalDate.of(2024, 2, 28);
        long balance;
        long debt;
        boolean frozen;

        long held() {
            return holds.stream().mapToLong(Long::longValue).sum();
        }

        boolean draw(DebitKind draw, long amount) {
            long own = balance - debt - held();
            boolean allowed = switch (draw) {
                case RETURN -> amount <= own;
                case WITHDRAWAL -> amount <= own && !frozen;
                case PAYMENT, HOLD ->
                    amount <= own + 80 && !frozen && amount <= 70 && spent.getOrDefault(today, 0L) + amount <= 150;
            };
            if (allowed && draw == DebitKind.PAYMENT) {
                spent.merge(today, amount, Long::sum);
            }
            return allowed;
        }

        void payOut(long amount) {
            debt += Math.max(amount - balance, 0);
            balance = Math.max(balance - amount, 0);
        }

        void payIn(long amount) {
            balance += Math.max(amount - debt, 0);
            debt = Math.max(debt - amount, 0);
        }
    }

    @Provide
    Arbitrary<List<Step>> histories() {
        Arbitrary<Act> acts = Arbitraries.frequencyOf(
                Tuple.of(1, Arbitraries.of(Act.class)),
                Tuple.of(1, Arbitraries.of(Act.CREDIT, Act.TAKE, Act.HOLD, Act.TAKE)));
        return Combinators.combine(
                        acts,
                        Arbitraries.of(DebitKind.PAYMENT, DebitKind.WITHDRAWAL, DebitKind.RETURN),
                        Arbitraries.of(1L, 10L, 20L, 40L, 70L, 71L, 80L))
                .as(Step::new)
                .list()
                .ofSize(60);
    }

    @Property(seed = "1", tries = 12)
    void anyHistoryEndsAsTheModelSays(@ForAll("histories") List<Step> history) {
        try (var shop = new Shop();
                var commits = new Commits(shop.areas.infra.database)) {
            StoredValue stored = shop.areas.storedValue;
            var id = new AccountId(shop.id, "A");
            Account account = stored.accounts.open(id, Money.CNY, LIMITS).resource();
            var model = new Model();
            for (Step step : history) {
                play(step, model, account, stored, movement -> commits.commit(movement.addTo(new Change())));
                account = stored.accountTable.get(id);
                assertThat(List.of(account.balance(), account.creditUsed(), account.held()))
                        .isEqualTo(List.of(model.balance, model.debt, model.held()));
            }
        }
    }

    private static void play(
            Step step, Model model, Account account, StoredValue stored, Predicate<BalanceChange> commit) {
        AccountId id = account.id();
        long amount = step.amount();
        // A day's first and last hours in Beijing are on different days in UTC.
        Instant now = model.today.atTime(amount % 20 == 0 ? 0 : 23, 30).toInstant(ZoneOffset.ofHours(8));
        switch (step.act()) {
            case CREDIT -> {
                model.payIn(amount);
                assertThat(commit.test(Moves.credit(id, amount, now))).isTrue();
            }
            case TAKE, HOLD -> {
                boolean allowed = model.draw(step.draw(), amount);
                BalanceChange movement = step.act() == Act.TAKE
                        ? Moves.take(id, step.draw(), amount, now)
                        : BalanceChange.hold(id, step.draw(), Money.fen(amount), "test/hold", "test", now);
                assertThat(account.declines(step.draw(), Money.fen(amount), now).isEmpty())
                        .isEqualTo(allowed);
                assertThat(commit.test(movement)).isEqualTo(allowed);
                if (allowed && step.act() == Act.TAKE) {
                    model.payOut(amount);
                } else if (allowed) {
                    model.holds.add(amount);
                }
            }
            case CAPTURE ->
                Optional.ofNullable(model.holds.poll()).ifPresent(held -> {
                    long part = Math.min(amount, held);
                    model.payOut(part);
                    assertThat(commit.test(BalanceChange.capture(
                                    id, Moves.entry(id, Entry.Kind.CAPTURE, part, now), held, "test")))
                            .isTrue();
                });
            case RELEASE ->
                Optional.ofNullable(model.holds.poll())
                        .ifPresent(held -> assertThat(commit.test(
                                        BalanceChange.release(id, Money.fen(held), "test/hold", "test", now)))
                                .isTrue());
            case FREEZE_OR_NOT -> {
                model.frozen = amount > 70;
                var _ = model.frozen ? stored.accounts.freeze(id) : stored.accounts.unfreeze(id);
            }
            case NEXT_DAY -> model.today = model.today.plusDays(1);
        }
    }
}
