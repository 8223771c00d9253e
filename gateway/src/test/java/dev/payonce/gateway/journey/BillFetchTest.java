package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Stage.SANDBOX;
import static dev.payonce.gateway.support.TestProviders.UNIONPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.bill.BillRow;
import dev.payonce.gateway.providers.bill.BillRow.Kind;
import dev.payonce.gateway.providers.bill.BillSummary;
import dev.payonce.gateway.providers.bill.Bills;
import dev.payonce.gateway.providers.connector.Fetch;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Shop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import tools.jackson.databind.JsonNode;

/** The connectors fetch, and the reader reads, what the sandbox's own reading of the protocols writes. */
@Execution(CONCURRENT)
class BillFetchTest {
    @TempDir
    private Path folder;

    private final List<BillRow> rows = new ArrayList<>();

    @EveryProvider
    void aTradeBillHoldsTheDaysTradesUnderTheirOwnNumbers(Provider provider) throws IOException {
        try (var shop = shop(provider)) {
            sellAndRefund(shop, provider);
            LocalDate day = endDay(shop, provider);

            BillSummary bill = read(shop, day, BillKind.TRADES);

            JsonNode trade = shop.trades(provider).getFirst();
            String no = trade.get("number").stringValue();
            assertThat(rows)
                    .extracting(
                            BillRow::kind,
                            BillRow::no,
                            BillRow::originalNo,
                            BillRow::amount,
                            BillRow::fee,
                            BillRow::pending)
                    .containsExactlyInAnyOrder(
                            tuple(Kind.PAYMENT, no, "", 1850L, 11L, false),
                            tuple(Kind.REFUND, trade.at("/refunds/0/number").stringValue(), no, 850L, -5L, false));
            assertThat(rows)
                    .extracting(BillRow::providerRef)
                    .contains(trade.get("provider_number").stringValue());
            assertThat(bill.account()).isEqualTo(shop.payee(provider));
            assertThat(bill.date()).isEqualTo(provider.equals(WECHAT) ? null : day);
            try (var files = Files.list(folder)) {
                assertThat(files).hasSize(1);
            }
        }
    }

    @EveryProvider
    void aFundStatementAddsUpToTheProvidersBalance(Provider provider) throws IOException {
        try (var shop = shop(provider)) {
            sellAndRefund(shop, provider);
            LocalDate day = endDay(shop, provider, fields("kind", "adjustment", "amount", -100));

            if (provider.equals(UNIONPAY)) {
                assertThat(fetch(shop, day, BillKind.FUNDS)).isEqualTo(Fetch.NOT_OFFERED);
            }
            BillSummary bill = read(shop, day, provider.equals(UNIONPAY) ? BillKind.TRADES : BillKind.FUNDS);

            assertThat(List.of(bill.paymentsTotal(), bill.refundsTotal(), bill.fees(), bill.othersNet()))
                    .containsExactly(1850L, 850L, 6L, -100L);
        }
    }

    @EveryProvider
    void plantedDifferencesAreReadAndNotRefused(Provider provider) throws IOException {
        try (var shop = shop(provider)) {
            List<String> kinds = List.of("amount", "duplicate", "fee", "state");
            kinds.forEach(kind -> shop.paid(kind, provider));
            List<JsonNode> trades = shop.trades(provider);
            Object[] plants = IntStream.range(0, kinds.size())
                    .mapToObj(i -> fields(
                            "kind",
                            kinds.get(i),
                            "number",
                            trades.get(i).get("number").stringValue()))
                    .toArray();

            BillSummary bill = read(shop, endDay(shop, provider, plants), BillKind.TRADES);

            assertThat(bill.paymentsTotal()).isEqualTo(5 * 1850 + 1);
            assertThat(rows)
                    .filteredOn(row -> row.kind() == Kind.REVERSAL)
                    .extracting(BillRow::no, BillRow::amount)
                    .containsExactly(tuple(trades.getLast().get("number").stringValue(), 1850L));
        }
    }

    @Test
    void weChatPaysOldLayoutReadsTheSame() throws IOException {
        try (var shop = shop(WECHAT)) {
            SANDBOX.post("/sandbox/bill-layouts", fields("payee", shop.payee(WECHAT), "layout", "old"))
                    .expect(200);
            sellAndRefund(shop, WECHAT);

            BillSummary bill = read(shop, endDay(shop, WECHAT), BillKind.TRADES);

            assertThat(List.of(bill.paymentsTotal(), bill.refundsTotal(), bill.fees()))
                    .containsExactly(1850L, 850L, 6L);
        }
    }

    @EveryProvider
    void onlyWeChatPayTellsAnEmptyDayFromAnUnfinishedOne(Provider provider) throws IOException {
        try (var shop = shop(provider)) {
            LocalDate day = endDay(shop, provider);
            Fetch empty = fetch(shop, day, BillKind.TRADES);
            Fetch unfinished = fetch(shop, day.plusDays(2), BillKind.TRADES);

            assertThat(List.of(empty, unfinished))
                    .isEqualTo(
                            provider.equals(WECHAT)
                                    ? List.of(Fetch.NONE, Fetch.NOT_READY)
                                    : List.of(Fetch.NONE_OR_NOT_READY, Fetch.NONE_OR_NOT_READY));
        }
    }

    @EveryProvider
    void aSpoiltAnswerFailsAndTheNextTrySucceeds(Provider provider) throws IOException {
        try (var shop = shop(provider)) {
            shop.paid("tea", provider);
            LocalDate day = endDay(shop, provider);
            for (String fault : List.of("error", "half_answer", "junk", "bad_signature", "unsigned", "drop")) {
                shop.fault(provider, "bill", fault, 1);
                assertThatIOException().as(fault).isThrownBy(() -> fetch(shop, day, BillKind.TRADES));
            }
            assertThat(read(shop, day, BillKind.TRADES).payments()).isOne();
        }
    }

    @EveryProvider
    void aSpoiltFileFailsItsDownloadOrItsReading(Provider provider) {
        try (var shop = shop(provider)) {
            shop.paid("tea", provider);
            LocalDate day = endDay(shop, provider);
            for (String fault : List.of("bad_hash", "cut_short")) {
                shop.fault(provider, "bill", fault, 1);
                assertThatThrownBy(() -> read(shop, day, BillKind.TRADES), fault)
                        .isInstanceOfAny(IOException.class, Refusal.class);
            }
        }
    }

    /** Its business day is tomorrow's, which cannot close by the clock while the test runs. */
    private static Shop shop(Provider provider) {
        var shop = new Shop(provider);
        endDay(shop, provider);
        return shop;
    }

    private static void sellAndRefund(Shop shop, Provider provider) {
        shop.paid("tea", provider);
        shop.refund("back", "tea", 850).expect(201);
        shop.awaitRefund("back", "succeeded");
    }

    private static LocalDate endDay(Shop shop, Provider provider, Object... plants) {
        return LocalDate.parse(SANDBOX.post("/sandbox/day-ends", fields("payee", shop.payee(provider), "plant", plants))
                .expect(200)
                .get("date"));
    }

    private Fetch fetch(Shop shop, LocalDate day, BillKind kind) throws IOException {
        return shop.areas
                .providers
                .channels
                .of(shop.id)
                .getFirst()
                .connector()
                .fetchBill(day, kind, folder.resolve("bill"));
    }

    private BillSummary read(Shop shop, LocalDate day, BillKind kind) throws IOException {
        assertThat(fetch(shop, day, kind)).isEqualTo(Fetch.FETCHED);
        BillSummary bill = Bills.read(folder.resolve("bill"), rows::add);
        assertThat(bill.kind()).isEqualTo(kind);
        return bill;
    }
}
