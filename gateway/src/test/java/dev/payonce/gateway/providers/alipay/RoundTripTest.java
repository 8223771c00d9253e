package dev.payonce.gateway.providers.alipay;

import static dev.payonce.gateway.providers.channel.Dispatches.kind;
import static dev.payonce.gateway.providers.channel.Dispatches.number;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.providers.channel.FormRoundTrips;
import dev.payonce.gateway.providers.channel.TestAuthority;
import dev.payonce.gateway.providers.connector.Form;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"key", "certificate"})
class RoundTripTest extends FormRoundTrips {
    RoundTripTest(String mode) throws IOException {
        super(Alipay.PROTOCOL, mode);
    }

    @ParameterizedTest
    @EnumSource
    void anOrderIsPaidWithWhatThePayerWasHanded(Flow flow) throws IOException, InterruptedException {
        Dispatch order = make.order(flow);
        Map<String, String> action = open(order);

        post("scans", action.containsKey("redirect_url") ? Map.of("order_string", action.get("redirect_url")) : action);

        assertPaid(nextCallback().orElseThrow(), order);
        assertThat(kind(connector.query(order))).isEqualTo("Succeeded");
    }

    @Test
    void aTradeThatAwaitsItsPayerIsClosed() throws IOException {
        Dispatch order = make.order(Flow.IN_WALLET);
        open(order);
        assertThat(kind(connector.query(order))).isEqualTo("Waiting");

        assertThat(kind(connector.close(order))).isEqualTo("Declined");
        assertThat(kind(connector.query(order))).isEqualTo("Declined");
    }

    @Test
    void aRefundsNoticeIsNeitherAPaymentNorItsEnd() throws IOException, InterruptedException {
        Dispatch order = make.order(Flow.QR);
        post("scans", open(order));
        assertPaid(nextCallback().orElseThrow(), order);

        for (long fen : new long[] {990, 1000}) {
            Dispatch refund = make.refund(order, fen);
            connector.send(refund);

            ProviderReport notice = nextCallback().orElseThrow();
            assertThat(kind(notice)).isEqualTo("Hinted");
            assertThat(notice.echo()).isEqualTo(new ReportedTerms(number(refund), connector.payee(), null, null));
        }
    }

    @Test
    void aSignInGivesThePayerThatAnOrderNeeds() throws IOException {
        Reply redirect = get(
                connector.signInUrl(URI.create("http://127.0.0.1/back?table=7")).orElseThrow());
        Form back = Form.decode(URI.create(redirect.headers().get("location"))
                        .getRawQuery()
                        .getBytes(UTF_8))
                .orElseThrow();
        assertThat(back.get("table")).isEqualTo("7");

        String id = connector.payerId(Flow.IN_WALLET, back.get("auth_code")).orElseThrow();

        assertThat(open(make.order(Flow.IN_WALLET, new InstructionRequest.Payer(id, null, null))))
                .containsOnlyKeys("trade_no");
        assertThat(connector.payerId(Flow.IN_WALLET, back.get("auth_code"))).isEmpty();
    }

    @Test
    void survivesARotation() throws IOException, InterruptedException {
        assumeTrue(credentials.containsKey("alipay_certificate"), "Key mode has no rotation");
        assertSurvivesRotation();
    }

    @Test
    void theCheckSaysWhichSideIsWrong() throws IOException {
        TestAuthority stranger = TestAuthority.root("stranger");
        boolean keyMode = credentials.containsKey("alipay_public_key");
        Map<String, String> ours = keyMode
                ? Map.of("private_key", stranger.privateKey())
                : Map.of("private_key", stranger.privateKey(), "app_certificate", stranger.pem());
        Map<String, String> theirs = keyMode
                ? Map.of("alipay_public_key", stranger.publicKey())
                : Map.of("alipay_certificate", stranger.pem());

        assertThat(connect(ours).check().orElseThrow()).contains("private_key");
        assertThat(connect(Map.of("app_id", "2021000000000000")).check().orElseThrow())
                .contains("app_id");
        assertThat(connect(theirs).check().orElseThrow()).contains("cannot be verified");
    }
}
