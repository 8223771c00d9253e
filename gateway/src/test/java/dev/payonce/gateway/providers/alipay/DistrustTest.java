package dev.payonce.gateway.providers.alipay;

import static dev.payonce.gateway.providers.channel.Dispatches.kind;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.providers.alipay.Script.Call;
import dev.payonce.gateway.providers.channel.ScriptedWire;
import dev.payonce.gateway.providers.connector.Form;
import java.io.IOException;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Nothing that Alipay did not sign settles anything, and nothing throws. */
class DistrustTest {
    /** Would settle a query, a close, a cancel, a refund and a refund's query alike. */
    private static final String SETTLING =
            "trade_status=TRADE_SUCCESS retry_flag=N action=close fund_change=Y refund_fee=6.00"
                    + " refund_status=REFUND_SUCCESS out_request_no=R refund_amount=6.00 qr_code=https://qr.alipay.com/x";

    private final ScriptedWire wire = Script.wire();

    @Property(seed = "1", tries = 300)
    void anAlteredAnswerIsUnknown(@ForAll Call call, @ForAll long seed) throws IOException {
        String node = Script.trade(SETTLING);
        var random = new Random(seed);
        String altered = ScriptedWire.spoil(node, 1 + random.nextInt(node.length() - 2), random);

        ProviderReport report = call.make(
                wire.following(request -> Script.envelope(request, altered, Script.sign(node, Script.ALIPAY), "")));

        assertThat(kind(report)).isEqualTo("Unknown");
        assertThat(report.echo()).isEqualTo(ReportedTerms.NONE);
    }

    @Property(seed = "1", tries = 300)
    void anAlteredCallbackIsRefusedOrSaysTheSame(@ForAll long seed) throws IOException {
        String notice = Script.notice(ScriptedWire.fields(Script.NOTICE, ""), Script.ALIPAY);
        ProviderReport original = wire.callback(notice).orElseThrow();
        var random = new Random(seed);

        // The case of an escape, and sign_type, are not signed.
        wire.callback(ScriptedWire.spoil(notice, random.nextInt(notice.length()), random))
                .ifPresent(report -> assertThat(report)
                        .usingRecursiveComparison()
                        .ignoringFields("raw")
                        .isEqualTo(original));
    }

    @Property(seed = "1", tries = 200)
    void junkIsUnknown(@ForAll Call call, @ForAll String junk) throws IOException {
        assertThat(kind(call.make(wire.answering(junk)))).isEqualTo("Unknown");
        assertThat(kind(call.make(wire.following(request -> Script.signed(request, "{" + junk)))))
                .isEqualTo("Unknown");
        assertThat(wire.callback(junk)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aSignedFieldOfNonsenseNeverThrowsOrReachesTheRecordWhole(Call call) throws IOException {
        for (String name : ScriptedWire.fields(Script.TRADE, SETTLING + " send_pay_date=x passback_params=x")
                .keySet()) {
            for (String value : ScriptedWire.nonsense()) {
                Map<String, String> fields = ScriptedWire.fields(Script.TRADE, SETTLING);
                fields.put(name, value);

                ProviderReport report =
                        call.make(wire.following(request -> Script.signed(request, Json.write(fields))));

                assertThat(report.toString()).doesNotContain("\0").hasSizeLessThan(5000);
                if (name.equals("code") || (name.equals("total_amount") && call.compareTo(Call.REFUND) < 0)) {
                    assertThat(kind(report)).isEqualTo("Unknown");
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "PAY, Unknown",
        "ORDER, Rejected",
        "QUERY, Unknown",
        "CLOSE, Unknown",
        "CANCEL, Unknown",
        "REFUND, Stuck"
    })
    void anUnsignedRefusalCountsOnlyWhereItCannotLoseMoney(Call call, String outcome) throws IOException {
        String error = "{\"error_response\":{\"code\":\"40002\",\"sub_code\":\"isv.invalid-app-id\"}}";

        assertThat(kind(call.make(wire.answering(error)))).isEqualTo(outcome);
    }

    @Test
    void anAnswerMustBeTheOnlyOneFromAlipayToThisMethod() throws IOException {
        String paid = Script.trade(SETTLING);
        assertThat(query(request -> Script.signed(request, paid))).isEqualTo("Succeeded");

        assertThat(query(request -> Script.envelope(request, paid, "", ""))).isEqualTo("Unknown");
        assertThat(query(request -> Script.envelope(request, paid, Script.sign(paid, Script.APP), "")))
                .isEqualTo("Unknown");
        assertThat(query(_ -> Script.signed(new Form().with("method", "alipay.trade.pay"), paid)))
                .isEqualTo("Unknown");
        assertThat(query(request -> "{\"alipay_trade_query_response\":{},"
                        + Script.signed(request, paid).substring(1)))
                .isEqualTo("Unknown");
        assertThat(query(request -> Script.signed(request, paid) + " ".repeat(Form.MAX_BYTES)))
                .isEqualTo("Unknown");
        wire.status = 502;
        assertThat(query(request -> Script.signed(request, paid))).isEqualTo("Unknown");
    }

    @Test
    void slashesMayBeEscapedAfterSigning() throws IOException {
        String paid = Script.trade(SETTLING);

        assertThat(query(request -> Script.signed(request, paid).replace("/", "\\/")))
                .isEqualTo("Succeeded");
    }

    @Test
    void aCallbackThatNamesAFieldTwiceIsRefused() throws IOException {
        String notice = Script.notice(ScriptedWire.fields(Script.NOTICE, ""), Script.ALIPAY);

        assertThat(wire.callback(notice + "&body=")).isPresent();
        assertThat(wire.callback(notice + "&total_amount=0.01")).isEmpty();
    }

    @Test
    void anErrorThatQuotesTheRequestKeepsNoPayCode() throws IOException {
        ProviderReport report = wire.following(request -> Script.signed(
                        request, Json.write(Map.of("code", "40002", "sub_msg", request.get("biz_content")))))
                .send(Script.SCAN);

        assertThat(report.raw())
                .contains("auth_code")
                .doesNotContain(Script.DIGITS)
                .doesNotContain("\"sign\"");
    }

    private String query(ScriptedWire.Script script) throws IOException {
        return kind(wire.following(script).query(Script.SCAN));
    }
}
