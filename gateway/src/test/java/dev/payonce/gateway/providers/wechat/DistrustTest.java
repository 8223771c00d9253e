package dev.payonce.gateway.providers.wechat;

import static dev.payonce.gateway.providers.wechat.Script.callback;
import static dev.payonce.gateway.providers.wechat.Script.error;
import static dev.payonce.gateway.providers.wechat.Script.signed;
import static dev.payonce.gateway.providers.wechat.Script.trade;
import static dev.payonce.gateway.providers.wechat.Script.unsigned;
import static dev.payonce.gateway.providers.wechat.Script.withHeader;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.providers.channel.TestConnector;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** Nothing that is forged, stale or malformed settles an instruction, and none of it throws. */
class DistrustTest {
    private static final Reply PAID = signed(200, trade("SUCCESS"));
    private static final Reply PAID_CALLBACK = callback("TRANSACTION.SUCCESS", trade("SUCCESS"));

    @Provide
    Arbitrary<Reply> decisive() {
        return Arbitraries.of(
                PAID,
                PAID_CALLBACK,
                signed(200, trade("REVOKED")),
                signed(200, Script.refund("status", "SUCCESS")),
                signed(400, error("ORDER_CLOSED")),
                signed(404, error("RESOURCE_NOT_EXISTS")));
    }

    @Provide
    Arbitrary<String> signatureHeaders() {
        return Arbitraries.of(PAID.headers().keySet().stream().sorted().toList());
    }

    @Provide
    Arbitrary<String> junk() {
        return Arbitraries.oneOf(
                Arbitraries.strings().ofMaxLength(40),
                Arbitraries.strings().withChars("{}[]\":,-0123456789eE.").ofMaxLength(20),
                Arbitraries.of("", "null", "[]", "{}", "[".repeat(5000), "9".repeat(5000), "1e99999999999"));
    }

    /** JSON that is neither an amount nor fit to be an id. */
    @Provide
    Arbitrary<String> oddValues() {
        return Arbitraries.of(
                "-1",
                "18.5",
                "1e3",
                "1e999",
                "9".repeat(30),
                "true",
                "[]",
                "{}",
                "\"a\\u0000b\"",
                "\"" + "x".repeat(100_000) + "\"");
    }

    @Property(seed = "1", tries = 300)
    void anAlteredBodyIsUnknown(
            @ForAll Call call,
            @ForAll("decisive") Reply reply,
            @ForAll @IntRange(max = 999) int position,
            @ForAll @IntRange(max = 7) int bit)
            throws IOException {
        byte[] body = reply.body().clone();
        body[position % body.length] ^= (byte) (1 << bit);

        assertDisbelieved(call, new Reply(reply.status(), reply.headers(), body));
    }

    @Property(seed = "2", tries = 300)
    void anAlteredSignatureHeaderIsUnknown(
            @ForAll Call call,
            @ForAll("decisive") Reply reply,
            @ForAll("signatureHeaders") String header,
            @ForAll("junk") String value)
            throws IOException {
        assertDisbelieved(call, withHeader(reply, header, value));
    }

    @Property(seed = "3", tries = 300)
    void anUnsignedMessageSettlesNothing(
            @ForAll Call call, @ForAll("decisive") Reply reply, @ForAll @IntRange(min = 200, max = 504) int status)
            throws IOException {
        var stripped = new Reply(status, Map.of(), reply.body());

        assertThat(call.make(new Script().answering(stripped)).outcome())
                .isInstanceOfAny(Outcome.Unknown.class, Outcome.Hinted.class, Outcome.NotFound.class);
        assertThat(readCallback(stripped)).isEmpty();
    }

    @Property(seed = "4", tries = 200)
    void wellSignedJunkIsUnknown(@ForAll Call call, @ForAll("junk") String junk, @ForAll boolean asError)
            throws IOException {
        assertDisbelieved(call, signed(asError ? 400 : 200, junk));
        assertThat(readCallback(callback("TRANSACTION.SUCCESS", junk))
                        .orElseThrow()
                        .outcome())
                .isInstanceOf(Outcome.Unknown.class);
    }

    @Property(seed = "5")
    void aSuccessWithAnUnreadableFieldIsUnknown(
            @ForAll("oddValues") String value, @ForAll("bindingFields") String field) throws IOException {
        String body = trade("SUCCESS").replace("\"" + field + "\":", "\"" + field + "\":" + value + ",\"was\":");

        assertThat(Call.PAY_CODE.make(new Script().answering(signed(200, body))).outcome())
                .isInstanceOf(Outcome.Unknown.class);
    }

    @Provide
    Arbitrary<String> bindingFields() {
        return Arbitraries.of(
                "mchid", "out_trade_no", "transaction_id", "trade_state", "attach", "amount", "total", "currency");
    }

    @Property(seed = "6", tries = 100)
    void aCallbackThatDoesNotDecryptIsRefused(@ForAll("junk") String junk, @ForAll @IntRange(max = 2) int part)
            throws IOException {
        String field = List.of("ciphertext", "nonce", "associated_data").get(part);
        var envelope = Json.MAPPER.readTree(PAID_CALLBACK.body());
        envelope.withObjectProperty("resource").put(field, junk);

        assertThat(readCallback(signed(200, envelope.toString()))).isEmpty();
    }

    @Example
    void aCallbackSealedForAnotherAccountIsRefused() throws IOException {
        String envelope = Script.envelope("TRANSACTION.SUCCESS", trade("SUCCESS"), "k".repeat(32));

        assertThat(readCallback(signed(200, envelope))).isEmpty();
    }

    @Example
    void aSignatureIsGoodForLessThanFiveMinutesEitherWay() throws IOException {
        for (int direction : new int[] {-1, 1}) {
            Reply fresh = signed(200, trade("SUCCESS"), Script.NOW.plusSeconds(direction * 299L));

            assertThat(Call.PAY_CODE.make(new Script().answering(fresh)).outcome())
                    .isInstanceOf(Outcome.Succeeded.class);
            assertDisbelieved(Call.PAY_CODE, signed(200, trade("SUCCESS"), Script.NOW.plusSeconds(direction * 300L)));
        }
    }

    @Example
    void theProbeIsUnknown() throws IOException {
        assertDisbelieved(Call.PAY_CODE, withHeader(PAID, "wechatpay-signature", "WECHATPAY/SIGNTEST/a=b"));
    }

    @Example
    void aFailedCertificateDownloadIsNotPassedOffAsAFailedCharge() throws IOException {
        TestConnector connector = new Script().over((method, _, _, _) -> {
            if (method.equals("GET")) {
                throw new IOException("Connection refused");
            }
            return withHeader(PAID, "wechatpay-serial", "5157F09E");
        });

        assertThat(Call.PAY_CODE.make(connector).outcome()).isInstanceOf(Outcome.Unknown.class);
    }

    @Example
    void forgedSerialsCauseOneDownloadInFiveSeconds() throws InterruptedException, ExecutionException {
        var script = new Script();
        TestConnector connector = script.answering(unsigned(404, error("RESOURCE_NOT_EXISTS")));
        List<Callable<Optional<ProviderReport>>> forgeries = IntStream.range(0, 50)
                .mapToObj(serial -> withHeader(PAID_CALLBACK, "wechatpay-serial", "AB" + serial))
                .<Callable<Optional<ProviderReport>>>map(
                        forged -> () -> connector.readCallback(forged.headers(), forged.body()))
                .toList();

        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int second = 0; second <= 5; second++) {
                script.now = Script.NOW.plusSeconds(second);
                for (var reading : threads.invokeAll(forgeries)) {
                    assertThat(reading.get()).isEmpty();
                }
                assertThat(script.requests).hasSize(second < 5 ? 1 : 2);
            }
        }
    }

    private static void assertDisbelieved(Call call, Reply reply) throws IOException {
        ProviderReport report = call.make(new Script().answering(reply));

        assertThat(report.outcome()).isInstanceOf(Outcome.Unknown.class);
        assertThat(report.echo()).isEqualTo(ReportedTerms.NONE);
        assertThat(readCallback(reply)).isEmpty();
    }

    private static Optional<ProviderReport> readCallback(Reply callback) throws IOException {
        return new Script().answering(unsigned(500, "")).readCallback(callback.headers(), callback.body());
    }
}
