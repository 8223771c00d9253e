package dev.payonce.gateway.clearing.settlement;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.payonce.gateway.infra.database.AdvisoryLock;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.operations.audit.Audit;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

/** These calls reach every merchant, so they have a database to themselves. */
class EveryMerchantTest {
    private static final String ALL = "/v1/admin/settlements";

    @Test
    void racingCallsSettleEachMerchantOnceAndOneFileHasEveryItem() {
        try (var node = Stage.Node.start(Stage.newDatabase(), Stage.LOOPBACK, _ -> _ -> {});
                var direct = new Office(node, WECHAT);
                var collected = new Office(node, ALIPAY).collect("t1");
                var unbilled = new Office(node, WECHAT)) {
            collected.shop.paid("sweet", ALIPAY, "amount", 9);
            String carried = collected.endDay("carried").get("id");
            direct.reconcile();
            direct.shop.paid("tea", WECHAT);
            direct.refund("r1", "tea", 850);
            collected.shop.paid("cake", ALIPAY, "amount", 1000);
            unbilled.shop.paid("waits", WECHAT);
            direct.reconcile();
            LocalDate date = collected.reconcile();

            List<Answer> rounds = Shop.atOnce(3, _ -> settleAll(direct, date).expect(200));

            assertThat(rounds).map(round -> round.get("merchants")).containsOnly("2");
            assertThat(rounds.stream()
                            .mapToInt(round -> Integer.parseInt(round.get("settlements")))
                            .sum())
                    .isEqualTo(2);
            String paidDirectly = direct.await(latest(direct), "settled").get("id");
            String paidOut = collected.await(latest(collected), "settled").get("id");
            assertThat(collected.payouts()).containsExactly("succeeded 1003");
            assertThat(unbilled.settledAt("waits")).isNull();
            LocalDate today = Beijing.date(Instant.now());
            assertThat(file(direct, today))
                    .containsExactly(
                            direct.shop.id + " " + paidDirectly + " Payment tea 18.39",
                            direct.shop.id + " " + paidDirectly + " Refund tea -8.45",
                            collected.shop.id + " " + carried + " Payment sweet 0.09",
                            collected.shop.id + " " + paidOut + " Payment cake 9.94",
                            collected.shop.id + " " + paidOut + " Carried in  0.09");
            assertThat(file(direct, today.minusDays(1))).isEmpty();
            assertThat(file(direct, today.plusDays(1))).isEmpty();
            assertThat(direct.admin
                            .get(ALL + "/items?made_on=" + today)
                            .headers()
                            .firstValue("Content-Disposition")
                            .orElseThrow())
                    .contains("so-far");
            assertThat(direct.admin
                            .get(ALL + "/items")
                            .headers()
                            .firstValue("Content-Disposition")
                            .orElseThrow())
                    .contains(today.minusDays(1) + ".csv");
            assertThat(settleAll(direct, date.plusDays(1)).expect(409).get("code"))
                    .isEqualTo("day_not_over");
            direct.shop.api.get(ALL + "/items").expect(403);

            IntStream.range(0, 120).forEach(n -> node.areas().core.merchants.create(Shop.AUTHOR, "Idle " + n));
            assertThat(settleAll(direct, date.minusDays(9)).expect(200).get("merchants"))
                    .isEqualTo("123");
            assertThat(new Audit(node.areas().infra.database).run()).allMatch(finding -> finding.holds());
        }
    }

    @Test
    void aCollectedMerchantIsPaidOnlyOnceAllOfTheDatesBillsAreIn() {
        try (var node = Stage.Node.start(Stage.newDatabase(), Stage.LOOPBACK, _ -> _ -> {});
                var office = new Office(node, ALIPAY).collect("d1")) {
            office.shop.paid("cake", ALIPAY, "amount", 1000);
            LocalDate date = office.reconcile();
            office.shop.open(WECHAT, "key");
            office.shop.paid("tea", WECHAT, "amount", 1000);

            Answer early = settleAll(office, date).expect(200);
            assertThat(List.of(early.get("settlements"), early.get("awaiting_bills")))
                    .containsExactly("0", "1");

            Stage.SANDBOX
                    .post("/sandbox/day-ends", fields("payee", office.shop.payee(WECHAT)))
                    .expect(200);
            node.areas().clearing.reconciliation.fetchAndReconcile(office.shop.id, date);
            Answer whole = settleAll(office, date).expect(200);
            assertThat(List.of(whole.get("settlements"), whole.get("awaiting_bills")))
                    .containsExactly("1", "0");
            office.await(latest(office), "settled");
            assertThat(office.payouts()).containsExactly("succeeded 1988");
        }
    }

    @Test
    void onlyThoseWhoMissAPayoutAreCountedAsAwaitingBills() {
        try (var node = Stage.Node.start(Stage.newDatabase(), Stage.LOOPBACK, _ -> _ -> {});
                var paidOff = new Office(node, ALIPAY).collect("d1");
                var owed = new Office(node, ALIPAY).collect("d1");
                var paidEarly = new Office(node, ALIPAY).collect("d1")) {
            paidOff.shop.paid("cake", ALIPAY, "amount", 1000);
            paidOff.endDay("settled");
            owed.shop.paid("sweet", ALIPAY, "amount", 9);
            owed.endDay("carried");
            paidEarly.reconcile();
            paidEarly.shop.paid("cake", ALIPAY, "amount", 1000);
            List<Office> offices = List.of(paidOff, owed, paidEarly);
            LocalDate date = offices.stream().map(Office::reconcile).toList().getFirst();
            offices.forEach(office -> office.shop.open(WECHAT, "key"));
            assertThat(settleAll(owed, date).expect(200).get("awaiting_bills")).isEqualTo("3");

            for (Office office : List.of(paidOff, owed)) {
                office.put(office.path("settlement-terms"), "arrangement", "direct")
                        .expect(200);
            }
            paidEarly.await(paidEarly.settle(date).getFirst().required("id").asString(), "settled");

            assertThat(settleAll(owed, date).expect(200).get("awaiting_bills")).isEqualTo("1");
        }
    }

    @Test
    void aPayoutThatCannotBeRecordedHoldsUpNoOther() {
        String url = Stage.newDatabase();
        try (var node = Stage.Node.start(url, Stage.LOOPBACK, _ -> _ -> {});
                var broken = new Office(node, ALIPAY).collect("d1");
                var sound = new Office(node, ALIPAY).collect("d1")) {
            Stream.of(broken, sound).forEach(office -> office.shop.paid("cake", ALIPAY, "amount", 1000));
            broken.reconcile();
            LocalDate date = sound.reconcile();
            Jdbi.create(url)
                    .useHandle(handle ->
                            handle.execute("ALTER TABLE payout ADD CONSTRAINT broken CHECK (merchant_id <> %s)"
                                    .formatted(broken.shop.id)));

            assertThat(settleAll(sound, date).expect(200).get("settlements")).isEqualTo("2");

            sound.await(latest(sound), "settled");
            assertThat(broken.shop.api.get("/v1/settlements").get("/data/0/status"))
                    .isEqualTo("paying");
            assertThat(broken.payouts()).isEmpty();
        }
    }

    @Test
    void slowBalancesLeaveConnectionsForOtherWork() {
        String url = Stage.newDatabase();
        try (var node = Stage.Node.start(url, Stage.LOOPBACK, _ -> _ -> {});
                var office = new Office(node, WECHAT);
                Handle blocker = Jdbi.open(url)) {
            blocker.begin().execute("LOCK refund_advance");
            List<CompletableFuture<Long>> balances = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> node.areas()
                                    .clearing
                                    .balances
                                    .of(office.shop.id)
                                    .getFirst()
                                    .balance(),
                            Thread::startVirtualThread))
                    .limit(20)
                    .toList();
            eventually(() ->
                    assertThat(balances).filteredOn(CompletableFuture::isDone).isNotEmpty());

            assertThat(office.settle(Beijing.date(Instant.now()).minusDays(1))).isEmpty();

            blocker.rollback();
            assertThat(balances)
                    .map(balance -> balance.exceptionally(_ -> -1L).join())
                    .containsOnly(0L, -1L);
        }
    }

    @Test
    void aLockedMerchantDelaysNoOtherAndOneThatFailsIsNamedAfterTheRestAreSettled() {
        String url = Stage.newDatabase();
        try (var node = Stage.Node.start(url, Stage.LOOPBACK, _ -> _ -> {});
                var broken = new Office(node, WECHAT);
                var locked = new Office(node, WECHAT);
                var sound = new Office(node, WECHAT);
                Handle psql = Jdbi.open(url)) {
            List<Office> offices = List.of(broken, locked, sound);
            offices.forEach(office -> office.shop.paid("cake", WECHAT));
            LocalDate date = offices.stream().map(Office::reconcile).toList().getFirst();
            psql.execute(
                    "ALTER TABLE settlement ADD CONSTRAINT broken CHECK (merchant_id <> %s)".formatted(broken.shop.id));
            AdvisoryLock.take(psql.begin(), "settlement/" + locked.shop.id);

            var round = CompletableFuture.supplyAsync(() -> settleAll(sound, date), Thread::startVirtualThread);

            eventually(() -> assertThat(latest(sound)).isNotNull());
            assertThat(latest(locked)).isNull();
            psql.rollback();
            assertThat(round.join().expect(409).text())
                    .contains("settlement_incomplete", "1 of 3", "[" + broken.shop.id + "]");
            assertThat(latest(locked)).isNotNull();

            psql.execute("ALTER TABLE settlement DROP CONSTRAINT broken");
            assertThat(settleAll(sound, date).expect(200).get("settlements")).isEqualTo("1");
        }
    }

    @Test
    void manyCollectedMerchantsAreEachPaidOnce() {
        try (var node = Stage.Node.start(Stage.newDatabase(), Stage.LOOPBACK, _ -> _ -> {})) {
            List<Office> offices = Stream.generate(() -> new Office(node, ALIPAY).collect("d1"))
                    .limit(20)
                    .toList();
            offices.forEach(office -> office.shop.paid("cake", ALIPAY, "amount", 1000));
            LocalDate date = offices.stream().map(Office::reconcile).toList().getFirst();

            assertThat(settleAll(offices.getFirst(), date).expect(200).get("settlements"))
                    .isEqualTo("20");

            for (Office office : offices) {
                try (office) {
                    office.await(latest(office), "settled");
                    assertThat(office.payouts()).containsExactly("succeeded 994");
                }
            }
        }
    }

    private static Answer settleAll(Office office, LocalDate date) {
        return office.admin.post(ALL, fields("date", date.toString()));
    }

    private static String latest(Office office) {
        return office.shop.api.get("/v1/settlements").get("/data/0/id");
    }

    private static List<String> file(Office office, LocalDate date) {
        String text = office.admin
                .get(ALL + "/items?language=en&made_on=" + date)
                .expect(200)
                .text();
        return CsvReader.builder().ofNamedCsvRecord(text.substring(1)).stream()
                .map(row -> Stream.of("Merchant", "Settlement", "Kind", "Order no", "Net")
                        .map(row::getField)
                        .collect(Collectors.joining(" ")))
                .toList();
    }
}
