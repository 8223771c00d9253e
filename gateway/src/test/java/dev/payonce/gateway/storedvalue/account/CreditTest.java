package dev.payonce.gateway.storedvalue.account;

import static dev.payonce.gateway.storedvalue.account.Cards.refused;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.storedvalue.wallet.Holder;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@Audited
class CreditTest {
    private final Office office = new Office(ALIPAY);
    private final Shop shop = office.shop;
    private final Cards cards = new Cards(shop);
    private final Commits commits = new Commits(shop.areas.infra.database);

    @AfterEach
    void closeShop() {
        commits.close();
        office.close();
    }

    @Test
    void aStatementCoversItsMonthInBeijingAndCarriesWhatWasLeft() {
        cards.open("A", "credit_limit", 1000).expect(201);
        cards.open("repaid", "credit_limit", 1000).expect(201);
        move("A", 100, "2023-12-31T23:59:59");
        move("A", -400, "2024-01-01T00:00:00");
        move("A", 50, "2024-01-31T23:59:59");
        move("A", -70, "2024-02-01T00:00:00");
        move("repaid", -10, "2024-01-05T12:00:00");
        move("repaid", 10, "2024-01-06T12:00:00");

        assertThat(atOnce(4, i -> run(i, "2024-02-01").issued())).containsExactlyInAnyOrder(1L, 0L, 0L, 0L);
        move("A", 200, "2024-02-03T12:00:00");
        run(0, "2024-03-04");

        assertThat(statements("A"))
                .containsExactly(
                        "2024-02 open 250 70 200 120 120 2024-03-13", "2024-01 overdue -100 400 50 250 50 2024-02-10");
        assertThat(shop.api
                        .get("/v1/accounts/A/credit-statements/2024-01")
                        .expect(200)
                        .get("last_line"))
                .isEqualTo("3");
        assertThat(statements("repaid")).isEmpty();
        shop.api.get("/v1/accounts/A/credit-statements/2023-12").expect(404);
    }

    @Test
    void anOverdueAccountIsFrozenUntilItsStatementIsRepaid() {
        owing("A", 300);
        move("A", -200, "2024-02-02T12:00:00");
        run(0, "2024-02-10");
        assertThat(cards.standing("A")).isEqualTo("active 0 0 500");

        assertThat(atOnce(4, i -> run(i, "2024-02-11").fellDue())).containsExactlyInAnyOrder(1L, 0L, 0L, 0L);

        assertThat(cards.act("A", "unfreeze").expect(200).get("status")).isEqualTo("overdue");
        assertThat(shop.api.all("/v1/accounts?status=overdue")).hasSize(1);
        cards.topUp("most", "A", 299).expect(201);
        assertThat(cards.get("A").get("credit_overdue")).isEqualTo("1");
        refused(cards.hold("H", "A", 1), 409, "account_overdue");
        assertThat(commits.commit(Moves.take(cards.id("A"), DebitKind.PAYMENT, 1, Instant.now())
                        .addTo(new Change())))
                .isFalse();

        cards.topUp("rest", "A", 1).expect(201);
        assertThat(cards.standing("A")).isEqualTo("active 0 0 200");
        cards.hold("H", "A", 800).expect(201);
        cards.awaitEvents(
                "A", "credit_statement.issued", "credit_statement.overdue", "top_up.succeeded", "top_up.succeeded");
    }

    @Test
    void repayingInTimeFreezesNothingAndRepayingLateLeavesTheMerchantsOwnFreeze() {
        owing("prompt", 300);
        owing("lost", 300);
        cards.topUp("P", "prompt", 300).expect(201);
        cards.spend("again", "prompt", 900);
        cards.act("lost", "freeze").expect(200);

        run(0, "2024-02-11");
        cards.topUp("L", "lost", 300).expect(201);

        assertThat(cards.standing("prompt")).isEqualTo("active 0 0 900");
        assertThat(cards.standing("lost")).isEqualTo("frozen 0 0 0");
        cards.awaitEvents("prompt", "credit_statement.issued", "top_up.succeeded", "hold.captured");
    }

    @Test
    void theDailyJobIssuesMoreStatementsThanOneBatch() {
        try (var stage = new MovableStage()) {
            var club = new Shop(stage.first);
            // Nobody listens for the 130 events.
            club.close();
            Instant lastMonth = stage.now().minus(Duration.ofDays(40));
            atOnce(130, i -> {
                AccountId id = new Cards(club).id("A" + i);
                club.areas.storedValue.accounts.open(id, Money.CNY, new Account.Limits(100, null, null));
                return club.areas.infra.commits.commit(
                        Moves.take(id, DebitKind.PAYMENT, 100, lastMonth).addTo(new Change()));
            });

            stage.jump(Duration.ofDays(1));

            assertThat(club.areas.infra.database.<Integer>with(
                            handle -> handle.select("SELECT count(DISTINCT account_no) FROM credit_statement")
                                    .mapTo(Integer.class)
                                    .one()))
                    .isEqualTo(130);
        }
    }

    @Test
    void aRepaymentThawsTheAccountAndIsTheOnlyMoneyThatIsPaidOut() {
        office.collect("d1");
        cards.funded("gift", 5000);
        cards.spend("gift", "gift", 5000);
        owing("A", 1000);
        run(0, "2024-02-11");

        shop.paid("repay", ALIPAY, "top_up", fields("account_no", "A"));

        assertThat(cards.standing("A")).isEqualTo("active 850 0 0");
        assertThat(statements("A")).containsExactly("2024-01 repaid 0 1000 0 1000 0 2024-02-10");
        cards.spend("tea", "A", 800);
        assertThat(office.items(office.endDay("settled"))).containsExactly("payment repay 1850 11 1839");
        assertThat(office.payouts()).singleElement().asString().endsWith(" 1839");
        assertThat(office.balance("merchant")).isZero();
        assertThat(office.balance("provider:wallet:" + shop.id + "-CNY")).isEqualTo(-50);
    }

    @Test
    void aRefundCountsAsRepaymentButAnotherAccountsCreditDoesNot() {
        Holder debtor = Holder.of(shop, "A", 850, "credit_limit", 5000);
        Holder friend = Holder.of(shop, "B", 0, "credit_limit", 5000);
        debtor.pay("tea").expect(201);
        run(0, "9000-01-01");
        run(0, "9000-01-11");
        assertThat(debtor.pay("more").expect(201).get("status")).isEqualTo("failed");

        refused(friend.pay("repay", "top_up", fields("account_no", "A")), 409, "top_up_from_account");
        assertThat(cards.statement("B")).isEmpty();

        office.refund("R1", "tea", 999);
        assertThat(cards.standing("A")).isEqualTo("overdue 0 0 1");
        office.refund("R2", "tea", 851);
        assertThat(cards.standing("A")).isEqualTo("active 850 0 0");
    }

    /** Spends on credit in January 2024, and issues the statement, which is due on 10 February. */
    private void owing(String accountNo, long amount) {
        cards.open(accountNo, "credit_limit", 1000).expect(201);
        move(accountNo, -amount, "2024-01-15T12:00:00");
        run(0, "2024-02-01");
    }

    private void move(String accountNo, long amount, String inBeijing) {
        Instant at = LocalDateTime.parse(inBeijing).toInstant(ZoneOffset.ofHours(8));
        AccountId id = cards.id(accountNo);
        BalanceChange movement =
                amount > 0 ? Moves.credit(id, amount, at) : Moves.take(id, DebitKind.PAYMENT, -amount, at);
        assertThat(commits.commit(movement.addTo(new Change()))).isTrue();
    }

    private DailyCreditJob.Done run(int caller, String date) {
        Stage.Node node = caller % 2 == 0 ? Stage.FIRST : Stage.SECOND;
        return node.areas().storedValue.dailyCreditJob.run(shop.id, LocalDate.parse(date));
    }

    private List<String> statements(String accountNo) {
        return Office.lines(
                shop.api.all("/v1/accounts/" + accountNo + "/credit-statements?limit=1"),
                "month",
                "status",
                "opening",
                "paid_out",
                "paid_in",
                "amount_due",
                "amount_left",
                "due_on");
    }
}
