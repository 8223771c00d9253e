package dev.payonce.gateway.storedvalue.account;

import static dev.payonce.gateway.storedvalue.account.Cards.refused;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.storedvalue.wallet.Holder;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Audited
class BonusTest {
    private static final Map<String, Object> WITH_100 = fields("account_no", "A", "bonus", 10_000);

    @AutoClose
    private final Shop shop = new Shop(WECHAT);

    private final Cards cards = new Cards(shop);
    private final Holder holder = Holder.of(shop, "A", 0);

    @Test
    void aMealIsPaidInProportionSoRefundingTheTopUpDoesNotMakeItFree() {
        topUp500With100();
        assertThat(pots()).isEqualTo("50000 10000");
        Answer meal = holder.pay("meal", "amount", 10_000).expect(201);
        assertThat(meal.list("funding"))
                .map(fund -> fund.get("source").asString() + " " + fund.get("amount"))
                .containsExactly("balance 8334", "bonus 1666");

        refused(shop.refund("all", "P", 50_000), 409, "insufficient_funds");
        refused(shop.refund("most", "P", 41_667), 409, "insufficient_funds");
        shop.refund("rest", "P", 41_666).expect(201);
        shop.awaitRefund("rest", "succeeded");

        assertThat(pots()).isEqualTo("0 0");
        assertThat(shop.kept()).isEqualTo(8334);
        damage("took its bonus back", "DELETE FROM account_line WHERE kind = 'bonus_taken_back'");
        damage("Each bonus was given once", "UPDATE account_line SET bonus_change = -1 WHERE kind = 'top_up_refunded'");
        damage("sum of its lines", "UPDATE account SET bonus = 1 WHERE account_no = 'A'");
    }

    @Test
    void aGiftByItselfIsSpentInProportionToo() {
        shop.paid("P", WECHAT, "amount", 50_000, "top_up", fields("account_no", "A"));
        cards.topUp("gift", "A", 0, "bonus", 10_000).expect(201);
        holder.pay("meal", "amount", 10_000).expect(201);

        refused(shop.refund("all", "P", 50_000), 409, "insufficient_funds");
        cards.topUp("gift", "A", 0, "bonus", 10_000).expect(200);
        assertThat(cards.topUp("gift", "A", 0, "bonus", 9).expect(422).get("field"))
                .isEqualTo("bonus");
        assertThat(cards.topUp("nothing", "A", 0).expect(400).get("field")).isEqualTo("amount");
    }

    @Test
    void refundingATopUpThatHadNoBonusStillTakesTheShareThatGoesWithItsMoney() {
        shop.paid("plain", WECHAT, "amount", 50_000, "top_up", fields("account_no", "A"));
        cards.withdraw("out", "A", 50_000).expect(201);
        topUp500With100();

        shop.refund("R", "plain", 50_000).expect(201);

        assertThat(pots()).isEqualTo("0 0");
    }

    @Test
    void moneyThatRepaysCreditEarnsNone() {
        cards.limit("A", "credit_limit", 50_000).expect(200);
        holder.pay("sofa", "amount", 50_000).expect(201);

        refused(cards.topUp("in", "A", 50_000, "bonus", 10_000), 409, "credit_in_use");
        refused(shop.pay("P", "top_up", WITH_100), 409, "credit_in_use");
    }

    @Test
    void itNeverLeavesAsMoneyAndIsTakenBackWithTheMoneyThatDoes() {
        cards.open("B").expect(201);
        cards.topUp("in", "A", 50_000, "bonus", 10_000).expect(201);

        refused(cards.withdraw("too-much", "A", 50_001), 409, "insufficient_funds");
        refused(cards.hold("too-much", "A", 50_001), 409, "insufficient_funds");
        assertThat(transfer("too-much", 50_001).get("status")).isEqualTo("failed");
        cards.withdraw("out", "A", 10_000).expect(201);
        assertThat(pots()).isEqualTo("40000 8000");
        transfer("away", 20_000);
        assertThat(pots()).isEqualTo("20000 4000");
        assertThat(cards.get("B").get("bonus")).isEqualTo("0");

        cards.hold("deposit", "A", 15_000).expect(201);
        assertThat(cards.get("A").get("available")).isEqualTo("6000");
        assertThat(holder.pay("past-it", "amount", 6001).get("status")).isEqualTo("failed");
        cards.end("deposit", "release").expect(200);
        cards.act("A", "close", "hand_back", 20_000).expect(200);
        assertThat(pots()).isEqualTo("0 0");
    }

    @Test
    void whatWasPaidWithBonusIsRefundedAsBonusAndCreditComesLast() {
        cards.limit("A", "credit_limit", 100).expect(200);
        cards.topUp("in", "A", 500, "bonus", 100).expect(201);
        assertThat(holder.pay("meal", "amount", 700).get("status")).isEqualTo("paid");
        assertThat(holder.net()).isEqualTo(-100);

        atOnce(7, i -> shop.refund("part-" + i, "meal", 100).expect(201));

        assertThat(pots()).isEqualTo("500 100");
        damage("gave back as bonus", "UPDATE account_line SET bonus_change = 0 WHERE kind = 'refund'");
    }

    @Test
    void bonusThatWasSpentIsMadeGoodFromTheBalanceAndAFailedRefundPutsBothBack() {
        holder.topUp(100_000);
        topUp500With100();
        holder.pay("feast", "amount", 80_000).expect(201);
        assertThat(pots()).isEqualTo("75000 5000");

        shop.fault(WECHAT, "refund", "fails_later", 1, "after_ms", 200);
        shop.refund("fails", "P", 50_000).expect(201);
        shop.awaitRefund("fails", "failed");
        assertThat(pots()).isEqualTo("75000 5000");

        shop.refund("works", "P", 50_000).expect(201);
        assertThat(pots()).isEqualTo("20000 0");
    }

    @Test
    void onlyWhoeverMayMakeStoredValueGivesOneAndItCountsForApproval() {
        var till = new Http(
                shop.api.base(),
                shop.areas
                        .core
                        .keys
                        .create(Shop.AUTHOR, shop.id, "till", Scope.MERCHANT, false)
                        .key());
        till.post("/v1/payments", Shop.sale("P", "top_up", WITH_100)).expect(403);
        till.post("/v1/payments", Shop.sale("P", "top_up", fields("account_no", "A")))
                .expect(201);
        assertThat(shop.pay("P", "top_up", WITH_100).expect(422).get("field")).isEqualTo("top_up");

        refused(
                Person.at(shop, Role.MERCHANT)
                        .post(
                                "/v1/top-ups",
                                fields("top_up_no", "t", "account_no", "A", "amount", 1, "bonus", 100_000)),
                403,
                "awaiting_approval");
    }

    /** Whatever the holder does, and however it races, the goods are worth no more than the offer gave for the money kept. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void noOrderOfStepsGetsMoreThanTheOffer(long seed) {
        topUp500With100();
        long[] amounts = new Random(seed).longs(24, 1, 7000).toArray();

        atOnce(amounts.length, i -> switch (i % 4) {
            case 0 -> shop.refund("r" + i, "P", amounts[i]);
            case 1 -> cards.node(i / 4).withdraw("w" + i, "A", amounts[i]);
            default -> holder.pay("meal" + i, "amount", amounts[i]);
        });

        long goods = 0;
        long kept = 0;
        for (var line : shop.api.all(holder.path("/statement?limit=200"))) {
            long amount = line.get("amount").asLong();
            switch (line.get("kind").asString()) {
                case "payment" -> goods -= amount;
                case "top_up", "top_up_refunded", "withdrawal" -> kept += amount;
                default -> {}
            }
        }
        long left = Long.parseLong(cards.get("A").get("available"));
        assertThat(goods).isPositive();
        assertThat(goods + left).isBetween(kept * 6 / 5 - amounts.length, kept * 6 / 5 + 1);
    }

    private void topUp500With100() {
        shop.paid("P", WECHAT, "amount", 50_000, "top_up", WITH_100);
    }

    private Answer transfer(String number, long amount) {
        return shop.api
                .post(
                        "/v1/transfers",
                        fields("transfer_no", number, "from_account", "A", "to_account", "B", "amount", amount))
                .expect(201);
    }

    /** The balance and the bonus. */
    private String pots() {
        Answer account = cards.get("A");
        return account.get("balance") + " " + account.get("bonus");
    }

    private void damage(String check, String sql) {
        Damage.isFound(Stage.jdbcUrl(), check, sql + " AND merchant_id = " + shop.id);
    }
}
