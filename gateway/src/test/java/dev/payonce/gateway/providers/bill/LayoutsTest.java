package dev.payonce.gateway.providers.bill;

import static dev.payonce.gateway.providers.bill.BillFiles.gzip;
import static dev.payonce.gateway.providers.bill.BillFiles.read;
import static dev.payonce.gateway.providers.bill.BillFiles.zip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.providers.bill.BillFiles.Read;
import dev.payonce.gateway.providers.bill.BillRow.Kind;
import dev.payonce.gateway.support.TestProviders;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LayoutsTest {
    private static final LocalDate DAY = LocalDate.of(2026, 3, 19);

    @Test
    @EnabledIfEnvironmentVariable(named = "PAYONCE_SAMPLES", matches = ".+")
    void weChatPaysOwnBillGivesItsKnownTotals() throws IOException {
        var rows = new ArrayList<BillRow>();

        BillSummary bill =
                Bills.read(Path.of(System.getenv("PAYONCE_SAMPLES"), "wechat-ALL-current-45rows.csv"), rows::add);

        assertThat(bill)
                .isEqualTo(new BillSummary(
                        TestProviders.WECHAT, BillKind.TRADES, "1921000401", null, 45, 31, 47, 14, 14, 8, 0, 0));
        assertThat(rows).extracting(BillRow::line).startsWith(2L).endsWith(46L);
        assertThat(rows.getFirst().time()).isEqualTo("2019-02-18T21:01:46Z");
    }

    @ParameterizedTest
    @CsvSource({
        "WECHAT, WECHAT, TRADES, 1900000001,",
        "WECHAT_OLD, WECHAT, TRADES, 1900000001,",
        "WECHAT_FUNDS, WECHAT, FUNDS, ,",
        "ALIPAY, ALIPAY, TRADES, 2088000000000001, 2026-03-19",
        "ALIPAY_FUNDS, ALIPAY, FUNDS, 2088000000000001, 2026-03-19",
        "UNIONPAY, UNIONPAY, TRADES, 777290058100001, 2026-03-19"
    })
    void eachLayoutGivesItsRowsAndSaysWhoseItIs(
            Sample sample, Provider provider, BillKind kind, String account, LocalDate date) {
        List<BillRow> rows = sample.rows(1, 3);

        Read bill = read(sample, sample.text(rows));

        assertThat(bill.rows()).isEqualTo(rows);
        long paid = rows.get(0).amount() + rows.get(1).amount();
        long fees = rows.stream().mapToLong(BillRow::fee).sum();
        assertThat(bill.summary())
                .isEqualTo(new BillSummary(
                        provider,
                        kind,
                        account,
                        date,
                        3,
                        2,
                        paid,
                        1,
                        rows.get(2).amount(),
                        fees,
                        0,
                        0));
    }

    @ParameterizedTest
    @EnumSource
    void aDayWithoutRowsIsAnEmptyBill(Sample sample) throws IOException {
        assertThat(read("bill", zip(Map.of(Sample.ZM, sample.bytes(sample.text(List.of())))))
                        .summary()
                        .rows())
                .isZero();
    }

    @Test
    void aGzippedBillReadsTheSame() throws IOException {
        List<BillRow> rows = Sample.WECHAT.rows(2, 2000);
        assertThat(read("bill", gzip(Sample.WECHAT.bytes(Sample.WECHAT.text(rows))))
                        .rows())
                .isEqualTo(rows);
    }

    @Test
    void alipaysDetailsAreFoundBesideItsSummary() throws IOException {
        List<BillRow> rows = Sample.ALIPAY.rows(3, 5);
        byte[] summary = Sample.ALIPAY.bytes("#支付宝业务汇总查询\n门店编号,门店名称,交易订单总笔数\n合计,,4\n");
        byte[] details = Sample.ALIPAY.bytes(Sample.ALIPAY.text(rows));

        assertThat(read("bill", zip(Map.of("业务明细(汇总).csv", summary, "业务明细.csv", details)))
                        .rows())
                .isEqualTo(rows);
        assertThatThrownBy(() -> read("bill", summary)).hasMessageContaining("summary (汇总)");
    }

    @Test
    void unionPaysAdjustmentsLeadBackToTheirPaymentByItsTrace() throws IOException {
        List<BillRow> rows = Sample.UNIONPAY.rows(4, 1);
        byte[] day = Sample.UNIONPAY.bytes(Sample.UNIONPAY.text(rows));
        String trace = rows.getFirst().trace();
        byte[] disputes = Sample.record(
                        339,
                        Map.of(
                                0,
                                "E23",
                                28,
                                "654321 1231235959",
                                66,
                                "000000001000",
                                90,
                                trace.substring(0, 6) + " " + trace.substring(6),
                                126,
                                "C000000000006 D000000000994",
                                170,
                                "777290058100001"))
                .getBytes(UTF_8);

        Read bill = read(
                "bill",
                zip(Map.of(
                        Sample.ZM,
                        day,
                        Sample.ZM.replace("ZM", "ZME"),
                        disputes,
                        Sample.ZM.replace("ZM", "PED"),
                        day)));

        var adjustment = new BillRow(
                0,
                Kind.ADJUSTMENT,
                false,
                "",
                "",
                "",
                trace,
                1000,
                -6,
                Instant.parse("2025-12-31T15:59:59Z"),
                false,
                0,
                null);
        assertThat(bill.rows()).containsExactlyInAnyOrder(rows.getFirst(), adjustment);
        assertThat(bill.summary().date()).isEqualTo(DAY);
        assertThat(read("renamed", disputes).summary().othersNet()).isEqualTo(-1000);
    }

    @Test
    void amountsAreGrossAndAReversalKeepsItsPaymentsNumber() {
        Read bill = read(Sample.WECHAT, """
                商户号,交易时间,微信订单号,商户订单号,交易状态,应结订单金额,微信退款单号,商户退款单号,退款金额,退款状态,商品名称,手续费,订单金额,申请退款金额
                `19,`2026-03-19 10:00:00,`421,`P1,`SUCCESS,`15.00,`0,`0,`0.00,`,`tea, large,hot,`0.09000,`19.90,`0.00
                `19,`2026-03-19 10:01:00,`421,`P1,`REFUND,`0.00,`501,`R1,`0.02,`PROCESSING,`tea,`0.00000,`0.00,`0.03
                `19,`2026-03-19 10:02:00,`422,`P2,`REVOKED,`0.00,`0,`0,`5.00,`,`tea,`-0.03000,`0.00,`5.00
                总交易单数,应结订单总金额,退款总金额,手续费总金额,订单总金额,申请退款总金额
                `3,`15,`5.02,`0.06,`19.9,`5.03
                """);

        assertThat(bill.rows())
                .extracting(BillRow::kind, BillRow::no, BillRow::amount, BillRow::fee, BillRow::pending)
                .containsExactly(
                        tuple(Kind.PAYMENT, "P1", 1990L, 9L, false),
                        tuple(Kind.REFUND, "R1", 3L, 0L, true),
                        tuple(Kind.REVERSAL, "P2", 500L, -3L, false));
    }

    @Test
    void aCommaInWeChatPaysTextSurvivesASpreadsheetThatPadsEveryRow() {
        List<BillRow> rows = Sample.WECHAT.rows(6, 3);
        String padded = Sample.WECHAT.text(rows).replace("\r\n", ",\r\n").replaceFirst("奶茶(.*),\r", "奶茶,大杯$1\r");
        assertThat(read(Sample.WECHAT, padded).rows()).isEqualTo(rows);
    }

    @Test
    void weChatPaysBillsOfOneSideAreReadToo() {
        assertThat(read(Sample.WECHAT, """
                交易时间,商户号,微信订单号,商户订单号,交易状态,应结订单金额,手续费,订单金额
                `2026-03-19 10:00:00,`19,`421,`P1,`SUCCESS,`3.00,`0.02000,`3.00
                总交易单数,应结订单总金额,手续费总金额,订单总金额
                `1,`3.00,`0.02,`3.00
                """).summary().paymentsTotal()).isEqualTo(300);
        assertThat(read(Sample.WECHAT, """
                交易时间,商户号,微信订单号,商户订单号,交易状态,总金额,退款申请时间,微信退款单号,商户退款单号,退款金额,手续费
                `2026-03-01 10:00:00,`19,`421,`P1,`REFUND,`0.00,`2026-03-19 00:00:00,`501,`R1,`3.00,`-0.02000
                总交易单数,总交易额,总退款金额,手续费总金额
                `1,`0.00,`3.00,`-0.02
                """).rows())
                .extracting(BillRow::amount, BillRow::time)
                .containsExactly(tuple(300L, Sample.MIDNIGHT));
    }

    @Test
    void alipaysDiscountsAndUnescapedQuotesPassAndAMonthHasNoDate() {
        Read bill = read(Sample.ALIPAY, """
                #起始日期：[2026年03月01日 00:00:00]   终止日期：[2026年04月01日 00:00:00]
                支付宝交易号,商户订单号,业务类型,商品名称,完成时间,订单金额（元）,商家实收（元）,商家优惠（元）,退款批次号/请求号,服务费（元）,备注
                21\t,P1\t,交易\t,"Tea" for two,2026-03-19 10:00:00,19.90,14.90,5.00,\t,-0.09
                21\t,P1\t,退款\t,"tea, hot"\t,2026-03-19 10:01:00,-19.90,-14.90,-5.00,P1\t,0.09,
                #交易合计：1笔，商家实收共14.90元，商家优惠共5.00元
                #退款合计：1笔，商家实收退款共-14.90元，商家优惠退款共-5.00元
                """);

        assertThat(bill.rows())
                .extracting(BillRow::kind, BillRow::amount, BillRow::fee)
                .containsExactly(tuple(Kind.PAYMENT, 1990L, 9L), tuple(Kind.REVERSAL, 1990L, -9L));
        assertThat(bill.summary().date()).isNull();
    }

    @ParameterizedTest
    @CsvSource({"扣除交易手续费, FEE", "商家转账, PAYOUT", "提现, WITHDRAWAL", "分账, OTHER", "交易, OTHER"})
    void moneyThatLeavesAFundStatementIsSortedByItsType(String type, Kind kind) {
        String text = Sample.WECHAT_FUNDS.text(Sample.WECHAT_FUNDS.rows(5, 3)).replace("`退款", "`" + type);
        assertThat(read(Sample.WECHAT_FUNDS, text).rows().getLast().kind()).isEqualTo(kind);
    }
}
