package dev.payonce.gateway.storedvalue.wallet;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WALLET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.clearing.reconciliation.Bill;
import dev.payonce.gateway.clearing.reconciliation.IncomingBill;
import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.providers.bill.Bills;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Audited
@Execution(ExecutionMode.CONCURRENT)
class WalletDayTest {
    @Test
    void aCollectedMerchantIsPaidForARealTopUpOnceAndNeverForSpending() {
        try (var office = new Office(ALIPAY).collect("t1")) {
            Shop shop = office.shop;
            Holder holder = Holder.of(shop, "card", 1_000_000);
            shop.paid("top-up", ALIPAY, "amount", 10_000, "top_up", fields("account_no", "card"));
            holder.pay("feast", "amount", 1_010_000).expect(201);
            office.refund("r1", "feast", 500);

            LocalDate date = endDay(office);
            List<JsonNode> made = office.settle(date);

            assertThat(Office.lines(made, "arrangement", "provider", "net"))
                    .containsExactly("direct wallet 1009500", "collected - 9940");
            made.forEach(each -> office.await(each.required("id").asString(), "settled"));
            assertThat(office.payouts()).containsExactly("succeeded 9940");
            assertThat(office.settledAt("feast")).isNotNull();
            assertThat(List.of("merchant", "own_funds", "provider:wallet:" + shop.id + "-CNY"))
                    .map(office::balance)
                    .containsExactly(0L, 500L, -500L);
            assertThat(Office.lines(
                            shop.api.get("/v1/reports/daily?date=" + date).list("totals"),
                            "top_ups",
                            "revenue",
                            "stored_value"))
                    .containsExactly("10000 1009500 1009500");

            String mine = " WHERE merchant_id = " + shop.id;
            Map.of(
                            "exactly when a wallet instruction", "UPDATE account_line SET amount = amount - 1" + mine,
                            "went to the account that paid", "UPDATE instruction SET provider_ref = no" + mine,
                            "is never paid out", "UPDATE settlement_lot SET arrangement = 'collected'" + mine,
                            "are the gateway's own", "UPDATE bill SET source = 'key 1'" + mine)
                    .forEach((check, sql) -> Damage.isFound(Stage.jdbcUrl(), check, sql));
        }
    }

    @Test
    void spendingDoesNotCoverAPayoutOfMoneyThatHasBeenRefunded() {
        try (var office = new Office(ALIPAY).collect("t1")) {
            Holder holder = Holder.of(office.shop, "card", 5000);
            office.shop.paid("tea", ALIPAY);
            LocalDate date = office.reconcile();
            office.refund("r1", "tea", 1850);
            holder.pay("cake", "amount", 5000).expect(201);

            office.await(office.settle(date).getFirst().required("id").asString(), "carried");

            assertThat(office.payouts()).isEmpty();
        }
    }

    @Test
    void eachCurrencyHasABillOfItsOwnAndWhatFollowsACutIsInTheNext(@TempDir Path folder) throws IOException {
        try (var office = new Office(ALIPAY)) {
            Shop shop = office.shop;
            Holder yuan = Holder.of(shop, "yuan", 5000);
            yuan.pay("tea").expect(201);
            Holder.of(shop, "yen", 5000, "currency", "JPY")
                    .pay("matcha", "amount", 601, "currency", "JPY")
                    .expect(201);
            office.refund("r1", "matcha", 100);
            assertThat(shop.areas.clearing.reconciliation.fetchAndReconcile(
                            shop.id, LocalDate.now(ZoneOffset.ofHours(8)).plusDays(9)))
                    .filteredOn(left -> left.provider().equals(WALLET))
                    .hasSize(2)
                    .allMatch(left -> left.reason().endsWith("is not ready."));

            LocalDate date = endDay(office);
            yuan.pay("cake", "amount", 1000).expect(201);

            assertThat(Office.lines(office.settle(date), "currency", "net")).containsExactly("CNY 1850", "JPY 501");
            assertThat(Office.lines(office.settle(endDay(office)), "currency", "net"))
                    .containsExactly("CNY 1000");
            assertThat(shop.api.all("/v1/discrepancies?limit=9")).isEmpty();

            Bill bill = shop.areas.clearing.bills.list(shop.id, date, Long.MAX_VALUE, 9).data().stream()
                    .filter(each -> each.currency().equals("JPY"))
                    .findFirst()
                    .orElseThrow();
            Path file = folder.resolve(bill.fileName());
            try (InputStream original = shop.areas.clearing.bills.original(shop.id, bill)) {
                Files.copy(original, file);
            }
            assertThat(Office.lines(
                            List.of(Json.MAPPER.valueToTree(Bills.read(file, _ -> {}))),
                            "provider",
                            "currency",
                            "payments_total",
                            "refunds_total",
                            "fees"))
                    .containsExactly("wallet JPY 601 100 0");
        }
    }

    @Test
    void theScheduleWritesAPastDaysBillWhichTheMerchantCanDownload() {
        try (var stage = new MovableStage();
                var shop = new Shop(stage.first)) {
            Holder.of(shop, "card", 5000).pay("tea").expect(201);

            stage.jump(Duration.ofDays(3));

            assertThat(Office.lines(shop.api.all("/v1/bills?limit=9"), "provider", "payments_total", "confirmed"))
                    .containsOnlyOnce("wallet 1850 1");
            assertThat(shop.api.all("/v1/bills?limit=9"))
                    .filteredOn(bill -> bill.required("rows").asInt() > 0)
                    .singleElement()
                    .satisfies(bill -> shop.api
                            .get("/v1/bills/" + bill.required("id").asString() + "/file")
                            .expect(200));
        }
    }

    @Test
    void anUploadedBillCannotHaveAnOrderPaid(@TempDir Path folder) throws IOException {
        try (var shop = new Shop()) {
            String number = shop.qr("tea", WALLET).get("/attempts/0/number");
            Path forged = Files.writeString(folder.resolve("bill.csv"), bill(shop.id + "-CNY", number));

            assertThatThrownBy(() -> shop.areas.clearing.importer.take(
                            new IncomingBill(shop.id, forged, "bill.csv", "key 1", null, null), _ -> {}))
                    .hasMessageContaining("writes the wallet's bills itself");
            assertThat(shop.payment("tea").get("status")).isEqualTo("accepted");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ,1850     | ,1851     | the footer disagrees
            ,1850     | ,18.50    | not a whole number of minor units
            ,payment, | ,gift,    | neither payment nor refund
            \\#total.* | ''        | cut short
            7-CNY     | 7-QQQ     | does not exist
            PayOnce   | Other     | the title is missing
            """)
    void aDamagedBillIsRefusedWithItsCause(String pattern, String replacement, String cause, @TempDir Path folder)
            throws IOException {
        Path file = Files.writeString(
                folder.resolve("bill.csv"), bill("7-CNY", "P1").replaceFirst(pattern, replacement));

        assertThatThrownBy(() -> Bills.read(file, _ -> {}))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);
    }

    private static String bill(String payee, String number) throws IOException {
        var out = new ByteArrayOutputStream();
        var trade = new WalletTrades.Trade(Instant.parse("2026-03-01T04:00:00Z"), number, "card", "tea", -1850);
        WalletTrades.write(payee, LocalDate.of(2026, 3, 1), List.of(trade).iterator(), out);
        return out.toString(UTF_8);
    }

    private static LocalDate endDay(Office office) {
        LocalDate date = office.cut();
        office.shop.areas.storedValue.walletBills.endEarly(office.shop.id, date);
        assertThat(office.shop.areas.clearing.reconciliation.fetchAndReconcile(office.shop.id, date))
                .isEmpty();
        return date;
    }
}
