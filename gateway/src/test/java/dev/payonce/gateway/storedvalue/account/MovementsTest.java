package dev.payonce.gateway.storedvalue.account;

import static dev.payonce.gateway.support.Shop.atOnce;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.DatabaseFailure;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Movements are committed here without asking the account first, so only the database stands in their way. */
@Audited
class MovementsTest {
    private static final Instant NOON = Instant.parse("2024-03-05T04:00:00Z");

    private final Shop shop = new Shop();
    private final Cards cards = new Cards(shop);
    private final List<Commits> nodes =
            List.of(new Commits(Stage.FIRST.areas().infra.database), new Commits(Stage.SECOND.areas().infra.database));

    @AfterEach
    void closeShop() {
        nodes.forEach(Commits::close);
        shop.close();
    }

    @Test
    void theDailyLimitHoldsAcrossNodes() {
        cards.funded("A", 10_000, "daily_limit", 250);
        assertThat(atOnce(80, i -> commit(i, take("A", DebitKind.PAYMENT, 10))))
                .filteredOn(won -> won)
                .hasSize(25);
    }

    @Test
    void aRefusedMovementTakesItsWholeChangeWithItAndNoOther() {
        cards.funded("frozen", 1000);
        cards.funded("active", 1000);
        cards.open("payee").expect(201);
        cards.act("frozen", "freeze").expect(200);

        List<Boolean> won = atOnce(
                40,
                i -> commit(
                        i / 2, credit("payee", 10), take(i % 2 == 0 ? "active" : "frozen", DebitKind.WITHDRAWAL, 10)));

        assertThat(won)
                .isEqualTo(IntStream.range(0, 40).mapToObj(i -> i % 2 == 0).toList());
        assertThat(cards.standing("payee")).isEqualTo("active 200 0 0");
        assertThat(cards.standing("frozen")).isEqualTo("frozen 1000 0 0");
    }

    @Test
    void moneyThatGoesRoundInEveryDirectionIsNeitherMadeNorLostNorOverdrawn() {
        List<String> accounts = List.of("a", "B", "c", "D", "_");
        accounts.forEach(no -> cards.funded(no, 300, "credit_limit", 1000));

        List<Long> won = atOnce(40, caller -> {
            var random = new Random(caller);
            return IntStream.range(0, 15)
                    .filter(_ -> {
                        long amount = random.nextInt(1, 40);
                        return commit(
                                caller,
                                credit(accounts.get(random.nextInt(5)), amount),
                                take(accounts.get(random.nextInt(5)), DebitKind.WITHDRAWAL, amount));
                    })
                    .count();
        });

        List<JsonNode> lines = accounts.stream()
                .flatMap(no -> shop.api.all("/v1/accounts/" + no + "/statement?limit=200").stream())
                .toList();
        assertThat(lines)
                .hasSize(5 + 2 * won.stream().mapToInt(Long::intValue).sum())
                .hasSizeGreaterThan(100)
                .allMatch(line -> line.required("credit_used").asLong() == 0);
        assertThat(accounts.stream()
                        .mapToLong(no -> Long.parseLong(cards.get(no).get("balance")))
                        .sum())
                .isEqualTo(1500);
    }

    @Test
    void moneyForNoAccountOrInAnotherCurrencyIsAnErrorAndNotALostRace() {
        cards.open("yen", "currency", "JPY").expect(201);
        for (String accountNo : List.of("yen", "nobody")) {
            assertThatThrownBy(() -> commit(0, credit(accountNo, 1))).isInstanceOf(DatabaseFailure.class);
        }
        assertThat(cards.statement("yen")).isEmpty();
    }

    private boolean commit(int caller, BalanceChange... movements) {
        var change = new Change();
        Stream.of(movements).forEach(movement -> movement.addTo(change));
        return nodes.get(caller % 2).commit(change);
    }

    private BalanceChange take(String accountNo, DebitKind draw, long amount) {
        return Moves.take(cards.id(accountNo), draw, amount, NOON);
    }

    private BalanceChange credit(String accountNo, long amount) {
        return Moves.credit(cards.id(accountNo), amount, NOON);
    }
}
