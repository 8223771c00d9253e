package dev.payonce.gateway.acquiring.fx;

import static dev.payonce.gateway.acquiring.fx.Border.ADMIN;
import static dev.payonce.gateway.acquiring.fx.Border.hops;
import static dev.payonce.gateway.acquiring.fx.Border.priced;
import static dev.payonce.gateway.acquiring.fx.Border.set;
import static dev.payonce.gateway.acquiring.fx.Border.setMargin;
import static dev.payonce.gateway.acquiring.fx.Border.setRate;
import static dev.payonce.gateway.clearing.settlement.Office.lines;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.AUTHOR;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.operations.staff.Staff;
import dev.payonce.gateway.storedvalue.wallet.Holder;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import tools.jackson.databind.JsonNode;

@Audited
@Execution(CONCURRENT)
class CrossBorderTest {
    private static Answer quote(Shop shop, String quoteNo, long amount, String currency) {
        return shop.api.post("/v1/quotes", fields("quote_no", quoteNo, "amount", amount, "currency", currency));
    }

    @Test
    void aQuoteLocksItsRateAndMarginForThePaymentAndItsRefunds() {
        try (var shop = new Shop(WECHAT)) {
            setRate("SGD", "5.50").expect(200);
            setMargin(shop, 500, "SGD", 100);
            Answer quote = quote(shop, "q", 1000, "SGD").expect(201);
            assertThat(lines(List.of(quote.json()), "rate", "margin_bp", "payer_rate", "payer_amount"))
                    .containsExactly("5.5 100 5.555 5555");

            setRate("SGD", "6").expect(200);
            setMargin(shop, 200);
            assertThat(quote(shop, "q", 1000, "SGD").expect(200).json()).isEqualTo(quote.json());
            assertThat(quote(shop, "q", 1001, "SGD").expect(422).get("field")).isEqualTo("amount");
            assertThat(shop.api.all("/v1/quotes?limit=1"))
                    .containsExactly(shop.api.get("/v1/quotes/q").json());

            Answer locked = shop.paid("locked", WECHAT, priced(1000, "SGD", "quote_no", "q"));
            assertThat(locked.get("payer_amount")).isEqualTo("5555");
            assertThat(locked.get("expires_at")).isEqualTo(quote.get("expires_at"));
            assertThat(shop.paid("at-once", WECHAT, priced(1000, "SGD")).get("payer_amount"))
                    .isEqualTo("6120");
            assertThat(shop.refund("r", "locked", 1000).expect(201).get("payer_amount"))
                    .isEqualTo("5555");
            shop.awaitRefund("r", "succeeded");
            assertThat(shop.kept()).isEqualTo(6120);

            assertThat(shop.pay("other", priced(999, "SGD", "quote_no", "q"))
                            .expect(422)
                            .get("code"))
                    .isEqualTo("quote_differs");
            assertThat(shop.pay("at-once", priced(1000, "SGD", "quote_no", "q"))
                            .expect(422)
                            .get("field"))
                    .isEqualTo("quote_no");
            shop.pay("unknown", priced(1000, "SGD", "quote_no", "none")).expect(400);
            shop.pay("yuan", "quote_no", "q").expect(400);
            assertThat(shop.log("locked").get("budget_ms")).isEqualTo("5000");
            eventually(() -> assertThat(hops(shop, "locked"))
                    .startsWith(
                            "request_received",
                            "request_verified",
                            "rate_locked",
                            "payer_checked",
                            "channel_chosen",
                            "recorded"));
        }
    }

    @Test
    void anOrderIsPaidEitherFromAnAccountOrAcrossTheBorderAsItWasFirstAsked() {
        try (var shop = new Shop(WECHAT)) {
            Object[] inYen = {"amount", 600, "currency", "JPY"};
            Holder yen = Holder.of(shop, "yen", 0, "currency", "JPY");
            Holder yuan = Holder.of(shop, "yuan", 10_000);

            assertThat(yen.pay("own", inYen).expect(201).get("status")).isEqualTo("failed");
            assertThat(shop.pay("own", "amount", 600, "currency", "JPY", "pay_code", Shop.payCode(WECHAT, "pay"))
                            .expect(409)
                            .get("code"))
                    .isEqualTo("other_currency");

            shop.pay("converted", priced(600, "JPY", "pay_code", Shop.payCode(WECHAT, "decline")))
                    .expect(201);
            shop.await("converted", "failed");
            assertThat(yuan.pay("converted", inYen).expect(409).get("code")).isEqualTo("other_currency");

            assertThat(yuan.net()).isEqualTo(10_000);
            assertThat(shop.kept()).isZero();
        }
    }

    @Test
    void anExpiredQuoteTakesNoPayment() {
        try (var shop = new Shop(WECHAT)) {
            set(shop, "quote_seconds", 1).expect(200);
            Instant expiry =
                    Instant.parse(quote(shop, "q", 500, "JPY").expect(201).get("expires_at"));
            eventually(() -> assertThat(Instant.now()).isAfter(expiry));

            assertThat(shop.pay("late", priced(500, "JPY", "quote_no", "q"))
                            .expect(409)
                            .get("code"))
                    .isEqualTo("quote_expired");
            quote(shop, "q", 500, "JPY").expect(200);
        }
    }

    @Test
    void aStaleRateIsNeitherEnteredNorQuotedOn() {
        try (var shop = new Shop(WECHAT)) {
            assertThat(setRate("THB", "0.2", "as_of", "2020-01-01T00:00:00Z")
                            .expect(409)
                            .get("code"))
                    .isEqualTo("stale_rate");
            assertThat(quote(shop, "q", 100, "THB").expect(422).get("code")).isEqualTo("unsupported_currency");

            Instant then = Instant.EPOCH;
            var old = new ExchangeRate(
                    Currency.getInstance("THB"), new BigDecimal("0.2"), "test", then, then.plusSeconds(60));
            shop.areas.acquiring.exchange.rates.set(AUTHOR, List.of(old), false, then);

            assertThat(quote(shop, "q", 100, "THB").expect(409).get("code")).isEqualTo("stale_rate");
            assertThat(shop.pay("tea", priced(100, "THB")).expect(409).get("code"))
                    .isEqualTo("stale_rate");
            assertThat(lines(shop.api.get("/v1/rates").list("data"), "currency", "exponent", "stale"))
                    .contains("THB 2 true", "JPY 0 false");
            shop.api.get("/v1/payments/tea").expect(404);
        }
    }

    @Test
    void ratesComeFromTheBanksFileOrTheOperatorAndEachChangeIsRecorded() {
        LocalDate fixed = LocalDate.ofInstant(Instant.now().minus(Duration.ofHours(16)), EcbCalendar.FRANKFURT);
        byte[] file = "Date,SEK,CNY,\n%s,10,7.5,\n".formatted(fixed).getBytes(UTF_8);

        assertThat(lines(
                        ADMIN.send("POST", "/v1/admin/rates/ecb", file)
                                .expect(200)
                                .list("data"),
                        "currency",
                        "rate",
                        "source"))
                .containsExactly("EUR 7.5 ecb", "SEK 0.75 ecb");
        assertThat(setRate("SEK", "75").expect(409).get("code")).isEqualTo("needs_confirming");
        setRate("SEK", "1", "confirm", true, "reason", "The krona has jumped").expect(200);
        assertThat(ADMIN.send("POST", "/v1/admin/rates/ecb", file).get("/data/1/rate"))
                .as("the later rate stays")
                .isEqualTo("1");

        assertThat(ADMIN.all("/v1/admin/changes?rule=exchange_rates"))
                .map(change -> change.at("/from/0/rate").asString("") + " "
                        + change.at("/to/0/rate").asString("") + " "
                        + change.path("reason").asString(""))
                .contains("0.75 1 The krona has jumped");
        ADMIN.send("POST", "/v1/admin/rates/ecb", EcbFileTest.DAILY.getBytes(UTF_8))
                .expect(409);
        Stream.of(0.75, "0", "-1", "1e2", "1001", "0.12345678901")
                .forEach(bad -> setRate("SEK", bad).expect(400));
        Stream.of("CNY", "XAU", "sek").forEach(bad -> setRate(bad, "1").expect(400));
    }

    @Test
    void yenAndDinarsAreRefundedInPartsReconciledAndSettledEachInItsOwnCurrency() {
        try (var office = new Office(ALIPAY)) {
            Shop shop = office.shop;
            setMargin(shop, 150);
            office.price(ALIPAY, "2020-01-01", 100).expect(200);
            assertThat(shop.paid("yen", ALIPAY, priced(1999, "JPY")).get("payer_amount"))
                    .isEqualTo("9638");
            assertThat(shop.paid("dinar", ALIPAY, priced(12_345, "KWD")).get("payer_amount"))
                    .isEqualTo("29133");
            shop.paid("undone", ALIPAY, priced(1000, "JPY"));
            shop.paid("yuan", ALIPAY);
            office.refund("yen-1", "yen", 500);
            office.refund("dinar-1", "dinar", 2_001);
            List.of(333, 334).forEach(part -> office.refund("undone-" + part, "undone", part));
            office.refund("undone-rest", "undone", 333);
            assertThat(shop.kept()).isEqualTo(9638 - 2410 + 29_133 - 4722 + 1850);

            LocalDate date = office.reconcile();
            List<JsonNode> made = office.settle(date);

            assertThat(lines(made, "currency", "arrangement", "status", "gross", "refunds", "fees", "net"))
                    .containsExactly(
                            "CNY direct settled 1850 0 19 1831",
                            "JPY remitted payable 2999 1500 15 1484",
                            "KWD remitted payable 12345 2001 103 10241");
            assertThat(office.settle(date)).isEmpty();
            assertThat(shop.api.all("/v1/discrepancies?limit=5")).isEmpty();
            assertThat(shop.api
                            .get("/v1/reports/daily?format=csv&language=en&date=" + date)
                            .text())
                    .contains(
                            "Total,JPY,2,2999,1500,0,1499,15,",
                            "Total,KWD,1,12.345,2.001,0.000,10.344,0.103,",
                            "Total,CNY,1,18.50,");
            assertThat(office.settledAt("yen")).isNull();

            String yen = made.get(1).required("id").asString();
            assertThat(ADMIN.all("/v1/admin/payables?limit=1"))
                    .map(each -> each.at("/settlement/id").asString() + " collected: " + each.get("collected"))
                    .contains(yen + " collected: false");
            shop.areas.core.switches.set(Shop.AUTHOR, Staff.APPROVAL_THRESHOLD, shop.id, 1483L);
            assertThat(Person.at(shop, Role.ADMIN)
                            .post(
                                    office.path("settlements/" + yen + "/remittance"),
                                    fields("reference", "x", "cost", 1))
                            .get("code"))
                    .isEqualTo("awaiting_approval");
            assertThat(atOnce(4, _ -> remit(office, yen, 7040).status())).containsExactlyInAnyOrder(201, 200, 200, 200);
            remit(office, yen, 7041).expect(422);
            remit(office, made.getFirst().required("id").asString(), 1).expect(409);
            office.await(yen, "settled");

            assertThat(ADMIN.get(office.path("settlements/" + yen + "/remittance"))
                            .get("reference"))
                    .isEqualTo("wire 1");
            assertThat(office.settledAt("yen")).isNotNull();
            assertThat(office.settledAt("dinar")).isNull();
            assertThat(lines(shop.api.get("/v1/ledger/trial-balance").list("data"), "currency", "account", "balance"))
                    .contains(
                            "CNY merchant 0",
                            "CNY fx_margin -470",
                            "CNY fx_position -24129",
                            "CNY bank -7040",
                            "CNY - 0")
                    .contains("JPY merchant 0", "JPY fx_position 15", "JPY fee_income -15", "JPY - 0")
                    .contains("KWD merchant -10241", "KWD fx_position 10344", "KWD - 0");
            assertAuditFindsDamageTo(shop);
        }
    }

    private static Answer remit(Office office, String id, long cost) {
        return ADMIN.post(
                office.path("settlements/" + id + "/remittance"), fields("reference", "wire 1", "cost", cost));
    }

    private static void assertAuditFindsDamageTo(Shop shop) {
        Map.of(
                        "charged its price at its rate", "UPDATE payment SET due = due + 1",
                        "what the conversions call for", "UPDATE ledger_entry SET currency = 'CNY'",
                        "settled at what the ledger gave", "UPDATE conversion SET amount = amount + 1",
                        "all in its currency", "UPDATE settlement_lot SET currency = lower(currency)",
                        "the remittances call for", "UPDATE settlement SET remittance_cost = 1")
                .forEach((check, sql) ->
                        Damage.isFound(Stage.jdbcUrl(), check, sql + " WHERE merchant_id = " + shop.id));
    }

    @Test
    void aCollectedMerchantIsPaidOutOnlyItsYuanAndALateRefundIsCarriedInItsCurrency() {
        try (var office = new Office(ALIPAY).collect("d1")) {
            office.shop.paid("yen", ALIPAY, priced(10_000, "JPY"));
            assertThat(Office.totals(office.endDay("payable")))
                    .as("the provider's fee, in yen")
                    .isEqualTo("10000 0 60 0 0 9940");

            assertThat(office.shop.refund("late", "yen", 5000).expect(409).get("code"))
                    .as("it may be on its way")
                    .isEqualTo("refund_exceeds_balance");
            office.advance(5000, "JPY");
            office.refund("late", "yen", 5000);
            Answer carried = office.endDay("carried");
            office.shop.paid("more", ALIPAY, priced(10_000, "JPY"));

            assertThat(carried.get("currency")).isEqualTo("JPY");
            assertThat(office.endDay("payable").get("carried_in"))
                    .isEqualTo(carried.get("net"))
                    .startsWith("-");
            assertThat(office.payouts()).isEmpty();
        }
    }

    @Test
    void aVoucherComesOffBeforeTheConversionAndTheRestIsWhatIsSettled() {
        try (var office = new Office(ALIPAY)) {
            Shop shop = office.shop;
            office.price(ALIPAY, "2020-01-01", 0).expect(200);
            shop.api
                    .post("/v1/vouchers", fields("code", "RAMEN-2027", "amount", 300, "currency", "JPY"))
                    .expect(201);
            assertThat(shop.paid("yen", ALIPAY, priced(1000, "JPY", "voucher_code", "RAMEN-2027"))
                            .get("payer_amount"))
                    .isEqualTo("3325");
            office.refund("half", "yen", 500);

            assertThat(Office.totals(office.endDay("payable"))).isEqualTo("700 350 0 0 0 350");
        }
    }

    @Test
    void aRefundThatFailsLeavesTheBooksAsTheyWere() {
        try (var office = new Office(WECHAT)) {
            Shop shop = office.shop;
            setMargin(shop, 150);
            shop.paid("yen", WECHAT, priced(1999, "JPY"));
            shop.fault(WECHAT, "refund", "fails_later", 1, "after_ms", 500);
            shop.refund("fails", "yen", 700).expect(201);
            shop.awaitRefund("fails", "failed");
            assertThat(office.balance("fx_margin")).isEqualTo(-143);

            office.refund("works", "yen", 1999);
            assertThat(shop.api.get("/v1/ledger/trial-balance").list("data"))
                    .allMatch(line -> line.required("balance").asLong() == 0);
        }
    }
}
