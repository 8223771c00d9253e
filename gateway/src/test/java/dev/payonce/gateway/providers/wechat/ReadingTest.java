package dev.payonce.gateway.providers.wechat;

import static dev.payonce.gateway.providers.wechat.Script.callback;
import static dev.payonce.gateway.providers.wechat.Script.error;
import static dev.payonce.gateway.providers.wechat.Script.refund;
import static dev.payonce.gateway.providers.wechat.Script.signed;
import static dev.payonce.gateway.providers.wechat.Script.trade;
import static dev.payonce.gateway.providers.wechat.Script.unsigned;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Money;
import java.io.IOException;
import java.time.Instant;
import java.util.Currency;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What each of WeChat Pay's states and codes means. */
class ReadingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # state    | of a pay code              | of an order
            SUCCESS    | Succeeded                  | Succeeded
            REFUND     | Succeeded                  | Succeeded
            NOTPAY     | Waiting                    | Waiting
            USERPAYING | Waiting                    | Waiting
            ACCEPT     | Waiting                    | Waiting
            PAYERROR   | Declined PAYERROR, reverse | Waiting
            CLOSED     | Declined CLOSED            | Declined CLOSED
            REVOKED    | Declined REVOKED           | Declined REVOKED
            FROZEN     | Unknown                    | Unknown
            success    | Unknown                    | Unknown
            """)
    void readsEveryStateOfATrade(String state, String ofPayCode, String ofOrder) throws IOException {
        Reply reply = signed(200, trade(state));

        assertThat(brief(answer(Call.PAY_CODE, reply))).isEqualTo(ofPayCode);
        assertThat(brief(answer(Call.QUERY_PAY_CODE, reply))).isEqualTo(ofPayCode);
        assertThat(brief(answer(Call.QUERY_ORDER, reply))).isEqualTo(ofOrder);
        assertThat(brief(told(callback("TRANSACTION.SUCCESS", trade(state))))).isEqualTo(ofOrder);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SUCCESS    | Succeeded
            PROCESSING | Waiting
            ABNORMAL   | Stuck ABNORMAL
            CLOSED     | Declined CLOSED
            FROZEN     | Unknown
            """)
    void readsEveryStateOfARefund(String state, String expected) throws IOException {
        Reply reply = signed(200, refund("status", state));

        assertThat(brief(answer(Call.REFUND, reply))).isEqualTo(expected);
        assertThat(brief(answer(Call.QUERY_REFUND, reply))).isEqualTo(expected);
        assertThat(brief(told(callback("REFUND." + state, refund("refund_status", state)))))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # call         | HTTP | code                  | signed   | unsigned; a * stands for the code
            PAY_CODE       | 202 | USERPAYING            | Waiting    | Unknown
            PAY_CODE       | 400 | USERPAYING            | Waiting    | Hinted
            PAY_CODE       | 400 | AUTH_CODE_INVALID     | Declined * | Hinted *
            PAY_CODE       | 400 | AUTHCODEEXPIRE        | Declined * | Hinted *
            PAY_CODE       | 400 | AUTH_CODE_ERROR       | Declined * | Hinted *
            PAY_CODE       | 500 | AUTH_CODE_INVALID     | Unknown    | Unknown
            PAY_CODE       | 200 | AUTH_CODE_INVALID     | Unknown    | Unknown
            PAY_CODE       | 400 | ORDER_CLOSED          | Declined * | Hinted *
            PAY_CODE       | 400 | ORDERREVERSED         | Declined * | Hinted *
            PAY_CODE       | 403 | NOTENOUGH             | Hinted *   | Hinted *
            PAY_CODE       | 403 | NOT_ENOUGH            | Hinted *   | Hinted *
            PAY_CODE       | 403 | TRADE_ERROR           | Hinted *   | Hinted *
            PAY_CODE       | 403 | ACCOUNTERROR          | Hinted *   | Hinted *
            PAY_CODE       | 403 | RULE_LIMIT            | Hinted *   | Hinted *
            PAY_CODE       | 400 | NOTSUPORTCARD         | Hinted *   | Hinted *
            PAY_CODE       | 400 | BUYER_MISMATCH        | Hinted *   | Hinted *
            PAY_CODE       | 400 | PARAM_ERROR           | Hinted *   | Hinted *
            PAY_CODE       | 400 | INVALID_REQUEST       | Hinted *   | Hinted *
            PAY_CODE       | 400 | ORDERPAID             | Hinted     | Hinted
            PAY_CODE       | 400 | ORDER_PAID            | Hinted     | Hinted
            PAY_CODE       | 403 | OUT_TRADE_NO_USED     | Hinted     | Hinted
            PAY_CODE       | 403 | NO_AUTH               | Rejected * | Hinted *
            PAY_CODE       | 400 | APPID_MCHID_NOT_MATCH | Rejected * | Hinted *
            PAY_CODE       | 400 | MCH_NOT_EXISTS        | Rejected * | Hinted *
            ORDER          | 400 | PARAM_ERROR           | Rejected * | Hinted *
            ORDER          | 400 | INVALID_REQUEST       | Rejected * | Hinted *
            ORDER          | 403 | RULE_LIMIT            | Rejected * | Hinted *
            ORDER          | 403 | NO_AUTH               | Rejected * | Hinted *
            ORDER          | 400 | ORDER_CLOSED          | Declined * | Hinted *
            ORDER          | 400 | ORDERPAID             | Hinted     | Hinted
            ORDER          | 403 | OUT_TRADE_NO_USED     | Hinted     | Hinted
            QUERY_PAY_CODE | 404 | ORDER_NOT_EXIST       | NotFound   | NotFound
            QUERY_ORDER    | 404 | ORDERNOTEXIST         | NotFound   | NotFound
            QUERY_ORDER    | 400 | ORDER_CLOSED          | Unknown    | Unknown
            QUERY_PAY_CODE | 403 | TRADE_ERROR           | Unknown    | Unknown
            CLOSE          | 400 | ORDER_CLOSED          | Declined * | Hinted *
            CLOSE          | 400 | ORDERPAID             | Hinted     | Hinted
            CLOSE          | 404 | ORDER_NOT_EXIST       | NotFound   | NotFound
            CLOSE          | 400 | INVALID_REQUEST       | Rejected * | Hinted *
            REVERSE        | 400 | ORDERREVERSED         | Declined * | Hinted *
            REVERSE        | 404 | ORDER_NOT_EXIST       | NotFound   | NotFound
            REVERSE        | 403 | TRADE_ERROR           | Rejected * | Hinted *
            REVERSE        | 400 | REVERSE_EXPIRE        | Rejected * | Hinted *
            REVERSE        | 202 | USERPAYING            | Unknown    | Unknown
            REFUND         | 403 | NOT_ENOUGH            | Stuck *    | Unknown
            REFUND         | 403 | USER_ACCOUNT_ABNORMAL | Declined * | Unknown
            REFUND         | 404 | RESOURCE_NOT_EXISTS   | Declined * | Unknown
            REFUND         | 400 | INVALID_REQUEST       | Rejected * | Unknown
            REFUND         | 400 | PARAM_ERROR           | Rejected * | Unknown
            REFUND         | 400 | TRADE_OVERDUE         | Rejected * | Unknown
            REFUND         | 403 | NO_AUTH               | Rejected * | Unknown
            QUERY_REFUND   | 404 | RESOURCE_NOT_EXISTS   | NotFound   | NotFound
            QUERY_REFUND   | 403 | USER_ACCOUNT_ABNORMAL | Unknown    | Unknown
            """)
    void readsEveryErrorByTheCallThatItAnswers(Call call, int status, String code, String ifSigned, String ifNot)
            throws IOException {
        assertThat(brief(answer(call, signed(status, error(code))))).isEqualTo(ifSigned.replace("*", code));
        assertThat(brief(answer(call, unsigned(status, error(code))))).isEqualTo(ifNot.replace("*", code));
    }

    @ParameterizedTest
    @CsvSource({
        "500, SYSTEM_ERROR, Unknown",
        "500, SYSTEMERROR, Unknown",
        "500, BANKERROR, Unknown",
        "429, FREQUENCY_LIMITED, Unknown",
        "429, RULE_LIMIT, Unknown",
        "400, NEVER_SEEN, Unknown",
        "302, ORDER_NOT_EXIST, Unknown",
        "401, SIGN_ERROR, Rejected SIGN_ERROR"
    })
    void readsTheseAlikeWhateverTheCall(int status, String code, String expected) throws IOException {
        for (Call call : Call.values()) {
            assertThat(brief(answer(call, signed(status, error(code))))).isEqualTo(expected);
            // An unsigned refusal must not end a refund.
            assertThat(brief(answer(call, unsigned(status, error(code)))))
                    .isEqualTo(call == Call.REFUND ? expected.replace("Rejected", "Stuck") : expected);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CLOSE", "REVERSE"})
    void believesAStopOnlyWhenItIsConfirmed(Call call) throws IOException {
        String named = "{\"out_trade_no\":\"THEIRS\"}";

        assertThat(brief(answer(call, signed(204, "")))).startsWith("Declined");
        assertThat(brief(answer(call, signed(200, named)))).startsWith("Declined");
        assertThat(brief(answer(call, signed(200, trade("REVOKED"))))).startsWith("Declined");
        assertThat(brief(answer(call, signed(200, trade("SUCCESS"))))).isEqualTo("Unknown");
        assertThat(brief(answer(call, signed(202, named)))).isEqualTo("Unknown");
        assertThat(brief(answer(call, signed(200, "{}")))).isEqualTo("Unknown");
        assertThat(brief(answer(call, unsigned(204, "")))).isEqualTo("Unknown");
    }

    @Test
    void echoesTheMessagesOwnNumberPayeeAndGrossAmount() throws IOException {
        var expected = new ProviderReport(
                new Outcome.Succeeded("4200001", Instant.parse("2026-08-01T03:59:58.5Z")),
                new ReportedTerms("THEIRS", "1900000002", Money.fen(1999), "TEA-2"),
                trade("SUCCESS"));

        assertThat(answer(Call.PAY_CODE, signed(200, trade("SUCCESS")))).isEqualTo(expected);
        assertThat(told(callback("TRANSACTION.SUCCESS", trade("SUCCESS")))).isEqualTo(expected);
        assertThat(answer(Call.REFUND, signed(200, refund("status", "SUCCESS"))).echo())
                .isEqualTo(new ReportedTerms("THEIR-REFUND", null, Money.fen(700), null));
    }

    @Test
    void echoesAnotherCurrencyAsItIs() throws IOException {
        ProviderReport report =
                answer(Call.PAY_CODE, signed(200, trade("SUCCESS").replace("CNY", "HKD")));

        assertThat(report.echo().amount()).isEqualTo(new Money(1999, Currency.getInstance("HKD")));
    }

    @Test
    void keepsAnEventOfANewKindWithoutActingOnIt() throws IOException {
        ProviderReport report = told(callback("PROFITSHARING.SUCCESS", trade("SUCCESS")));

        assertThat(brief(report)).isEqualTo("Unknown");
        assertThat(report.raw()).isEqualTo(trade("SUCCESS"));
    }

    @Test
    void neverKeepsAPayCodeThatAnErrorQuotes() throws IOException {
        String quoted = "{\"code\":\"PARAM_ERROR\",\"detail\":{\"value\":\"" + Call.DIGITS + "\"}}";

        assertThat(answer(Call.PAY_CODE, signed(400, quoted)).toString())
                .contains("PARAM_ERROR", "[pay code]")
                .doesNotContain(Call.DIGITS);
    }

    private static ProviderReport answer(Call call, Reply reply) throws IOException {
        return call.make(new Script().answering(reply));
    }

    private static ProviderReport told(Reply callback) throws IOException {
        return new Script()
                .answering(unsigned(500, ""))
                .readCallback(callback.headers(), callback.body())
                .orElseThrow();
    }

    static String brief(ProviderReport report) {
        return switch (report.outcome()) {
            case Outcome.Declined(String code, boolean reverse) -> "Declined " + code + (reverse ? ", reverse" : "");
            case Outcome.Hinted hint when hint.refusal() != null -> "Hinted " + hint.refusal();
            case Outcome.Rejected(String code) -> "Rejected " + code;
            case Outcome.Stuck(String code) -> "Stuck " + code;
            default -> report.outcome().getClass().getSimpleName();
        };
    }
}
