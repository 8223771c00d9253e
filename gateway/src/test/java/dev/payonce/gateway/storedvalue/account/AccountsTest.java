package dev.payonce.gateway.storedvalue.account;

import static dev.payonce.gateway.storedvalue.account.Cards.refused;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.atOnce;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@Audited
class AccountsTest {
    private final Shop shop = new Shop();
    private final Cards cards = new Cards(shop);

    @AfterEach
    void closeShop() {
        shop.close();
    }

    @Test
    void anAccountIsOpenedOnceAndARepeatIsComparedWithHowItWasOpened() {
        assertThat(atOnce(10, i -> cards.node(i).open("A", "credit_limit", 500).status()))
                .containsOnly(200, 201)
                .containsOnlyOnce(201);
        cards.limit("A", "credit_limit", 900).expect(200);

        assertThat(cards.open("A", "credit_limit", 500).expect(200).get("credit_limit"))
                .isEqualTo("900");
        assertThat(cards.open("A", "credit_limit", 900).expect(422).get("field"))
                .isEqualTo("credit_limit");
        assertThat(cards.open("A", "credit_limit", 500, "daily_limit", 1)
                        .expect(422)
                        .get("field"))
                .isEqualTo("daily_limit");
        assertThat(cards.open("A", "currency", "JPY").expect(422).get("field")).isEqualTo("currency");
    }

    @Test
    void aTopUpOrWithdrawalMovesMoneyOnceHoweverItIsRepeated() {
        cards.open("A").expect(201);
        cards.open("B").expect(201);
        assertThat(atOnce(20, i -> cards.node(i).topUp("T", "A", 700).status()))
                .containsOnly(200, 201)
                .containsOnlyOnce(201);
        assertThat(atOnce(20, i -> cards.node(i).withdraw("T", "A", 700).status()))
                .containsOnly(200, 201)
                .containsOnlyOnce(201);

        assertThat(cards.topUp("T", "A", 701).expect(422).get("field")).isEqualTo("amount");
        assertThat(cards.topUp("T", "B", 700).expect(422).get("field")).isEqualTo("account_no");
        refused(cards.topUp("U", "nobody", 1), 404, "not_found");
        assertThat(cards.statement("A")).containsExactly("top_up T 700 700 0 0", "withdrawal T -700 0 0 0");
        assertThat(shop.api.get("/v1/top-ups/T").expect(200).get("amount")).isEqualTo("700");
        assertThat(shop.api.get("/v1/withdrawals/T").expect(200).get("withdrawal_no"))
                .isEqualTo("T");
        assertThat(shop.api.all("/v1/top-ups?limit=1")).hasSize(1);
        assertThat(shop.api.all("/v1/withdrawals?limit=1")).hasSize(1);
        cards.awaitEvents("A", "top_up.succeeded", "withdrawal.succeeded");
    }

    @Test
    void creditCannotBeWithdrawn() {
        cards.funded("A", 100, "credit_limit", 1000);
        refused(cards.withdraw("W", "A", 101), 409, "insufficient_funds");
    }

    @Test
    void aFrozenAccountTakesMoneyInAndSpendsNothing() {
        cards.funded("A", 100);
        assertThat(atOnce(6, i -> cards.node(i).act("A", "freeze").get("status")))
                .containsOnly("frozen");

        refused(cards.hold("H", "A", 1), 409, "account_frozen");
        cards.topUp("T", "A", 50).expect(201);
        assertThat(cards.get("A").get("available")).isEqualTo("0");

        assertThat(cards.act("A", "unfreeze").expect(200).get("available")).isEqualTo("150");
        cards.hold("H", "A", 150).expect(201);
        cards.awaitEvents("A", "top_up.succeeded", "top_up.succeeded", "account.frozen", "account.unfrozen");
    }

    @Test
    void closingHandsBackExactlyWhatIsLeftOnce() {
        cards.funded("A", 100, "credit_limit", 50);
        cards.hold("H", "A", 120).expect(201);
        refused(cards.act("A", "close", "hand_back", 100), 409, "money_held");
        cards.end("H", "capture").expect(200);
        refused(cards.act("A", "close"), 409, "credit_in_use");
        cards.topUp("T", "A", 60).expect(201);
        refused(cards.act("A", "close"), 409, "balance_differs");

        assertThat(atOnce(
                        10,
                        i -> cards.node(i).act("A", "close", "hand_back", 40).expect(200)))
                .filteredOn(answer ->
                        answer.headers().firstValue("Idempotent-Replayed").isEmpty())
                .hasSize(1);

        assertThat(cards.statement("A")).hasSize(5).endsWith("handed_back A -40 0 0 0");
        assertThat(cards.get("A").get("handed_back")).isEqualTo("40");
        refused(cards.act("A", "close", "hand_back", 0), 422, "terms_differ");
        for (Answer answer : List.of(
                cards.topUp("U", "A", 1), cards.hold("I", "A", 1), cards.act("A", "unfreeze"), cards.limit("A"))) {
            refused(answer, 409, "account_closed");
        }
        cards.topUp("T", "A", 60).expect(200);
        cards.awaitEvents("A", "top_up.succeeded", "top_up.succeeded", "hold.captured", "account.closed");
    }

    @Test
    void limitsBindAtOnceAndEveryChangeIsRecordedAndCanBeReverted() {
        cards.funded("A", 1000, "payment_limit", 100);
        refused(cards.hold("H", "A", 101), 409, "payment_limit_exceeded");
        cards.limit("A", "daily_limit", 200, "reason", "Parent asked").expect(200);
        refused(cards.hold("H", "A", 201), 409, "daily_limit_exceeded");

        String key = shop.areas
                .core
                .keys
                .create(Shop.AUTHOR, null, "operator", Set.of(Scope.ADMIN), false)
                .key();
        var admin = new Http(shop.api.base(), key);
        Answer changes = admin.get("/v1/admin/changes?merchant=" + shop.id).expect(200);
        assertThat(Stream.of("rule", "from/payment", "to/daily", "reason").map(field -> changes.get("data/0/" + field)))
                .containsExactly("account-limits/A", "100", "200", "Parent asked");

        admin.post("/v1/admin/changes/" + changes.get("data/0/id") + "/revert", fields("reason", "Mistake"))
                .expect(201);
        refused(cards.hold("H", "A", 101), 409, "payment_limit_exceeded");
    }

    @Test
    void aCreditLimitCannotGoBelowWhatIsUsedOrHeld() {
        cards.open("A", "credit_limit", 500).expect(201);
        cards.spend("S", "A", 200);
        cards.hold("H", "A", 100).expect(201);

        refused(cards.limit("A", "credit_limit", 299), 409, "credit_in_use");
        assertThat(cards.limit("A", "credit_limit", 300, "payment_limit", 1)
                        .expect(200)
                        .get("available"))
                .isEqualTo("0");
    }

    @Test
    void accountsAreListedNewestFirstAndByStatus() {
        Stream.of("C", "A", "D", "B").forEach(no -> cards.open(no).expect(201));
        cards.act("A", "freeze").expect(200);
        cards.act("D", "close").expect(200);

        Map.of(
                        "",
                        "B D A C",
                        "&status=active",
                        "B C",
                        "&status=frozen",
                        "A",
                        "&status=closed",
                        "D",
                        "&status=overdue",
                        "")
                .forEach((filter, expected) -> assertThat(String.join(
                                " ", Office.lines(shop.api.all("/v1/accounts?limit=1" + filter), "account_no")))
                        .isEqualTo(expected));
    }

    @Test
    void neitherATillNorAnotherMerchantReachesAnAccount() {
        cards.funded("A", 100);
        String key = shop.areas
                .core
                .keys
                .create(Shop.AUTHOR, shop.id, "till", Set.of(Scope.PAY), false)
                .key();
        var till = new Cards(shop, new Http(shop.api.base(), key));
        assertThat(List.of(
                        till.topUp("T", "A", 1),
                        till.hold("H", "A", 1),
                        till.withdraw("W", "A", 1),
                        till.limit("A"),
                        till.open("B")))
                .allMatch(answer -> answer.status() == 403);

        try (var other = new Shop()) {
            other.api.get("/v1/accounts/A/statement").expect(404);
            new Cards(other).hold("H", "A", 1).expect(404);
        }
    }

    @Test
    void badInputNamesItsField() {
        assertThat(List.of(
                        cards.open("a/b"),
                        cards.open("A", "credit_limit", -1),
                        cards.open("A", "daily_limit", 0),
                        cards.topUp("T", "A", 0),
                        cards.topUp("T", "A", 1, "note", "x".repeat(128)),
                        shop.api.get("/v1/accounts?status=lost"),
                        shop.api.get("/v1/accounts/A/credit-statements/2027-13")))
                .map(answer -> answer.expect(400).get("field"))
                .containsExactly("account_no", "credit_limit", "daily_limit", "amount", "note", "status", "month");
    }
}
