package dev.payonce.gateway.storedvalue.transfer;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.operations.audit.Audit;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.support.BankClient;
import dev.payonce.gateway.support.FaultyLine.Fate;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Statements and the audit, on a database of their own, in which a bank's bookings can be moved to a past day or lost. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StatementsTest {
    private static final LocalDate DAY = LocalDate.parse("2020-03-02");

    private final String url = Stage.newDatabase();

    @AutoClose
    private final Stage.Node node = Stage.Node.start(url, Stage.LOOPBACK, _ -> _ -> {});

    /** What the audit's checks are shown to fail on. */
    @BeforeAll
    void makeHistory() {
        try (var banks = new TwoBanks(node, node)) {
            banks.a.open("carol", 0);
            banks.a.transfer("local", "alice", "carol", 5).expect(201);
            sendAll(banks.a, "alice", "bob", "first", "second");
            banks.a.send("refused", "alice", "nobody", 1);
            banks.a.ending("refused");
            banks.lose("commit");
            banks.a.send("open", "alice", "bob", 1);
            banks.a.send("queued", "alice", "bob", 1);
            banks.a.awaitMessage("open", "commit unknown");
        }
    }

    @Test
    void eachBankConfirmsTheOthersDayAndARowEndsATransferWhoseConfirmationWasLost() {
        try (var banks = new TwoBanks(node, node)) {
            sendAll(banks.a, "alice", "bob", "one", "two");
            sendAll(banks.b, "bob", "alice", "back");
            banks.toB.follow(sent -> sent.is("commit") || sent.is("query") ? Fate.ANSWER_LOST : Fate.DELIVERED);
            banks.a.send("unconfirmed", "alice", "bob", 100).expect(201);
            banks.a.awaitMessage("unconfirmed", "query unknown");
            book(banks.shopB, DAY);

            Answer bill = reconcile(banks.a, DAY).expect(201);

            assertThat(Stream.of("payments_total", "refunds_total", "confirmed", "differing")
                            .map(bill::get))
                    .containsExactly("100", "300", "4", "0");
            assertThat(banks.a.messages("unconfirmed")).contains("statement succeeded");
            assertThat(banks.a.funds("alice")).containsExactly(9800L, 0L);
            assertThat(reconcile(banks.a, DAY).expect(200).json()).isEqualTo(bill.json());
            assertThat(banks.a
                            .api()
                            .get("/v1/bills/" + bill.get("id") + "/file")
                            .text())
                    .contains("signature", banks.a.get("one").get("number"));

            // A booked them a day later than B, which is no difference.
            book(banks.shopA, DAY.plusDays(1));
            assertThat(reconcile(banks.b, DAY).expect(201).get("rows")).isEqualTo("0");
            assertThat(reconcile(banks.b, DAY.plusDays(1)).expect(201).get("confirmed"))
                    .isEqualTo("4");
            assertThat(discrepancies(banks.a)).isEqualTo(discrepancies(banks.b)).isEmpty();
            assertThat(reconcile(banks.a, LocalDate.parse("9000-01-01"))
                            .expect(409)
                            .get("code"))
                    .isEqualTo("day_not_over");
            banks.lose("statement");
            assertThat(reconcile(banks.a, DAY.plusDays(1)).expect(409).get("code"))
                    .isEqualTo("no_statement");
        }
        assertThat(new Audit(node.areas().infra.database).run()).allMatch(Audit.Finding::holds);
    }

    @Test
    void differencesJoinTheQueueAndWritingOneOffCorrectsThePosition() {
        try (var banks = new TwoBanks(node, node)) {
            sendAll(banks.a, "alice", "bob", "altered", "missing");
            sendAll(banks.b, "bob", "alice", "late");
            book(banks.shopA, DAY);
            book(banks.shopB, DAY);
            execute("UPDATE incoming_transfer SET amount = 101 WHERE remark = 'altered'");
            execute("UPDATE incoming_transfer SET number = 'unheard' WHERE remark = 'missing'");
            execute(
                    "UPDATE transfer SET ended_at = (ended_at AT TIME ZONE 'UTC' + interval '2 days') AT TIME ZONE 'UTC' WHERE remark = 'late'");
            // The search for what no statement has shown goes by when it was booked here.
            execute("UPDATE instruction SET since = '2020-03-02 12:00+08' WHERE merchant_id = " + banks.shopA.id);

            reconcile(banks.a, DAY).expect(201);
            reconcile(banks.a, DAY.plusDays(1)).expect(201);
            assertThat(discrepancies(banks.a))
                    .containsExactlyInAnyOrder(
                            "amount -1 open", "theirs_only -100 open", "ours_only 100 open", "ours_only -100 open");
            eventually(() -> assertThat(banks.shopA.alerts()).contains(Alert.Kind.BILL_DIFFERS));

            reconcile(banks.a, DAY.plusDays(2)).expect(201);
            assertThat(discrepancies(banks.a)).contains("ours_only -100 healed");

            String resolution = "/v1/discrepancies/"
                    + banks.a.api().get("/v1/discrepancies?kind=amount").get("/data/0/id") + "/resolution";
            banks.a
                    .api()
                    .post(resolution, fields("outcome", "to_merchant", "resolved_by", "finance", "reason", "no"))
                    .expect(400);
            banks.a
                    .api()
                    .post(
                            resolution,
                            fields("outcome", "written_off", "resolved_by", "finance", "reason", "B is right"))
                    .expect(201);
            assertThat(banks.a.position()).containsExactly(-101L, 0L, 0L);
        } finally {
            execute("UPDATE incoming_transfer SET amount = 100 WHERE remark = 'altered'");
        }
        assertThat(new Audit(node.areas().infra.database).run()).allMatch(Audit.Finding::holds);
    }

    @Test
    void aStatementIsInThePeersOwnCurrency() {
        try (var shopA = new Shop(node);
                var shopB = new Shop(node)) {
            BankClient a = BankClient.of(shopA);
            BankClient b = BankClient.of(shopB);
            for (BankClient bank : List.of(a, b)) {
                bank.api()
                        .post("/v1/peers", fields("peer_no", BankClient.PEER, "currency", "USD"))
                        .expect(201);
                bank.api()
                        .post("/v1/accounts", fields("account_no", "dollars", "currency", "USD"))
                        .expect(201);
            }
            a.api()
                    .post("/v1/top-ups", fields("top_up_no", "t", "account_no", "dollars", "amount", 100))
                    .expect(201);
            try (var _ = a.lineTo(b, 100);
                    var _ = b.lineTo(a, 100)) {
                sendAll(a, "dollars", "dollars", "abroad");
                book(shopB, DAY);

                Answer bill = reconcile(a, DAY).expect(201);

                assertThat(Stream.of("currency", "confirmed").map(bill::get)).containsExactly("USD", "1");
            }
        }
    }

    @Test
    void aLongStatementComesInPagesAndThePlanFetchesItUnasked() {
        try (var stage = new MovableStage();
                var banks = new TwoBanks(stage.first, stage.first)) {
            LocalDate day = Beijing.date(stage.now());
            stage.execute("""
                    INSERT INTO incoming_transfer SELECT %s, 'I' || lpad(n::text, 29, '0'), 'credited', NULL, '%s 12:00+08', 'other',
                        'n' || n, 'alice', 'bob', 1, 'CNY', 'paged', business_now() FROM generate_series(1, 1001) n""".formatted(banks.shopB.id, day));

            stage.jump(Duration.ofDays(1));

            assertThat(banks.a.api().get("/v1/bills?date=" + day).get("/data/0/refunds"))
                    .isEqualTo("1001");
            // No money moved for these rows, which the audit would report.
            stage.execute("DELETE FROM incoming_transfer WHERE remark = 'paged'");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            debited once        | DELETE FROM ledger_entry WHERE kind = 'transfer_in' AND subject = 'transfer/local'
            debited once        | UPDATE incoming_transfer SET state = 'cancelled' WHERE remark = 'first'
            only the accounts   | UPDATE account_line SET account_no = 'mallory' WHERE account_no = 'carol'
            only the accounts   | DELETE FROM account_line WHERE kind = 'release'
            the peer's word     | UPDATE transfer SET status = 'failed', ended_at = now() WHERE remark = 'queued'
            the peer's word     | UPDATE evidence SET source = 'merchant' WHERE state = 'failed'
            being sent at once  | UPDATE evidence SET id = id + 1000000 WHERE reference = 'transfer#first' AND state = 'succeeded'
            will get its turn   | DELETE FROM instruction WHERE reference = 'transfer#open'; DELETE FROM due_work WHERE lane = 'transfer-turn'
            will get its turn   | DELETE FROM due_work WHERE lane = 'incoming-expiry'
            peer's position     | UPDATE peer SET owed = owed + 1
            peer's position     | UPDATE peer SET outgoing = 0
            announced once      | DELETE FROM event WHERE type = 'transfer.received'
            """)
    void damageIsFound(String check, String damage) {
        Damage.isFound(url, check, damage);
    }

    private static void sendAll(BankClient client, String from, String to, String... numbers) {
        for (String number : numbers) {
            client.send(number, from, to, 100).expect(201);
            assertThat(client.ending(number)).isEqualTo("succeeded");
        }
    }

    /** Moves all that the bank has booked to noon of that day. */
    private void book(Shop bank, LocalDate day) {
        for (String table : List.of("transfer", "incoming_transfer")) {
            execute("UPDATE %s SET ended_at = '%s 12:00+08' WHERE merchant_id = %s AND ended_at IS NOT NULL"
                    .formatted(table, day, bank.id));
        }
    }

    private static Answer reconcile(BankClient client, LocalDate date) {
        return client.api().post("/v1/peers/other/statements", fields("date", date));
    }

    private static List<String> discrepancies(BankClient client) {
        return client.api().all("/v1/discrepancies?limit=50").stream()
                .map(each -> Stream.of("kind", "difference", "status")
                        .map(field -> each.required(field).asString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private void execute(String sql) {
        node.areas().infra.database.with(handle -> handle.execute(sql));
    }
}
