package dev.payonce.gateway.providers.alipay;

import static dev.payonce.gateway.providers.channel.Dispatches.kind;
import static dev.payonce.gateway.providers.channel.Dispatches.number;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.instruction.Outcome.Declined;
import dev.payonce.gateway.core.instruction.Outcome.Succeeded;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.providers.alipay.Script.Call;
import dev.payonce.gateway.providers.channel.Dispatches;
import dev.payonce.gateway.providers.channel.ScriptedWire;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each signed state and code is taken to mean. */
class ReadingTest {
    private final ScriptedWire wire = Script.wire();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PAY          |                                     | Hinted
            PAY          | code=10003                          | Waiting
            PAY          | code=20000 sub_code=isp.unknow-error | Unknown
            PAY          | code=20001                          | Rejected
            PAY          | code=40001                          | Rejected
            PAY          | code=40002                          | Rejected
            PAY          | code=40003                          | Rejected
            PAY          | code=40005                          | Rejected
            PAY          | code=40006                          | Rejected
            PAY          | code=20000 sub_code=ACQ.PAYMENT_FAIL | Unknown
            PAY          | code=40004 sub_code=10000           | Unknown
            PAY          | code=                               | Unknown
            ORDER        | qr_code=https://qr.alipay.com/x     | Waiting
            ORDER        |                                     | Unknown
            ORDER        | code=40002                          | Rejected
            ORDER        | code=40005                          | Unknown
            QUERY        | trade_status=WAIT_BUYER_PAY         | Waiting
            QUERY        | trade_status=TRADE_SUCCESS          | Succeeded
            QUERY        | trade_status=TRADE_FINISHED         | Succeeded
            QUERY        | trade_status=TRADE_CLOSED           | Declined
            QUERY        | trade_status=TRADE_PENDING          | Unknown
            QUERY        |                                     | Unknown
            QUERY        | trade_status=TRADE_SUCCESS total_amount= | Unknown
            QUERY        | trade_status=TRADE_SUCCESS trade_no= | Unknown
            QUERY        | trade_status=TRADE_CLOSED out_trade_no= | Unknown
            QUERY        | code=40002                          | Unknown
            CLOSE        |                                     | Declined
            CLOSE        | out_trade_no=                       | Unknown
            CANCEL       | retry_flag=N action=close           | Declined
            CANCEL       | retry_flag=N action=refund          | Declined
            CANCEL       | retry_flag=N                        | NotFound
            CANCEL       | retry_flag=N action=hold            | Unknown
            CANCEL       | retry_flag=Y action=refund          | Unknown
            CANCEL       | action=refund                       | Unknown
            CANCEL       | code=40004 sub_code=ACQ.CANCEL_NOT_ALLOWED retry_flag=Y | Unknown
            CANCEL       | code=40005                          | Unknown
            CANCEL       | code=40006                          | Rejected
            REFUND       | fund_change=Y refund_fee=6.00       | Succeeded
            REFUND       | fund_change=Y refund_fee=9.00       | Hinted
            REFUND       | fund_change=Y refund_fee=6.00 out_trade_no=OTHER | Hinted
            REFUND       | fund_change=N refund_fee=6.00       | Waiting
            REFUND       | refund_fee=6.00                     | Waiting
            REFUND       | code=20000                          | Unknown
            REFUND       | code=40002                          | Rejected
            REFUND       | code=40005                          | Unknown
            REFUND_QUERY | refund_status=REFUND_SUCCESS out_request_no=R refund_amount=6 | Succeeded
            REFUND_QUERY | refund_status=REFUND_SUCCESS out_request_no=R | Unknown
            REFUND_QUERY | refund_status=REFUND_SUCCESS out_request_no=R refund_amount=6 out_trade_no=OTHER | Unknown
            REFUND_QUERY | refund_status=REFUND_LATER          | Unknown
            REFUND_QUERY |                                     | NotFound
            REFUND_QUERY | code=40004 sub_code=TRADE_NOT_EXIST | NotFound
            """)
    void readsEachState(Call call, String fields, String outcome) throws IOException {
        assertThat(kind(call.make(wire.following(request -> Script.signed(request, Script.trade(fields))))))
                .isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PAY          | Unknown            | SYSTEM_ERROR TRADE_NOT_EXIST NEVER_SEEN CONTEXT_INCONSISTENT
            PAY          | Unknown            | TRADE_BUYER_NOT_MATCH TRADE_STATUS_ERROR APPLY_PC_MERCHANT_CODE_ERROR
            PAY          | Hinted             | TRADE_HAS_SUCCESS
            PAY          | Declined           | TRADE_HAS_CLOSE PAYMENT_AUTH_CODE_INVALID
            PAY          | DeclinedAndReverse | BUYER_BALANCE_NOT_ENOUGH BUYER_BANKCARD_BALANCE_NOT_ENOUGH PAYMENT_FAIL
            PAY          | DeclinedAndReverse | NO_PAYMENT_INSTRUMENTS_AVAILABLE PAYMENT_REQUEST_HAS_RISK
            PAY          | DeclinedAndReverse | PULL_MOBILE_CASHIER_FAIL MOBILE_PAYMENT_SWITCH_OFF
            PAY          | DeclinedAndReverse | ERROR_BALANCE_PAYMENT_DISABLE BUYER_ENABLE_STATUS_FORBID
            PAY          | DeclinedAndReverse | BUYER_PAYMENT_AMOUNT_DAY_LIMIT_ERROR BUYER_PAYMENT_AMOUNT_MONTH_LIMIT_ERROR
            PAY          | Rejected           | INVALID_PARAMETER ACCESS_FORBIDDEN PARTNER_ERROR EXIST_FORBIDDEN_WORD
            PAY          | Rejected           | TOTAL_FEE_EXCEED BUYER_SELLER_EQUAL SELLER_BEEN_BLOCKED
            PAY          | Rejected           | BEYOND_PAY_RESTRICTION INVALID_STORE_ID
            ORDER        | Unknown            | SYSTEM_ERROR CONTEXT_INCONSISTENT APPLY_PC_MERCHANT_CODE_ERROR
            ORDER        | Hinted             | TRADE_HAS_SUCCESS
            ORDER        | Rejected           | ACCESS_FORBIDDEN BUYER_NOT_EXIST
            QUERY        | NotFound           | TRADE_NOT_EXIST
            QUERY        | Unknown            | SYSTEM_ERROR INVALID_PARAMETER TRADE_HAS_CLOSE PAYMENT_FAIL
            CLOSE        | NotFound           | TRADE_NOT_EXIST
            CLOSE        | Hinted             | TRADE_STATUS_ERROR REASON_TRADE_STATUS_INVALID REASON_ILLEGAL_STATUS
            CLOSE        | Unknown            | SYSTEM_ERROR
            CANCEL       | Rejected           | SELLER_BALANCE_NOT_ENOUGH TRADE_CANCEL_TIME_OUT CANCEL_NOT_ALLOWED
            CANCEL       | Rejected           | TRADE_HAS_FINISHED REASON_TRADE_BEEN_FREEZEN REASON_TRADE_REFUND_FEE_ERR
            CANCEL       | NotFound           | TRADE_NOT_EXIST
            CANCEL       | Unknown            | SYSTEM_ERROR
            REFUND       | Stuck              | SELLER_BALANCE_NOT_ENOUGH REASON_TRADE_BEEN_FREEZEN
            REFUND       | Rejected           | TRADE_NOT_EXIST INVALID_PARAMETER ACCESS_FORBIDDEN TRADE_STATUS_ERROR
            REFUND       | Unknown            | SYSTEM_ERROR DISCORDANT_REPEAT_REQUEST
            REFUND_QUERY | NotFound           | TRADE_NOT_EXIST
            REFUND_QUERY | Unknown            | SYSTEM_ERROR TRADE_NOT_ALLOW_REFUND
            """)
    void readsEachBusinessCode(Call call, String outcome, String codes) throws IOException {
        for (String code : codes.split(" ", -1)) {
            assertThat(kind(call.make(wire.following(request -> Script.signed(request, refusal(code))))))
                    .as(code)
                    .isEqualTo(outcome);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "REFUND_AMT_NOT_EQUAL_TOTAL",
                "REASON_TRADE_REFUND_FEE_ERR",
                "TRADE_HAS_FINISHED",
                "TRADE_HAS_CLOSE",
                "TRADE_NOT_ALLOW_REFUND",
                "NOT_ALLOW_PARTIAL_REFUND"
            })
    void aRefusedRefundFailsOnlyIfNoEarlierSendPaidIt(String code) throws IOException {
        assertThat(refusedRefund(code, "").outcome()).isEqualTo(new Declined("ACQ." + code));
        assertThat(kind(refusedRefund(code, "refund_status=REFUND_SUCCESS out_request_no=R refund_amount=6")))
                .isEqualTo("Succeeded");
        assertThat(kind(refusedRefund(code, "code=20000"))).isEqualTo("Unknown");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            receipt_amount=15.00                  | Succeeded
            trade_status=TRADE_FINISHED           | Succeeded
            trade_status=TRADE_CLOSED             | Declined
            trade_status=WAIT_BUYER_PAY           | Waiting
            trade_status=TRADE_PENDING            | Unknown
            out_biz_no=portal-1 refund_fee=6.00   | Unknown
            trade_status=TRADE_CLOSED gmt_refund=today | Unknown
            """)
    void readsEachCallback(String fields, String outcome) throws IOException {
        ProviderReport report = callback(fields);

        assertThat(kind(report)).isEqualTo(outcome);
        assertThat(report.echo())
                .isEqualTo(new ReportedTerms(number(Script.SCAN), "2088000000000001", Dispatches.PRICE, null));
    }

    @Test
    void anotherApplicationsCallbackIsADiscrepancy() throws IOException {
        ProviderReport report = callback("app_id=2021999999999999");

        assertThat(kind(report)).isEqualTo("Unknown");
        assertThat(report.echo().payee()).contains("2021999999999999");
    }

    @Test
    void echoesTheMessageAndNotTheRecord() throws IOException {
        String node = """
                {"code":"10000", "fund_bill_list":[{"total_amount":"9","note":"}"}], "subject":"茶 }\\" {",
                 "out_trade_no":"THEIRS","trade_no":"2026","total_amount":0.03,"passback_params":"A%26B",
                 "trade_status":"TRADE_SUCCESS","send_pay_date":"2026-08-01 00:00:01","new":null}""";

        assertThat(wire.following(request -> Script.signed(request, node)).query(Script.SCAN))
                .isEqualTo(new ProviderReport(
                        new Succeeded("2026", Instant.parse("2026-07-31T16:00:01Z")),
                        new ReportedTerms("THEIRS", null, Money.fen(3), "A&B"),
                        node));
    }

    @Property(seed = "1", tries = 300)
    void yuanConvertExactly(@ForAll @LongRange(min = 0, max = 10_000_000_000L) long fen) {
        String yuan = "%d.%02d".formatted(fen / 100, fen % 100);

        assertThat(Yuan.of(Money.fen(fen))).isEqualTo(yuan);
        assertThat(Yuan.parse(yuan)).isEqualTo(Money.fen(fen));
        assertThat(Yuan.parse(new BigDecimal(yuan).stripTrailingZeros().toPlainString()))
                .isEqualTo(Money.fen(fen));
    }

    private ProviderReport refusedRefund(String code, String found) throws IOException {
        return wire.following(request -> Script.signed(
                        request, request.get("method").endsWith("query") ? Script.trade(found) : refusal(code)))
                .send(Script.REFUND);
    }

    private ProviderReport callback(String changes) throws IOException {
        return wire.callback(Script.notice(ScriptedWire.fields(Script.NOTICE, changes), Script.ALIPAY))
                .orElseThrow();
    }

    private static String refusal(String code) {
        return Json.write(Map.of("code", "40004", "sub_code", "ACQ." + code));
    }
}
