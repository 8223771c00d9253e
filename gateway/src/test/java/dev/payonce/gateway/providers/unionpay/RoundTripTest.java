package dev.payonce.gateway.providers.unionpay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.Outcome.Succeeded;
import dev.payonce.gateway.core.instruction.Progress;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.providers.channel.FormRoundTrips;
import dev.payonce.gateway.providers.channel.TestAuthority;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RoundTripTest extends FormRoundTrips {
    RoundTripTest() throws IOException {
        super(UnionPay.PROTOCOL, "key");
    }

    @Test
    void survivesARotation() throws IOException, InterruptedException {
        assertSurvivesRotation();
    }

    @Test
    void aRefundNamesItsPurchaseByQueryIdAndIsSettledByItsCallback() throws IOException, InterruptedException {
        Dispatch order = make.order(Flow.QR);
        post("scans", open(order));
        String queryId = ((Succeeded) nextCallback().orElseThrow().outcome()).providerRef();
        Instruction was = order.instruction();
        var paid = new Progress(State.SUCCEEDED, was.recordedAt(), null, true, queryId, null, Map.of(), List.of());
        var charge = new Instruction(
                was.no(), was.reference(), was.request(), was.amount(), was.route(), was.recordedAt(), paid);
        Dispatch refund = make.refund(new Dispatch(charge, order.subject(), null, null), 1990);

        assertThat(connector.send(refund).raw()).contains("origQryId=" + queryId);

        assertPaid(nextCallback().orElseThrow(), refund);
    }

    @Test
    void theCheckSaysWhichSideIsWrong() throws IOException {
        TestAuthority stranger = TestAuthority.root("stranger");

        assertThat(connect(Map.of("pkcs12", stranger.pkcs12("pw"), "pkcs12_password", "pw"))
                        .check()
                        .orElseThrow())
                .contains("pkcs12");
        assertThat(connect(Map.of("mer_id", "777290000000000")).check().orElseThrow())
                .contains("mer_id");
        assertThat(connect(Map.of("root_certificate", stranger.pem())).check().orElseThrow())
                .contains("root_certificate");
    }
}
