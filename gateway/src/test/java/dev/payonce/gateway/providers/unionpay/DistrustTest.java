package dev.payonce.gateway.providers.unionpay;

import static dev.payonce.gateway.providers.channel.Dispatches.kind;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.instruction.Outcome.Succeeded;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.providers.channel.ScriptedWire;
import dev.payonce.gateway.providers.channel.TestAuthority;
import dev.payonce.gateway.providers.connector.Form;
import dev.payonce.gateway.providers.unionpay.Script.Call;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing that UnionPay did not sign settles anything, and nothing throws. */
class DistrustTest {
    private static final Map<String, String> PAID = Call.QUERY.answer("origRespCode=00");

    private final ScriptedWire wire = Script.wire(Map.of());

    @Property(seed = "1", tries = 300)
    void anAlteredAnswerIsUnknown(@ForAll Call call, @ForAll long seed) throws IOException {
        String answer = Script.signed(call.answer("origRespCode=00"));
        var random = new Random(seed);
        String altered = ScriptedWire.spoil(answer, 1 + random.nextInt(answer.indexOf("&signature=") - 1), random);

        ProviderReport report = call.make(wire.answering(altered));

        assertThat(kind(report)).isEqualTo("Unknown");
        assertThat(report.echo()).isEqualTo(ReportedTerms.NONE);
    }

    @Property(seed = "1", tries = 300)
    void anAlteredCallbackIsRefusedOrSaysTheSame(@ForAll long seed) throws IOException {
        String notice = Script.sign(Call.PAY.answer(""), Script.UNIONPAY).encoded();
        ProviderReport original = wire.callback(notice).orElseThrow();
        var random = new Random(seed);

        // The case of an escape is not signed.
        wire.callback(ScriptedWire.spoil(notice, random.nextInt(notice.length()), random))
                .ifPresent(report -> assertThat(report).isEqualTo(original));
    }

    @Property(seed = "1", tries = 200)
    void junkIsUnknown(@ForAll Call call, @ForAll String junk) throws IOException {
        assertThat(kind(call.make(wire.answering(junk)))).isEqualTo("Unknown");
        assertThat(kind(call.make(wire.answering("version=5.1.0&signMethod=01&signature=x&signPubKeyCert=" + junk))))
                .isEqualTo("Unknown");
        assertThat(wire.callback(junk)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aSignedFieldOfNonsenseNeverThrowsOrReachesTheRecordWhole(Call call) throws IOException {
        for (String name : PAID.keySet()) {
            for (String value : ScriptedWire.nonsense()) {
                Map<String, String> fields = call.answer("origRespCode=00");
                fields.put(name, value);

                ProviderReport report = call.make(wire.answering(Script.signed(fields)));

                assertThat(report.toString()).doesNotContain("\0").hasSizeLessThan(5000);
                if (Set.of("respCode", "txnAmt", "version", "signMethod").contains(name)) {
                    assertThat(kind(report)).isEqualTo("Unknown");
                }
            }
        }
    }

    @Test
    void aForgedChainIsRefused() throws IOException {
        TestAuthority selfSigned = TestAuthority.root(Script.UNIONPAYS_NAME);
        TestAuthority underLookAlikes =
                TestAuthority.root("CFCA CS CA").intermediate("CFCA OCA1").leaf(Script.UNIONPAYS_NAME);
        TestAuthority issuedByAMerchant = Script.MERCHANT.leaf(Script.UNIONPAYS_NAME);
        var stolenCertificate = new TestAuthority(Script.MERCHANT.keys(), Script.UNIONPAY.certificate());

        for (TestAuthority forger : List.of(selfSigned, underLookAlikes, issuedByAMerchant, stolenCertificate)) {
            assertThat(believes(wire, forger)).isFalse();
        }
        assertThat(believes(wire, Script.UNIONPAY)).isTrue();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            041@Z1@中国银联股份有限公司@1,       true,  true
            041@Z1@00040000:SIGN@1,           false, true
            041@Z1@奶茶店@1,                   false, false
            041@中国银联股份有限公司@奶茶店@1,    false, false
            041@Z1@中国银联股份有限公司奶茶店@1,  false, false
            中国银联股份有限公司,                false, false
            """)
    void theOwnerMustBeUnionPay(String name, boolean inProduction, boolean inTest) throws IOException {
        TestAuthority signer = Script.ISSUER.leaf(name);

        assertThat(believes(wire, signer)).isEqualTo(inProduction);
        assertThat(believes(Script.wire(Map.of("environment", "test")), signer)).isEqualTo(inTest);
    }

    @Test
    void aCertificateThatWasBelievedStillExpires() throws IOException {
        assertThat(believes(wire, Script.UNIONPAY)).isTrue();

        wire.now = TestAuthority.END.plusSeconds(1);
        assertThat(believes(wire, Script.UNIONPAY)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"version=5.0.0", "signMethod=11", "signMethod=12", "signMethod="})
    void otherVersionsAndSignMethodsAreRefused(String field) throws IOException {
        assertThat(wire.callback(
                        Script.sign(Call.PAY.answer(field), Script.UNIONPAY).encoded()))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "PAY, Unknown",
        "ORDER, Rejected",
        "QUERY, Unknown",
        "CLOSE, Unknown",
        "REVERSE, Unknown",
        "REFUND, Stuck"
    })
    void anUnsignedRefusalCountsOnlyWhereItCannotLoseMoney(Call call, String outcome) throws IOException {
        assertThat(kind(call.make(wire.answering("respCode=11&respMsg=验证签名失败"))))
                .isEqualTo(outcome);
    }

    @Test
    void aSignedAnswerUnderAnErrorStatusIsUnknown() throws IOException {
        wire.status = 500;

        assertThat(kind(wire.answering(Script.signed(PAID)).query(Script.SCAN))).isEqualTo("Unknown");
    }

    /** The answers hold no issuer, so their own certificate stands in for the root. */
    @ParameterizedTest
    @CsvSource({"query, QUERY, Succeeded", "refund, REFUND, Hinted", "void, REFUND, Hinted"})
    @EnabledIfEnvironmentVariable(named = "PAYONCE_SAMPLES", matches = ".+")
    void answersFromUnionPaysTestGatewayVerifyUntilAnyCharacterChanges(String name, Call call, String outcome)
            throws IOException {
        String answer = Files.readString(
                Path.of(System.getenv("PAYONCE_SAMPLES"), "unionpay-signed-" + name + "-response.txt"));
        String pem = answer.substring(answer.indexOf("-----BEGIN"), answer.indexOf("&signature="));
        ScriptedWire recorded = Script.wire(Map.of("root_certificate", pem, "intermediate_certificate", pem));
        assertThat(kind(call.make(recorded.answering(answer))))
                .as("once expired")
                .isEqualTo("Unknown");

        recorded.now = Instant.parse("2024-01-05T09:00:00Z");
        ProviderReport report = call.make(recorded.connector);
        assertThat(kind(report)).isEqualTo(outcome);
        assertThat(report.echo().amount()).isEqualTo(Money.fen(1));

        assertThat(kind(call.make(recorded.answering(answer.replace("\r\n", "\n")))))
                .isEqualTo("Unknown");
        // Base64 ignores the low bits of its last digit, so the change is to a high one.
        for (int at = 0; at < answer.length(); at++) {
            String altered = answer.substring(0, at) + (char) (answer.charAt(at) ^ 0x20) + answer.substring(at + 1);
            assertThat(kind(call.make(recorded.answering(altered))))
                    .as("character %d", at)
                    .isEqualTo("Unknown");
        }
    }

    private static boolean believes(ScriptedWire wire, TestAuthority signer) throws IOException {
        Form message = Script.sign(PAID, signer);
        boolean asAnswer =
                wire.answering(message.text(Set.of())).query(Script.SCAN).outcome() instanceof Succeeded;
        assertThat(wire.callback(message.encoded()).isPresent()).isEqualTo(asAnswer);
        return asAnswer;
    }
}
