package dev.payonce.gateway.acquiring.voucher;

import static dev.payonce.gateway.acquiring.voucher.VoucherClient.tally;
import static dev.payonce.gateway.support.Shop.atOnce;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Receiver;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@Audited
class RedemptionsTest {
    @AutoClose
    private final Shop shop = new Shop();

    private final VoucherClient vouchers = new VoucherClient(shop.api);
    private final List<VoucherClient> nodes = List.of(vouchers, new VoucherClient(shop.at(Stage.SECOND)));

    @Test
    void twoHundredRedemptionsOfOneVoucherOverTwoNodesGiveOneSuccess() {
        vouchers.issue("ONCE").expect(201);

        assertThat(tally(atOnce(200, i -> nodes.get(i % 2).redeem("r" + i, "ONCE"))))
                .isEqualTo(Map.of("201", 1L, "409 voucher_used_up", 199L));
        assertThat(vouchers.redemptions("ONCE")).containsExactly("- redeemed");
        Shop.eventually(() ->
                assertThat(shop.receiver.all()).map(Receiver.Received::type).containsExactly("redemption.redeemed"));
    }

    @Test
    void twinsAreReplaysAndOtherTermsAreRefused() {
        vouchers.issue("Spring-2027").expect(201);
        vouchers.issue("SPRING-2027").expect(200);
        assertThat(vouchers.issue("spring-2027", "max_uses", 2).expect(422).get("field"))
                .isEqualTo("max_uses");

        assertThat(tally(atOnce(30, i -> nodes.get(i % 2).redeem("r", "ｓｐｒｉｎｇ - 2027"))))
                .isEqualTo(Map.of("201", 1L, "200", 29L));
        Answer other = vouchers.redeem("r", "AUTUMN").expect(422);
        assertThat(other.get("field")).isEqualTo("code");
        assertThat(other.text()).doesNotContainIgnoringCase("spring");
        assertThat(vouchers.redeem("r", "spring-2027", "spend", 900).expect(422).get("field"))
                .isEqualTo("spend");
        assertThat(shop.api.get("/v1/redemptions/r").get("amount")).isEqualTo("500");
    }

    @Test
    void concurrencyPassesNeitherTheTotalNorAPayersLimit() {
        vouchers.issue("FEW", "max_uses", 7).expect(201);
        vouchers.issue("EACH", "max_uses", 1000, "max_uses_per_payer", 2).expect(201);

        assertThat(tally(atOnce(30, i -> nodes.get(i % 2).redeem("f" + i, "FEW"))))
                .isEqualTo(Map.of("201", 7L, "409 voucher_used_up", 23L));
        assertThat(tally(atOnce(30, i -> nodes.get(i % 2).redeem("e" + i, "EACH", "payer_ref", "p" + i % 3))))
                .isEqualTo(Map.of("201", 6L, "409 voucher_payer_limit", 24L));
        assertThat(vouchers.redeem("anonymous", "EACH").expect(422).get("field"))
                .isEqualTo("payer_ref");
        assertThat(vouchers.redemptions("FEW")).hasSize(7);
    }

    @Test
    void everyTermIsKept() {
        vouchers.issue("OLD", "expires_at", "2001-01-01T00:00:00Z");
        vouchers.issue("NEW", "valid_from", "2999-01-01T00:00:00Z");
        vouchers.issue("BIG", "min_spend", 300, "max_uses", 2);
        vouchers.issue("BAD", "valid_from", "2002-01-01T00:00:00Z", "expires_at", "2001-01-01T00:00:00Z")
                .expect(400);

        assertThat(List.of(
                        vouchers.redeem("r", "OLD"),
                        vouchers.redeem("r", "NEW"),
                        vouchers.redeem("r", "BIG"),
                        vouchers.redeem("r", "BIG", "spend", 299),
                        vouchers.redeem("r", "BIG", "spend", 300, "currency", "USD")))
                .map(answer -> answer.get("code"))
                .containsExactly(
                        "voucher_expired",
                        "voucher_not_started",
                        "voucher_min_spend",
                        "voucher_min_spend",
                        "voucher_currency");
        assertThat(vouchers.redeem("r", "BIG", "spend", 300).expect(201).get("amount"))
                .isEqualTo("300");

        vouchers.disable("/v1/vouchers/" + vouchers.get("BIG").get("id"), true);
        assertThat(nodes.getLast().redeem("r2", "BIG", "spend", 900).get("code"))
                .isEqualTo("voucher_disabled");
        vouchers.redeem("r", "BIG", "spend", 300).expect(200);
        vouchers.disable("/v1/vouchers/BIG", false);
        assertThat(vouchers.redeem("r2", "BIG", "spend", 900).expect(201).get("amount"))
                .isEqualTo("500");
        assertThat(Office.lines(shop.api.all("/v1/vouchers?limit=2"), "code", "hint", "status"))
                .containsExactly("- …G used_up", "- …W not_started", "- …D expired");
    }

    @Test
    void aGuessingPayerIsStoppedOnEveryNodeAndLearnsNothing() {
        vouchers.issue("REAL", "max_uses", 9);
        vouchers.redeem("before", "REAL", "payer_ref", "guesser").expect(201);
        for (int i = 0; i < 10; i++) {
            nodes.get(i % 2).redeem("g", "WRONG" + i, "payer_ref", "guesser").expect(404);
        }

        for (VoucherClient node : nodes) {
            Answer stopped = node.redeem("g", "REAL", "payer_ref", "guesser").expect(429);
            assertThat(stopped.headers().firstValueAsLong("Retry-After").orElseThrow())
                    .isBetween(1L, 60L);
        }
        shop.pay("tea", "voucher_code", "REAL", "payer_ref", "guesser").expect(429);
        vouchers.redeem("before", "REAL", "payer_ref", "guesser").expect(200);
        vouchers.redeem("honest", "REAL", "payer_ref", "regular").expect(201);

        shop.areas.infra.database.with(handle -> handle.execute(
                "UPDATE voucher_guess SET restored_at = (restored_at AT TIME ZONE 'UTC' - interval '1 minute') AT TIME ZONE 'UTC' WHERE merchant_id = ?",
                shop.id.value()));
        vouchers.redeem("g", "REAL", "payer_ref", "guesser").expect(201);
    }

    @Test
    void guessesSentAtOnceUnderManyNamesAreHeldToTheKeysAllowance() {
        long start = System.nanoTime();
        Map<String, Long> answers =
                tally(atOnce(200, i -> nodes.get(i % 2).redeem("g", "WRONG" + i, "payer_ref", "p" + i)));
        long regained = Duration.ofNanos(System.nanoTime() - start).toSeconds() + 1;

        assertThat(answers.get("404 voucher_unknown")).isBetween(100L, 100 + 2 * 16 + regained);
        assertThat(answers.keySet()).isSubsetOf("404 voucher_unknown", "429 too_many_guesses");
    }

    @Test
    void aGuesserStopsNeitherNamedPayersNorOtherTillsNorAnotherKey() {
        vouchers.issue("REAL", "max_uses", 9);
        var otherKey = new VoucherClient(new Http(
                shop.api.base(),
                shop.areas
                        .core
                        .keys
                        .create(Shop.AUTHOR, shop.id, "web", Set.of(Scope.PAY), false)
                        .key()));

        while (vouchers.redeem("g", "WRONG").status() == 404) {
            // A guesser who gives no name.
        }
        while (shop.pay("g", "voucher_code", "WRONG", "terminal", "kiosk").status() == 404) {
            // And one at a terminal.
        }

        vouchers.redeem("named", "REAL", "payer_ref", "regular").expect(201);
        shop.pay("tea", "voucher_code", "REAL", "terminal", "till").expect(201);
        otherKey.redeem("web", "REAL").expect(201);
    }

    @Test
    void aGuesserCannotKeepTheHolderOfAGeneratedCodeWaiting() {
        vouchers.issue("CHOSEN");
        vouchers.generate("cards", 1).expect(201);
        String generated = vouchers.download("cards").lines().toList().getLast().split(",", -1)[0];
        vouchers.redeem("guess", "WRONG").expect(404);
        shop.areas.infra.database.with(handle -> handle.execute(
                "UPDATE voucher_guess SET restored_at = now() + interval '1 day' WHERE merchant_id = ?",
                shop.id.value()));

        vouchers.redeem("guess", "WRONG").expect(429);
        vouchers.redeem("chosen", "CHOSEN").expect(429);
        vouchers.redeem("generated", generated).expect(201);
    }

    @Test
    void anotherMerchantsCodeIsUnknown() {
        vouchers.issue("OURS");
        try (var other = new Shop()) {
            new VoucherClient(other.api).redeem("r", "OURS").expect(404);
            other.api.get("/v1/vouchers/" + vouchers.get("OURS").get("id")).expect(404);
            new VoucherClient(other.api).issue("OURS", "amount", 1).expect(201);
        }
    }
}
