package dev.payonce.gateway.operations.audit;

import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.acquiring.payout.Payout;
import dev.payonce.gateway.acquiring.payout.PayoutId;
import dev.payonce.gateway.acquiring.payout.PayoutRequest;
import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Recipient;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each check can fail: a true history is damaged in one way at a time, inside a transaction that is rolled back. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AuditTest {
    private final String url = Stage.newDatabase();

    @BeforeAll
    void makeHistory() {
        try (var node = Stage.Node.start(url, Stage.LOOPBACK, _ -> _ -> {})) {
            var shop = new Shop(node, WECHAT, ALIPAY);
            shop.pay("paid", "pay_code", Shop.payCode(WECHAT, "decline"));
            shop.await("paid", "failed");
            shop.paid("paid", WECHAT);
            shop.refund("r1", "paid", 850);
            shop.awaitRefund("r1", "succeeded");
            Http.Answer shown = shop.qr("closed", WECHAT);
            shop.api.post("/v1/payments/closed/close", "");
            shop.await("closed", "closed");
            Shop.scan(shown, "force", true).expect(200);
            eventually(() -> assertThat(shop.payment("closed").get("/attempts/0/amount_returned"))
                    .isEqualTo("1850"));
            String date = Stage.SANDBOX
                    .post(
                            "/sandbox/day-ends",
                            Http.fields(
                                    "payee", shop.payee(WECHAT), "plant", List.of(Http.fields("kind", "theirs_only"))))
                    .get("date");
            assertThat(node.areas().clearing.reconciliation.fetchAndReconcile(shop.id, LocalDate.parse(date)))
                    .isEmpty();
            shop.qr("open", WECHAT);
            shop.awaitEvents("paid", "payment.failed", "payment.paid", "refund.succeeded");
            payOut(shop, "bad_recipient", Payout.Status.FAILED);
            payOut(shop, "bounces", Payout.Status.RETURNED);
            shop.receiver.close();
            settle(node);
        }
    }

    /** A direct day that holds a disputed payment back, then a collected one whose payout fails. */
    private static void settle(Stage.Node node) {
        try (var office = new Office(node, ALIPAY)) {
            office.price(ALIPAY, "2020-01-01", 100).expect(200);
            office.shop.paid("settled", ALIPAY);
            office.refund("r2", "settled", 850);
            String disputed = office.shop.paid("disputed", ALIPAY).get("/attempts/0/number");
            office.endDay("settled", Http.fields("kind", "duplicate", "number", disputed));
            office.collect("t1").shop.paid("collected", ALIPAY);
            office.shop.fault(ALIPAY, "payout", "bad_recipient", 1);
            office.endDay("failed");
        }
    }

    private static void payOut(Shop shop, String course, Payout.Status ending) {
        var id = new PayoutId(shop.id, course);
        var request = new PayoutRequest(id, Money.fen(500), ALIPAY, new Recipient("2088000000000001", null), "tea");
        shop.fault(ALIPAY, "payout", course, 1, "after_ms", 1);
        shop.areas.acquiring.payouts.payFromBalance(request, shop.id, _ -> {});
        eventually(() -> assertThat(
                        shop.areas.acquiring.payouts.get(id, Duration.ZERO).status())
                .isEqualTo(ending));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            charged at most once | UPDATE instruction SET state = 'succeeded' WHERE reference = 'paid'
            at most one attempt  | UPDATE instruction SET state = 'open' WHERE reference = 'paid'
            status agrees        | UPDATE payment SET status = 'failed' WHERE order_no = 'open'
            their own time       | UPDATE payment SET paid_at = now() WHERE order_no = 'open'
            kind agrees          | UPDATE instruction SET kind = 'payout'
            with its extras      | UPDATE payment SET top_up = true
            is for its amount    | UPDATE payment SET due = 1 WHERE order_no = 'open'
            Only evidence        | UPDATE instruction SET state = 'failed' WHERE reference = 'open'
            after its reversal   | UPDATE instruction SET state = 'succeeded' WHERE state = 'stray'
            due to be looked at  | DELETE FROM due_work
            nobody wanted        | UPDATE instruction SET state = 'failed' WHERE no LIKE 'B%'
            never exceed         | UPDATE instruction SET amount = 1851 WHERE refund_no = 'r1'
            exactly the entries  | DELETE FROM ledger_entry WHERE kind = 'refund'
            exactly the entries  | UPDATE ledger_entry SET amount = 1849 WHERE kind = 'payment'
            overdrawn            | DELETE FROM ledger_entry WHERE kind = 'stray'
            exactly one event    | DELETE FROM event WHERE type = 'payment.paid'
            exactly one event    | DELETE FROM event WHERE type = 'refund.succeeded'
            A confirmation is    | UPDATE confirmation SET amount = 1
            Suspense holds       | UPDATE discrepancy SET difference = 1
            a named person       | INSERT INTO resolution VALUES (1, 1, 'written_off', 0, NULL, NULL, 'why', now())
            original is kept     | DELETE FROM bill_chunk
            answer to a query    | UPDATE evidence SET source = 'bill' WHERE state = 'stray'
            exactly one event    | DELETE FROM event WHERE type = 'payout.returned'
            exactly the entries  | DELETE FROM ledger_entry WHERE kind = 'payout_released'
            one instruction      | DELETE FROM payout
            Only a query         | UPDATE evidence SET source = 'answer'
            that bounced         | DELETE FROM alert
            more than it had     | UPDATE ledger_entry SET amount = 9000 WHERE kind = 'payout_reserved'
            priced for settlement | DELETE FROM confirmation WHERE reference = 'settled'
            passed over          | DELETE FROM settlement_item WHERE order_no = 'disputed'
            sums by the hour     | INSERT INTO ledger_hour SELECT min(id), '2001-01-01Z', 'payment', 'a', 'b', 'CNY', 1, 1 FROM merchant
            daily reports        | INSERT INTO takings (merchant_id, bill_date, payments) SELECT min(id), '2001-01-01', 1 FROM merchant
            Each fee             | UPDATE settlement_item SET fee = 18 WHERE order_no = 'disputed'
            Each fee             | UPDATE settlement_item SET fee = -8 WHERE refund_no = 'r2'
            in dispute           | UPDATE settlement_lot SET settlement_id = (SELECT min(id) FROM settlement)
            is in a lot          | UPDATE settlement_item SET lot = 0 WHERE order_no = 'disputed'
            is in a lot          | UPDATE settlement_lot SET billed = 1
            sum of its items     | UPDATE settlement SET carried_in = 1
            only by a fund       | UPDATE settlement SET status = 'settled', settled_at = now() WHERE status = 'failed'
            only by a fund       | DELETE FROM bill WHERE kind = 'funds'
            reached the merchant | UPDATE settlement_lot SET paid_by = (SELECT min(id) FROM settlement)
            reached the merchant | UPDATE payment SET status = 'closed' WHERE order_no = 'settled'
            settlements call for | DELETE FROM ledger_entry WHERE kind = 'fee_to_invoice'
            is announced         | DELETE FROM event WHERE type = 'settlement.settled'
            next one is due      | DELETE FROM due_work WHERE subject = 'settlement/daily'
            payout was refused   | DELETE FROM alert WHERE kind = 'settlement_failed'
            payout was refused   | UPDATE settlement SET payout_refused = true WHERE arrangement = 'direct'
            still being tried    | DELETE FROM delivery; DELETE FROM due_work; UPDATE webhook_endpoint SET created_at = '2000-01-01'
            """)
    void damageIsFound(String check, String damage) {
        Damage.isFound(url, check, damage);
    }

    @ParameterizedTest
    @CsvSource({
        "UPDATE ledger_entry SET amount = 1",
        "DELETE FROM ledger_entry",
        "TRUNCATE ledger_entry",
        "DELETE FROM evidence"
    })
    void theLedgerAndTheEvidenceCannotBeChanged(String change) {
        try (Handle handle = Jdbi.open(url)) {
            assertThatThrownBy(() -> handle.execute(change)).hasMessageContaining("append-only");
        }
    }
}
