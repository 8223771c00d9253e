package dev.payonce.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alipay.api.request.AlipayTradePrecreateRequest;
import com.wechat.pay.java.service.billdownload.model.BillType;
import dev.payonce.sandbox.store.Json;
import java.io.EOFException;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class BillTest {
    @AutoClose
    private final Shop shop = new Shop();

    private final Control control = Control.shared();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            wechat   | reversed1 500 3, reversed1 -500 -3,
            alipay   | reversed1 500 3, reversed1 -500 -3,
            unionpay | ''
            """)
    void aBillShowsWhatMovedAndNothingElse(String provider, String reversal) throws IOException {
        Merchant merchant = Merchant.of(provider, shop);
        merchant.pay("reversed1", 500, merchant.payCode("pay"));
        merchant.reverse("reversed1");
        merchant.pay("milktea1", 1850, merchant.payCode("coupon"));
        merchant.pay("declined1", 700, merchant.payCode("decline"));
        merchant.order("unscanned1", 900);
        merchant.refund("milktea1", 1850, "refund01", 1000);

        JsonNode end = merchant.endDay();

        assertThat(String.join(", ", BillClerk.rows(merchant, end.path("date").asString())))
                .isEqualTo((reversal + " milktea1 1850 11, refund01 -1000 -6").strip());
        assertThat(end.path("totals")).hasToString("""
                {"payments":2350,"refunds":1000,"reversals":500,"fees":5,"payouts":0,"others":0,"adjustments":0,"net":845}""");
        assertThat(merchant.balance()).isEqualTo(end.path("totals"));
    }

    @ParameterizedTest
    @CsvSource({
        "wechat,STATEMENT_CREATING,NO_STATEMENT_EXIST",
        "alipay,isp.bill_not_exist,isp.bill_not_exist",
        "unionpay,98,98"
    })
    void daysFollowOneAnotherAndAClosedOneNeverChanges(String provider, String notReady, String noTrades)
            throws IOException {
        Merchant merchant = Merchant.of(provider, shop);
        merchant.pay("payment1", 1850, merchant.payCode("pay"));
        String first = merchant.nextBill();
        String second = LocalDate.parse(first).plusDays(1).toString();
        merchant.reverse("payment1");

        assertThatThrownBy(() -> BillClerk.rows(merchant, second)).hasMessage(notReady);
        assertThat(merchant.nextBill()).isEqualTo(second);
        assertThat(BillClerk.rows(merchant, first)).containsExactly("payment1 1850 11");
        assertThat(BillClerk.rows(merchant, second)).containsExactly("payment1 -1850 -11");
        String third = merchant.nextBill();
        assertThatThrownBy(() -> BillClerk.rows(merchant, third)).hasMessage(noTrades);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # kind      | number   | amount | rows besides anchor01                                  | next bill                          | net
            theirs_only | foreign1 |        | payment1 1850 11, refund01 -1000 -6, foreign1 1000 6   | ''                                 | 1938
            missing     | payment1 |        | refund01 -1000 -6                                      | ''                                 | 944
            next_day    | payment1 |        | ''                                                     | payment1 1850 11, refund01 -1000 -6 | 99
            next_day    | refund01 |        | payment1 1850 11                                       | refund01 -1000 -6                  | 1938
            amount      | payment1 | 1900   | payment1 1900 11, refund01 -1000 -6                    | ''                                 | 944
            amount      | refund01 |        | payment1 1850 11, refund01 -1001 -6                    | ''                                 | 944
            fee         | payment1 |        | payment1 1850 21, refund01 -1000 -6                    | ''                                 | 934
            fee         | refund01 | 0      | payment1 1850 11, refund01 -1000 0                     | ''                                 | 938
            duplicate   | payment1 |        | payment1 1850 11, payment1 1850 11, refund01 -1000 -6  | ''                                 | 944
            state       | declined |        | payment1 1850 11, refund01 -1000 -6, declined 700 4    | ''                                 | 944
            state       | anchor01 |        | payment1 1850 11, refund01 -1000 -6, anchor01 -100 -1  | ''                                 | 944
            adjustment  | payment1 | 50     | payment1 1850 11, refund01 -1000 -6                    | ''                                 | 994
            """)
    void aPlantedDifferenceIsTheOnlyOne(
            String kind, String number, @Nullable Long amountFen, String rows, String next, long netFen)
            throws IOException {
        for (String provider : List.of("wechat", "alipay", "unionpay")) {
            Merchant merchant = Merchant.of(provider, shop);
            merchant.pay("anchor01", 100, merchant.payCode("pay"));
            merchant.pay("payment1", 1850, merchant.payCode("pay"));
            merchant.refund("payment1", 1850, "refund01", 1000);
            merchant.pay("declined", 700, merchant.payCode("decline"));

            JsonNode end = merchant.endDay(
                    Json.object().put("kind", kind).put("number", number).put("amount", amountFen));
            merchant.pay("anchor02", 100, merchant.payCode("pay"));

            assertThat(BillClerk.rows(merchant, end.path("date").asString()))
                    .as(provider)
                    .containsExactlyInAnyOrder(("anchor01 100 1, " + rows).split(", ", 0));
            assertThat(BillClerk.rows(merchant, merchant.nextBill()))
                    .as(provider)
                    .containsExactlyInAnyOrder(("anchor02 100 1, " + next).split(", ", 0));
            assertThat(end.path("totals").path("net").asLong()).isEqualTo(netFen);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"wechat", "alipay", "unionpay"})
    void aReversedPaymentAndAFailedRefundCanBeBilledAsSuccesses(String provider) throws IOException {
        Merchant merchant = Merchant.of(provider, shop);
        merchant.pay("payment1", 1850, merchant.payCode("pay"));
        merchant.fault("refund", "fails_later", 1, 0);
        merchant.refund("payment1", 1850, "refund01", 1000);
        merchant.reverse("payment1");

        String date = merchant.nextBill(
                Map.of("kind", "state", "number", "payment1"), Map.of("kind", "state", "number", "refund01"));

        assertThat(BillClerk.rows(merchant, date)).containsExactly("payment1 1850 11", "refund01 -1000 -6");
        assertThat(merchant.balance().path("net").asLong()).isZero();
    }

    @Test
    void aPlantThatNamesNothingLeavesTheDayOpen() throws IOException {
        Merchant merchant = Merchant.of("wechat", shop);
        merchant.pay("payment1", 1850, merchant.payCode("pay"));

        var refusal = control.post(
                "day-ends",
                "payee",
                merchant.payee,
                "plant",
                List.of(Map.of("kind", "theirs_only"), Map.of("kind", "missing", "number", "nothing1")));

        assertThat(refusal.statusCode()).isEqualTo(404);
        assertThat(refusal.body()).contains("nothing1");
        assertThat(BillClerk.rows(merchant, merchant.nextBill())).containsExactly("payment1 1850 11");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            wechat | 交易 1850 1850, 扣除交易手续费 -11 1839 | 退款 -1000 839, 退还交易手续费 6 845, 商家转账 -300 545, 调账 -100 445
            alipay | 在线支付 1850 1850, 收费 -11 1839       | 交易退款 -1000 839, 退费 6 845, 转账 -300 545, 调账 -100 445
            """)
    void theFundStatementRunsOnFromDayToDayAndEndsAtTheBalance(String provider, String first, String second)
            throws IOException {
        Merchant merchant = Merchant.of(provider, shop);
        merchant.pay("payment1", 1850, merchant.payCode("pay"));
        assertThat(BillClerk.funds(merchant, merchant.nextBill())).containsExactly(first.split(", ", 0));

        merchant.refund("payment1", 1850, "refund01", 1000);
        merchant.payOut("payout01", 300);

        assertThat(BillClerk.funds(merchant, merchant.nextBill(Map.of("kind", "adjustment"))))
                .containsExactly(second.split(", ", 0));
        assertThat(merchant.balance().path("net").asLong()).isEqualTo(445);
    }

    @ParameterizedTest
    @CsvSource({
        "wechat,STATEMENT_CREATING,NO_STATEMENT_EXIST",
        "alipay,isp.bill_not_exist,isp.bill_not_exist",
        "unionpay,98,98"
    })
    void aSpoiltDownloadIsNoticedAndTheNextIsWhole(String provider, String notReady, String noBill) throws IOException {
        Merchant merchant = Merchant.of(provider, shop);
        merchant.pay("payment1", 1850, merchant.payCode("pay"));
        String date = merchant.nextBill();
        List.of("not_ready", "no_bill", "bad_hash", "cut_short").forEach(fault -> merchant.fault("bill", fault, 1, 0));

        assertThatThrownBy(() -> BillClerk.rows(merchant, date)).hasMessage(notReady);
        assertThatThrownBy(() -> BillClerk.rows(merchant, date)).hasMessage(noBill);
        assertThatThrownBy(() -> BillClerk.rows(merchant, date))
                .hasMessageFindingMatch("hash is wrong|invalid entry CRC");
        assertThatThrownBy(() -> BillClerk.rows(merchant, date)).isInstanceOf(EOFException.class);
        assertThat(BillClerk.rows(merchant, date)).containsExactly("payment1 1850 11");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # layout | type    | columns | coupon's column | summary
            current  | ALL     | 27      | 代金券金额       | `2,`18.50,`10.00,`1.00,`0.05000,`18.50,`10.00
            current  | SUCCESS | 20      | 代金券金额       | `1,`18.50,`0.11000,`18.50
            current  | REFUND  | 29      | 充值券退款金额   | `1,`0.00,`10.00,`1.00,`-0.06000,`0.00,`10.00
            old      | ALL     | 24      | 企业红包金额     | `2,`18.50,`10.00,`1.00,`0.05000
            old      | SUCCESS | 18      | 企业红包金额     | `1,`18.50,`0.00,`0.00,`0.11000
            old      | REFUND  | 26      | 企业红包退款金额 | `1,`0.00,`10.00,`1.00,`-0.06000
            """)
    void wechatPayKeepsTheLayoutThatADayClosedWith(
            String layout, BillType type, int columns, String coupon, String summary) throws IOException {
        var merchant = (WechatMerchant) Merchant.of("wechat", shop);
        merchant.pay("payment1", 1850, merchant.payCode("coupon"));
        merchant.refund("payment1", 1850, "refund01", 1000);
        Control.ok(control.post("bill-layouts", "payee", merchant.payee, "layout", layout));
        String date = merchant.nextBill();
        Control.ok(control.post(
                "bill-layouts", "payee", merchant.payee, "layout", layout.equals("old") ? "current" : "old"));

        List<String> lines = BillClerk.trades(merchant, date, type);

        assertThat(BillClerk.table(lines).getFirst())
                .hasSize(columns)
                .containsEntry(coupon, type == BillType.REFUND ? "1.00" : "1.85");
        assertThat(lines.getLast()).isEqualTo(summary);
    }

    @Test
    void wechatPayGivesAFileOnlyToTheAccountThatSignsForIt() {
        var merchant = (WechatMerchant) Merchant.of("wechat", shop);
        var stranger = (WechatMerchant) Merchant.of("wechat", shop);
        merchant.paid(100);
        String url = merchant.get("/v3/bill/tradebill?bill_date=" + merchant.nextBill())
                .path("download_url")
                .asString();

        assertThat(control.send("GET", url, "").statusCode()).isEqualTo(401);
        assertThatThrownBy(() -> stranger.get(url.substring(url.indexOf("/v3"))))
                .hasMessageContaining("the token is unknown");
    }

    @Test
    void alipayFramesItsRowsWithTheAccountAndTotals() throws IOException {
        var merchant = (AlipayMerchant) Merchant.of("alipay", shop);
        merchant.pay("payment1", 1850, merchant.payCode("coupon"));
        merchant.refund("payment1", 1850, "refund01", 1000);
        String date = merchant.nextBill();

        var files = BillClerk.files(merchant, date, "trade");

        String stem = merchant.payee + "0156_" + date.replace("-", "") + "_业务明细";
        assertThat(files.keySet()).containsExactly(stem + ".csv", stem + "(汇总).csv");
        assertThat(files.firstEntry().getValue())
                .startsWith("#支付宝业务明细查询", "#账号：[" + merchant.payee + "0156]")
                .contains("#交易合计：1笔，商家实收共18.50元，商家优惠共0.00元", "#退款合计：1笔，商家实收退款共-10.00元，商家优惠退款共0.00元");
        assertThat(BillClerk.table(files.firstEntry().getValue()).getFirst())
                .hasSize(25)
                .containsEntry("商品名称", "奶茶")
                .containsEntry("支付宝红包（元）", "1.85");
        assertThat(BillClerk.table(files.lastEntry().getValue()).getLast())
                .hasSize(12)
                .containsEntry("实收净额（元）", "8.45");
    }

    @Test
    void theMerchantsTextStaysInItsCell() throws IOException {
        String subject = "tea,`\"iced\"\nlarge";
        var wechat = (WechatMerchant) Merchant.of("wechat", shop);
        wechat.post(
                "/v3/pay/transactions/native",
                Json.object()
                        .put("appid", wechat.credential("app_id"))
                        .put("mchid", wechat.payee)
                        .put("description", subject)
                        .put("out_trade_no", "payment1")
                        .put("notify_url", shop.url())
                        .set("amount", Json.object().put("total", 100))
                        .toString());
        var alipay = (AlipayMerchant) Merchant.of("alipay", shop);
        var order = new AlipayTradePrecreateRequest();
        order.setBizContent(AlipayMerchant.sale("payment1", 100, "subject", subject));
        alipay.execute(order);
        var billedAsPaid = Map.of("kind", "state", "number", "payment1");

        assertThat(BillClerk.trades(wechat, wechat.nextBill(billedAsPaid), BillType.ALL)
                        .get(1))
                .contains(",`tea\\ `\\\"iced\\\"\\nlarge,`");
        assertThat(BillClerk.files(alipay, alipay.nextBill(billedAsPaid), "trade")
                        .firstEntry()
                        .getValue()
                        .get(5))
                .contains(",\"tea,`\"\"iced\"\" large\",");
    }

    @Test
    void unionpayLinksAnAdjustmentToItsPaymentByTraceNumberAndTime() throws IOException {
        var merchant = (UnionpayMerchant) Merchant.of("unionpay", shop);
        Map<String, String> payment = merchant.call("00", "00", merchant.paid(1850));
        merchant.nextBill();
        String date = merchant.nextBill(Map.of("kind", "adjustment", "number", payment.get("orderId"), "amount", -300));

        var file = BillClerk.files(merchant, date).lastEntry();

        assertThat(file.getKey()).matches("INN" + date.substring(2).replace("-", "") + "\\d\\dZME_" + merchant.payee);
        String line = file.getValue().getFirst();
        assertThat(line).hasSize(339);
        assertThat(line.substring(90, 107)).isEqualTo(payment.get("traceNo") + " " + payment.get("traceTime"));
        assertThat(BillClerk.signed(line, 140)).isEqualTo(-300);
    }
}
