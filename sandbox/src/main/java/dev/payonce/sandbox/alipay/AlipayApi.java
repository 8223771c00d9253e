package dev.payonce.sandbox.alipay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.payonce.sandbox.books.Operation;
import dev.payonce.sandbox.network.Network;
import dev.payonce.sandbox.wire.Line;
import dev.payonce.sandbox.wire.Rejection;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.webserver.http.HttpRules;
import io.helidon.webserver.http.HttpService;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** {@code gateway.do}: one path, and the operation in a parameter. */
public final class AlipayApi implements HttpService {
    private static final Duration MAX_CLOCK_ERROR = Duration.ofHours(1);

    private final AlipayDialect dialect;
    private final AlipayWallet wallet;
    private final Network network;
    private final Line line;
    private final Map<String, AlipayCall.Method> methods;

    public AlipayApi(AlipayDialect dialect, AlipayWallet wallet, Network network, Line line) {
        this.dialect = dialect;
        this.wallet = wallet;
        this.network = network;
        this.line = line;
        methods = Map.of(
                "alipay.trade.pay", new AlipayCall.Method(Operation.PAY, (call, _) -> call.pay()),
                "alipay.trade.precreate", new AlipayCall.Method(Operation.ORDER, (call, _) -> call.precreate()),
                "alipay.trade.create", new AlipayCall.Method(Operation.ORDER, (call, _) -> call.create()),
                "alipay.trade.query", new AlipayCall.Method(Operation.QUERY, (call, _) -> call.query()),
                "alipay.trade.close", new AlipayCall.Method(Operation.CLOSE, (call, _) -> call.close()),
                "alipay.trade.cancel", new AlipayCall.Method(Operation.REVERSE, (call, _) -> call.cancel()),
                "alipay.trade.refund", new AlipayCall.Method(Operation.REFUND, AlipayCall::refund),
                "alipay.trade.fastpay.refund.query",
                        new AlipayCall.Method(Operation.REFUND_QUERY, (call, _) -> call.queryRefund()),
                "alipay.open.app.alipaycert.download",
                        new AlipayCall.Method(Operation.CERTIFICATES, (call, _) -> dialect.certificate(call.request())),
                "alipay.system.oauth.token",
                        new AlipayCall.Method(Operation.OPENID, (call, _) -> wallet.identify(call.request())));
    }

    @Override
    public void routing(HttpRules rules) {
        rules.post("/gateway.do", this::serve).get("/gateway.do", this::serve);
    }

    private void serve(ServerRequest http, ServerResponse response) {
        String query = Urls.query(http);
        try {
            AlipayRequest request = dialect.authenticate(query, new String(Urls.body(http), ISO_8859_1));
            if (AlipayWallet.opensInBrowser(request)) {
                wallet.sendToCashier(http, request).send(response);
                return;
            }
            AlipayCall.Method method = methods.get(request.method());
            if (method == null) {
                throw AlipayError.invalid("method", "no such method");
            }
            if (Trades.parseTime(request.parameters().getOrDefault("timestamp", ""))
                    .filter(sent -> Duration.between(sent, Instant.now()).abs().compareTo(MAX_CLOCK_ERROR) <= 0)
                    .isEmpty()) {
                throw AlipayError.invalid("timestamp", "timestamp must be the time in Beijing, as yyyy-MM-dd HH:mm:ss");
            }
            line.carry(new AlipayCall(http, request, method, dialect, network), response);
        } catch (Rejection rejection) {
            AlipayDialect.unsigned(rejection, query).send(response);
        }
    }
}
