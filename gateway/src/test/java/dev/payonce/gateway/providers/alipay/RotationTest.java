package dev.payonce.gateway.providers.alipay;

import static dev.payonce.gateway.providers.channel.Dispatches.kind;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.api.AlipayApiException;
import com.alipay.api.internal.util.AntCertificationUtil;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.providers.channel.ScriptedWire;
import dev.payonce.gateway.providers.channel.TestAuthority;
import dev.payonce.gateway.providers.channel.TestConnector;
import dev.payonce.gateway.providers.connector.Form;
import java.io.IOException;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

/** Certificate mode: which new certificates are believed, and how often they are asked for. */
class RotationTest {
    private static final TestAuthority SECOND_ROOT = TestAuthority.root("Root G3");
    private static final String UNREADABLE = TestAuthority.pem(new byte[] {0x30, 0x03, 1, 2, 3});
    private static final TestAuthority NEXT = Script.ISSUER.leaf(Script.ALIPAYS_NAME);

    static final Map<String, String> CERTIFICATE_MODE = Map.of(
            "app_id",
            "2021000000000001",
            "seller_id",
            "2088000000000001",
            "private_key",
            Script.APP.privateKey(),
            "app_certificate",
            Script.APP.pem(),
            "alipay_certificate",
            Script.ALIPAY.pem() + "\n" + Script.ISSUER.pem(),
            "alipay_root_certificate",
            String.join("\n\n", UNREADABLE, Script.ROOT.pem(), SECOND_ROOT.pem()));

    private final ScriptedWire wire = new ScriptedWire(Alipay.PROTOCOL, CERTIFICATE_MODE);

    @Test
    void requestsNameTheCertificatesAsTheOfficialSdkDoes() throws IOException {
        assertThat(query(signingWith(Script.ALIPAY))).isEqualTo("Succeeded");

        assertThat(wire.requests).hasSize(1);
        assertThat(wire.requests.getFirst().asMap())
                .containsEntry("app_cert_sn", serial(Script.APP))
                .containsEntry("alipay_root_cert_sn", serial(Script.ROOT) + "_" + serial(SECOND_ROOT));
    }

    @Test
    void manyAnswersUnderANewCertificateShareOneDownload()
            throws InterruptedException, ExecutionException, IOException {
        TestConnector connector = signingWith(NEXT);
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (var outcome : threads.invokeAll(Collections.<Callable<String>>nCopies(20, () -> query(connector)))) {
                assertThat(outcome.get()).isEqualTo("Succeeded");
            }
        }

        assertThat(query(signingWith(Script.ALIPAY))).isEqualTo("Succeeded");
        assertThat(downloads()).isOne();
    }

    @Test
    void onlyAlipaysOwnCertificateUnderTheRootAndInDateIsBelieved() throws IOException {
        TestAuthority forged =
                TestAuthority.root("Root R1").intermediate("Class 2 R1").leaf(Script.ALIPAYS_NAME);
        TestAuthority anotherMerchants = Script.ISSUER.leaf("2088000000000002-2021000000000002");
        for (TestAuthority signer : List.of(forged, anotherMerchants)) {
            wire.now = wire.now.plusSeconds(60);
            assertThat(query(signingWith(signer))).isEqualTo("Unknown");
        }
        wire.now = TestAuthority.END.plusSeconds(1);
        assertThat(query(signingWith(NEXT))).isEqualTo("Unknown");

        assertThat(downloads()).isEqualTo(3);
    }

    @Test
    void aFailedDownloadLeavesAChargeUnknownAndIsRepeatedOnlyAfterAPause() throws IOException {
        wire.following(request -> {
            if (isDownload(request)) {
                throw new IOException("Connection refused");
            }
            return answer(request, NEXT);
        });
        assertThat(kind(wire.connector.send(Script.SCAN))).isEqualTo("Unknown");
        assertThat(query(signingWith(NEXT))).isEqualTo("Unknown");
        assertThat(downloads()).isOne();

        wire.now = wire.now.plusSeconds(5);
        assertThat(query(wire.connector)).isEqualTo("Succeeded");
    }

    @Test
    void forgedCallbacksCauseFewCallsAndDoNotStopARotation() throws IOException {
        Map<String, String> paid = ScriptedWire.fields(Script.NOTICE, "");
        signingWith(Script.ALIPAY);
        for (int i = 0; i < 10; i++) {
            assertThat(wire.callback(Script.notice(paid, Script.APP))).isEmpty();
        }
        assertThat(wire.requests).hasSize(1);

        signingWith(NEXT);
        wire.now = wire.now.plusSeconds(10);
        assertThat(wire.callback(Script.notice(paid, NEXT))).isPresent();
        assertThat(wire.callback(Script.notice(paid, Script.ALIPAY))).isPresent();
    }

    private TestConnector signingWith(TestAuthority signer) {
        return wire.following(request -> answer(request, signer));
    }

    private static String answer(Form request, TestAuthority signer) {
        String content = Base64.getEncoder().encodeToString(signer.pem().getBytes(UTF_8));
        String node = isDownload(request)
                ? Json.write(Map.of("code", "10000", "alipay_cert_content", content))
                : Script.trade("trade_status=TRADE_SUCCESS");
        return Script.envelope(request, node, Script.sign(node, signer), serial(signer));
    }

    private static String query(TestConnector connector) throws IOException {
        return kind(connector.query(Script.SCAN));
    }

    private long downloads() {
        return wire.requests.stream().filter(RotationTest::isDownload).count();
    }

    private static boolean isDownload(Form request) {
        return request.get("method").endsWith("download");
    }

    private static String serial(TestAuthority holder) {
        try {
            return AntCertificationUtil.getCertSN(holder.certificate());
        } catch (AlipayApiException e) {
            throw new IllegalStateException(e);
        }
    }
}
