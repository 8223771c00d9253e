package dev.payonce.gateway.storedvalue.account;

import static dev.payonce.gateway.storedvalue.account.Cards.refused;
import static dev.payonce.gateway.support.Shop.atOnce;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.Shop;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@Audited
class HoldsTest {
    private final Shop shop = new Shop();
    private final Cards cards = new Cards(shop);

    @AfterEach
    void closeShop() {
        shop.close();
    }

    @Test
    void aPartCaptureReleasesTheRestEvenFromAFrozenAccount() {
        cards.funded("A", 1000);
        cards.hold("H", "A", 600, "note", "押金").expect(201);
        refused(cards.hold("I", "A", 401), 409, "insufficient_funds");
        refused(cards.withdraw("W", "A", 401), 409, "insufficient_funds");
        refused(cards.end("H", "capture", "amount", 601), 409, "exceeds_hold");
        cards.act("A", "freeze").expect(200);

        assertThat(cards.end("H", "capture", "amount", 250).expect(200).get("amount_captured"))
                .isEqualTo("250");

        cards.end("H", "capture", "amount", 250).expect(200);
        refused(cards.end("H", "capture"), 422, "terms_differ");
        refused(cards.end("H", "release"), 409, "hold_ended");
        assertThat(cards.statement("A"))
                .containsExactly("top_up first-A 1000 1000 0 0", "hold H 0 1000 600 0", "capture H -250 750 0 0");
        assertThat(shop.api.get("/v1/accounts/A/statement").get("data/0/note")).isEqualTo("押金");
    }

    @Test
    void copiesOfAHoldForTheWholeBalanceAreAllAnswered() {
        cards.funded("A", 100);
        assertThat(atOnce(20, i -> cards.node(i).hold("H", "A", 100).status()))
                .containsOnly(200, 201)
                .containsOnlyOnce(201);
        assertThat(cards.hold("H", "A", 99).expect(422).get("field")).isEqualTo("amount");
        assertThat(cards.standing("A")).isEqualTo("active 100 100 0");
    }

    @Test
    void twoNodesTogetherNeverPassBalanceAndCredit() {
        cards.funded("A", 300, "credit_limit", 400);

        List<Answer> answers = atOnce(100, i -> cards.node(i).hold("H" + i, "A", 100));

        assertThat(answers).filteredOn(answer -> answer.status() == 201).hasSize(7);
        assertThat(answers)
                .filteredOn(answer -> "insufficient_funds".equals(answer.get("code")))
                .hasSize(93);
        assertThat(shop.api.all("/v1/holds?limit=3&account_no=A")).hasSize(7);
        assertThat(shop.api.all("/v1/holds?account_no=B")).isEmpty();
    }

    @Test
    void ofCapturesAndReleasesAtOnceExactlyOneTakesEffect() {
        cards.funded("A", 100);
        cards.hold("H", "A", 100).expect(201);

        List<Answer> answers = atOnce(24, i -> cards.node(i).end("H", i % 4 < 2 ? "capture" : "release"));

        String status = shop.api.get("/v1/holds/H").expect(200).get("status");
        assertThat(answers)
                .filteredOn(answer -> answer.status() == 200)
                .hasSize(12)
                .allMatch(answer -> answer.get("status").equals(status));
        assertThat(cards.standing("A")).isEqualTo(status.equals("captured") ? "active 0 0 0" : "active 100 0 0");
        cards.awaitEvents("A", "top_up.succeeded", "hold." + status);
    }

    @Test
    void aHoldExpiresByItself() {
        try (var stage = new MovableStage();
                var hotel = new Shop(stage.first)) {
            var guests = new Cards(hotel);
            guests.funded("A", 100);
            guests.hold("left", "A", 60, "expires_at", stage.in(Duration.ofHours(2)))
                    .expect(201);
            stage.advance(Duration.ofHours(1));
            assertThat(guests.standing("A")).isEqualTo("active 100 60 0");

            stage.advance(Duration.ofHours(1));

            assertThat(guests.standing("A")).isEqualTo("active 100 0 0");
            guests.awaitEvents("A", "top_up.succeeded", "hold.expired");
            assertThat(guests.end("left", "release").expect(200).get("status")).isEqualTo("expired");
        }
    }

    @Test
    void aHoldWhoseTimeIsOverCannotBeCapturedEvenBeforeItsExpiryHasRun() {
        cards.funded("A", 100);
        cards.hold("late", "A", 40).expect(201);
        sql("UPDATE account_hold SET expires_at = created_at WHERE merchant_id = ?");

        refused(cards.end("late", "capture"), 409, "hold_ended");

        cards.awaitEvents("A", "top_up.succeeded", "hold.expired");
        assertThat(cards.standing("A")).isEqualTo("active 100 0 0");
    }

    @Test
    void anExpiryMustBeWithinNinetyDays() {
        cards.funded("A", 100);
        for (int days : new int[] {-1, 91}) {
            Instant expiresAt = Instant.now().plus(Duration.ofDays(days));
            assertThat(cards.hold("H", "A", 1, "expires_at", expiresAt)
                            .expect(400)
                            .get("field"))
                    .isEqualTo("expires_at");
        }
    }

    private void sql(String statement) {
        shop.areas.infra.database.with(handle -> handle.execute(statement, shop.id.value()));
    }
}
