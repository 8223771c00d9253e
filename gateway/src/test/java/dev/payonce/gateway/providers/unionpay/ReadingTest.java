package dev.payonce.gateway.providers.unionpay;

import static dev.payonce.gateway.providers.channel.Dispatches.kind;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.Outcome.Rejected;
import dev.payonce.gateway.core.instruction.Outcome.Succeeded;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.channel.ScriptedWire;
import dev.payonce.gateway.providers.channel.TestAuthority;
import dev.payonce.gateway.providers.connector.Form;
import dev.payonce.gateway.providers.unionpay.Script.Call;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What each signed code is taken to mean, and what is sent. */
class ReadingTest {
    private static final String FAILURES = "01 30 33 38 43 60 61 62 63 65 66 67 68 69 73 78 80 81";

    private final ScriptedWire wire = Script.wire(Map.of());

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PAY          | respCode     | Hinted    | 00 A6
            PAY          | respCode     | Waiting   | 05 70 83
            PAY          | respCode     | Unknown   | 03 04 06 12 34 37 42 74 75 ZZ 0
            PAY          | respCode     | Rejected  | 02 10 11 13 31 32 39
            PAY          | respCode     | Declined  | FAILURES 64
            ORDER        | respCode     | Waiting   | 00
            ORDER        | respCode     | Unknown   | 03 04 05 06 12 ZZ
            ORDER        | respCode     | Rejected  | FAILURES 02 10 11 13 31 32 39
            QUERY        | respCode     | NotFound  | 34
            QUERY        | respCode     | Unknown   | FAILURES 00 02 03 11 37 64 ZZ
            QUERY        | origRespCode | Succeeded | 00 A6
            QUERY        | origRespCode | Waiting   | 05 70 83
            QUERY        | origRespCode | Unknown   | 03 04 06 12 34 35 42 45 74 75 ZZ
            QUERY        | origRespCode | Declined  | FAILURES 31 32 39 64
            ORDER_QUERY  | origRespCode | Succeeded | 00
            ORDER_QUERY  | origRespCode | Waiting   | FAILURES 05 64
            CLOSE        | origRespCode | Succeeded | 00 A6
            CLOSE        | origRespCode | NotFound  | 05 64
            CLOSE        | respCode     | NotFound  | 34
            CLOSE        | respCode     | Unknown   | 03 04 06 37
            REVERSE      | respCode     | Declined  | 00
            REVERSE      | respCode     | NotFound  | 34
            REVERSE      | respCode     | Hinted    | 12 45
            REVERSE      | respCode     | Rejected  | 01 11 35 36 39
            REVERSE      | respCode     | Unknown   | 03 04 05 06 37 ZZ
            REFUND       | respCode     | Hinted    | 00
            REFUND       | respCode     | Waiting   | 05 12
            REFUND       | respCode     | Rejected  | 02 10 11 13 31 32 34 39 45
            REFUND       | respCode     | Stuck     | 42 64 74 75
            REFUND       | respCode     | Unknown   | 03 04 06 37 ZZ
            REFUND_QUERY | respCode     | NotFound  | 34
            REFUND_QUERY | origRespCode | Succeeded | 00 A6
            REFUND_QUERY | origRespCode | Waiting   | 05
            REFUND_QUERY | origRespCode | Declined  | FAILURES 35 36 64
            REFUND_QUERY | origRespCode | Stuck     | 42 45 74 75
            """)
    void readsEachCode(Call call, String field, String outcome, String codes) throws IOException {
        for (String code : codes.replace("FAILURES", FAILURES).split(" ", -1)) {
            assertThat(kind(read(call, field + "=" + code))).as(code).isEqualTo(outcome);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            QUERY        | origRespCode=00 txnType=99
            QUERY        | origRespCode=00 txnAmt=
            QUERY        | origRespCode=00 queryId=
            QUERY        | origRespCode=00 currencyCode=840
            QUERY        | origRespCode=64 orderId=
            REFUND_QUERY | origRespCode=00 txnType=01
            REVERSE      | txnType=01
            ORDER        | qrCode=
            """)
    void anAnswerThatIsIncompleteOrAboutSomethingElseIsUnknown(Call call, String fields) throws IOException {
        assertThat(kind(read(call, fields))).isEqualTo("Unknown");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            REFUND,  respCode=34,     Declined
            REFUND,  origRespCode=00, Succeeded
            REFUND,  origRespCode=05, Waiting
            REFUND,  respCode=37,     Unknown
            REVERSE, respCode=34,     NotFound
            REVERSE, respCode=37,     Rejected
            """)
    void aRefusalOverTheOriginalIsCheckedByAQuery(Call call, String found, String outcome) throws IOException {
        wire.following(
                request -> Script.signed(call.answer(request.get("txnType").equals("00") ? found : "respCode=35")));

        assertThat(kind(call.make(wire.connector))).isEqualTo(outcome);
    }

    @Test
    void aFailedTryOnAQrCodeIsFinalOnlyWellAfterItExpired() throws IOException {
        wire.now = TestAuthority.NOW.plusSeconds(630);
        assertThat(kind(read(Call.ORDER_QUERY, "origRespCode=64"))).isEqualTo("Waiting");

        wire.now = TestAuthority.NOW.plusSeconds(660);
        assertThat(kind(read(Call.ORDER_QUERY, "origRespCode=64"))).isEqualTo("Declined");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            txnType=01,      Succeeded
            txnType=04,      Succeeded
            txnType=31,      Unknown
            txnType=99,      Unknown
            respCode=A6,     Hinted
            respCode=64,     Hinted
            respCode=ZZ,     Unknown
            settleDate=,     Hinted
            origRespCode=64, Hinted
            """)
    void readsEachCallback(String fields, String outcome) throws IOException {
        Form notice = Script.sign(ScriptedWire.fields(Script.MESSAGE, fields), Script.UNIONPAY);

        assertThat(kind(wire.callback(notice.encoded()).orElseThrow())).isEqualTo(outcome);
    }

    @Test
    void echoesTheMessageAndKeepsItsTraceButNoSecret() throws IOException {
        Map<String, String> fields = Call.QUERY.answer(
                "origRespCode=00 traceNo=784649 traceTime=0801120000 accNo=card reserved={a=1&b=[2&3]} qrNo=x respMsg=码"
                        + Script.DIGITS);
        fields.put("empty", "");

        ProviderReport report = wire.answering(Script.signed(fields)).query(Script.SCAN);

        assertThat(report.outcome()).isEqualTo(new Succeeded("282608011200007846498", null));
        assertThat(report.echo()).isEqualTo(new ReportedTerms("THEIRS", "777290058100002", Money.fen(1991), "TEA-2"));
        assertThat(report.raw())
                .contains("traceNo=784649", "traceTime=0801120000", "settleDate=0801", "{a=1&b=[2&3]}", "queryId=2826")
                .doesNotContain(Script.DIGITS, "accNo", "qrNo", "signature", "CERTIFICATE");
    }

    @ParameterizedTest
    @EnumSource
    void everyCallNamesTheTimeOfRecordHoweverLateItIsMade(Call call) throws IOException {
        wire.now = TestAuthority.NOW.plus(Duration.ofDays(2));
        call.make(wire.connector);

        assertThat(wire.requests).hasSize(1);
        Form request = wire.requests.getFirst();
        assertThat(request.get("txnTime")).isEqualTo("20260801120000");
        assertThat(request.get("certId"))
                .isEqualTo(Script.MERCHANT.certificate().getSerialNumber().toString());
        assertThat(request.get("payTimeout")).isEqualTo(call == Call.ORDER ? "20260801121000" : "");
    }

    @Test
    void anotherFlowIsRejectedWithoutACall() throws IOException {
        assertThat(wire.connector.send(Script.MAKE.order(Flow.APP)).outcome())
                .isEqualTo(new Rejected("FLOW_NOT_SUPPORTED"));
        assertThat(wire.requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "pkcs12, nonsense",
        "pkcs12_password, wrong",
        "root_certificate, nonsense",
        "environment, live",
        "term_id, 1",
        "merId, 1"
    })
    void credentialsThatCannotWorkAreRefusedByName(String name, String value) {
        assertThatThrownBy(() -> Script.wire(Map.of(name, value)))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith(name + " ");
    }

    private ProviderReport read(Call call, String fields) throws IOException {
        return call.make(wire.answering(Script.signed(call.answer(fields))));
    }
}
