package dev.payonce.gateway.storedvalue.transfer;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.change.ChangeLog;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.BankClient;
import dev.payonce.gateway.support.FaultyLine.Fate;
import dev.payonce.gateway.support.FaultyLine.Sent;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Audited
@Execution(ExecutionMode.CONCURRENT)
class PeerTransfersTest {
    @AutoClose
    private final TwoBanks banks = new TwoBanks();

    private final BankClient a = banks.a;
    private final BankClient b = banks.b;

    @Test
    void theMoneyIsHeldWhileThePeerIsAwayAndFollowsThePeersIdOnceItIsBack() {
        banks.lose("prepare");
        assertThat(a.send("gift", "alice", "bob", 700).expect(201).get("status"))
                .isEqualTo("accepted");
        a.awaitMessage("gift", "prepare unknown");
        assertThat(a.send("gift", "alice", "bob", 700).expect(200).get("stage")).isEqualTo("preparing");
        assertThat(a.funds("alice")).containsExactly(10_000L, 700L);

        banks.toB.follow(sent -> sent.is("commit") ? Fate.ANSWER_LOST : Fate.REPEATED);

        assertThat(a.ending("gift")).isEqualTo("succeeded");
        assertThat(a.messages("gift")).containsSubsequence("prepare prepared", "commit unknown", "query succeeded");
        Answer incoming = b.api()
                .get("/v1/incoming-transfers/" + a.get("gift").get("peer_id"))
                .expect(200);
        assertThat(incoming.get("number")).isEqualTo(a.get("gift").get("number"));
        assertThat(a.funds("alice")).containsExactly(9300L, 0L);
        assertThat(b.funds("bob")).containsExactly(700L, 0L);
        assertThat(a.position()).containsExactly(-700L, 0L, 0L);
        assertThat(b.position()).containsExactly(700L, 0L, 0L);
        eventually(() -> assertThat(banks.shopB.receiver.all())
                .anyMatch(event -> event.type().equals("transfer.received")));
    }

    @Test
    void thePeersRefusalReleasesTheHoldEvenAfterItHasPrepared() {
        a.send("nobody", "alice", "nobody", 1).expect(201);
        assertThat(a.ending("nobody")).isEqualTo("payee_unknown");

        banks.lose("commit");
        a.send("late", "alice", "bob", 1).expect(201);
        a.awaitMessage("late", "commit unknown");
        b.api().post("/v1/accounts/bob/close", "").expect(200);
        banks.toB.mend();

        assertThat(a.ending("late")).isEqualTo("payee_closed");
        assertThat(a.funds("alice")).containsExactly(10_000L, 0L);
        assertThat(b.position()).containsOnly(0L);
    }

    @Test
    void aCancelThatOvertakesItsPrepareWins() {
        banks.toB.follow(_ -> Fate.REQUEST_LOST);
        a.send("oops", "alice", "bob", 700).expect(201);
        a.awaitMessage("oops", "prepare unknown");
        assertThat(a.cancel("oops").expect(200).get("stage")).isEqualTo("cancelling");
        a.awaitMessage("oops", "cancel unknown");
        assertThat(a.funds("alice")).containsExactly(10_000L, 700L);

        banks.lose("prepare");
        assertThat(a.ending("oops")).isEqualTo("cancelled");

        assertThat(banks.toB.deliver(banks.toB.sent().getFirst()).body()).contains("\"state\":\"cancelled\"");
        assertThat(a.cancel("oops").expect(200).get("status")).isEqualTo("failed");
        assertThat(a.funds("alice")).containsExactly(10_000L, 0L);
        assertThat(b.position()).containsOnly(0L);
    }

    @Test
    void aCancelThatComesAfterTheMoneyLoses() {
        banks.toB.follow(sent -> sent.is("prepare") || sent.is("cancel") ? Fate.DELIVERED : Fate.ANSWER_LOST);
        a.send("gone", "alice", "bob", 700).expect(201);
        eventually(() -> assertThat(b.funds("bob")).containsExactly(700L, 0L));

        a.cancel("gone").expect(200);

        assertThat(a.ending("gone")).isEqualTo("succeeded");
        assertThat(a.funds("alice")).containsExactly(9300L, 0L);
    }

    @Test
    void oneAccountsTransfersRunInOrderAndHoldUpNoOtherAccount() {
        a.open("carol", 100);
        banks.toB.follow(sent -> sent.get("remark").equals("t0") ? Fate.REQUEST_LOST : Fate.DELIVERED);
        IntStream.range(0, 5).forEach(i -> a.send("t" + i, "alice", "bob", 10).expect(201));
        assertThat(a.transfer("local", "alice", "carol", 10).expect(201).get("stage"))
                .isEqualTo("queued");
        a.transfer("unwanted", "alice", "carol", 10).expect(201);
        assertThat(a.cancel("unwanted").get("failure_code")).isEqualTo("cancelled");
        a.cancel("t2").expect(200);
        a.send("carols", "carol", "bob", 100).expect(201);

        assertThat(a.ending("carols")).isEqualTo("succeeded");
        assertThat(a.ending("t2")).isEqualTo("cancelled");
        assertThat(a.api().all("/v1/transfers?status=accepted&to_peer=other")).hasSize(4);
        assertThat(a.funds("alice")).containsExactly(10_000L, 50L);
        banks.toB.mend();

        assertThat(a.ending("local")).isEqualTo("succeeded");
        assertThat(a.api().all("/v1/accounts/alice/statement?limit=50").reversed())
                .filteredOn(line -> line.get("kind").asString().equals("transfer_out"))
                .map(line -> line.get("reference").asString())
                .containsExactly("t0", "t1", "t3", "t4", "local");
    }

    @Test
    void aFreezeStopsEveryTransferWhoseMoneyHasNotLeft() {
        a.open("carol", 0);
        banks.lose("commit");
        a.send("prepared", "alice", "bob", 700).expect(201);
        a.awaitMessage("prepared", "commit unknown");
        a.send("queued", "alice", "bob", 10).expect(201);
        a.transfer("local", "alice", "carol", 10).expect(201);

        a.api().post("/v1/accounts/alice/freeze", "").expect(200);

        assertThat(List.of("prepared", "queued", "local"))
                .map(a::ending)
                .containsExactly("cancelled", "cancelled", "account_frozen");
        assertThat(a.api().get("/v1/transfers/queued/log").text())
                .contains("account_frozen")
                .doesNotContain("prepare");
        assertThat(a.funds("alice")).containsExactly(10_000L, 0L);
        assertThat(b.position()).containsOnly(0L);
    }

    @Test
    void noRaceTakesEitherBankPastItsLimitAndSettlingUpMakesRoom() {
        a.link("exposure_limit", 800).expect(200);
        b.link("exposure_limit", 500).expect(200);
        IntStream.range(0, 12).forEach(i -> a.open("payer" + i, 100));
        banks.toB.follow(_ -> Fate.REQUEST_LOST);
        List<BankClient> nodes = List.of(a, a.at(Stage.SECOND));

        assertThat(atOnce(
                        12,
                        i -> nodes.get(i % 2)
                                .send("t" + i, "payer" + i, "bob", 100)
                                .expect(201)
                                .get("status")))
                .filteredOn("accepted"::equals)
                .hasSize(8);
        eventually(() -> assertThat(banks.toB.sent().stream()
                        .map(sent -> sent.get("number"))
                        .distinct())
                .hasSize(8));
        List<Sent> prepares = banks.toB.sent();
        atOnce(prepares.size(), i -> banks.toB.deliver(prepares.get(i)));
        assertThat(b.position()).containsExactly(0L, 500L, 0L);
        b.link("exposure_limit", 100).expect(200);
        banks.toB.mend();

        assertThat(IntStream.range(0, 12).mapToObj(i -> a.ending("t" + i))).containsOnly("succeeded", "exposure_limit");
        assertThat(b.funds("bob")).containsExactly(500L, 0L);

        Map<String, Object> settleUp =
                fields("settle_up_no", "s", "peer_no", BankClient.PEER, "direction", "received", "amount", 500);
        assertThat(atOnce(4, _ -> b.api().post("/v1/settle-ups", settleUp).status()))
                .containsExactlyInAnyOrder(201, 200, 200, 200);
        settleUp.put("direction", "paid");
        b.api().post("/v1/settle-ups", settleUp).expect(422);
        a.api().post("/v1/settle-ups", settleUp).expect(201);
        assertThat(a.position()).isEqualTo(b.position()).containsOnly(0L);
        assertThat(a.api().all("/v1/settle-ups?limit=1"))
                .containsExactly(a.api().get("/v1/settle-ups/s").json());
        a.send("again", "alice", "bob", 100).expect(201);
        assertThat(a.ending("again")).isEqualTo("succeeded");
    }

    @Test
    void anAnswerToAnotherRequestEndsNothing() {
        a.send("first", "alice", "nobody", 700).expect(201);
        assertThat(a.ending("first")).isEqualTo("payee_unknown");

        banks.toB.follow(_ -> Fate.CROSSED);
        a.send("second", "alice", "bob", 700).expect(201);

        eventually(
                () -> assertThat(a.api().get("/v1/transfers/second/log").text()).contains("not signed"));
        assertThat(a.funds("alice")).containsExactly(10_000L, 700L);
        banks.toB.mend();
        assertThat(a.ending("second")).isEqualTo("succeeded");
    }

    @Test
    void aRotatedKeyWorksThroughItsOverlapAndNoLonger() {
        String rotate = "/v1/peers/other/rotate-key";
        String next =
                a.api().post(rotate, fields("reason", "yearly")).expect(200).get("our_public_key");
        assertThat(a.api().post(rotate, "").expect(409).get("code")).isEqualTo("rotation_under_way");
        a.send("old", "alice", "bob", 1).expect(201);
        assertThat(a.ending("old")).isEqualTo("succeeded");
        b.link("public_key", next).expect(200);
        a.send("new", "alice", "bob", 1).expect(201);
        assertThat(a.ending("new")).isEqualTo("succeeded");

        String last =
                a.api().post(rotate, fields("overlap_seconds", 0)).expect(200).get("our_public_key");
        // The other node hears of the change a moment later.
        var peer = new PeerId(banks.shopA.id, BankClient.PEER);
        eventually(() -> assertThat(Stage.SECOND
                        .areas()
                        .storedValue
                        .bank
                        .peers
                        .get(peer)
                        .key()
                        .publicKey())
                .isEqualTo(last));
        a.send("stale", "alice", "bob", 1).expect(201);
        eventually(
                () -> assertThat(a.api().get("/v1/transfers/stale/log").text()).contains("HTTP 401"));
        b.link("public_key", last).expect(200);
        assertThat(a.ending("stale")).isEqualTo("succeeded");

        var filter = new ChangeLog.Filter(banks.shopA.id, "peer_key/other", null, null, 0, Long.MAX_VALUE);
        assertThat(Json.write(banks.shopA.areas.core.changes.list(filter, 10))).contains("yearly", next, last);
    }

    @Test
    void aPrepareThatNoMoneyFollowsExpiresAndADisabledPeerTakesNoNewOne() {
        try (var stage = new MovableStage();
                var slow = new TwoBanks(stage.first, stage.first)) {
            slow.lose("commit");
            slow.a.send("slow", "alice", "bob", 700).expect(201);
            slow.a.awaitMessage("slow", "commit unknown");
            slow.b.link("enabled", false).expect(200);

            stage.jump(Duration.ofDays(1));
            stage.advance(Duration.ofHours(1));

            assertThat(slow.a.ending("slow")).isEqualTo("expired");
            assertThat(slow.b.position()).containsOnly(0L);
            slow.a.send("next", "alice", "bob", 700).expect(201);
            assertThat(slow.a.ending("next")).isEqualTo("peer_disabled");
        }
    }
}
