package dev.payonce.sandbox.alipay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.payonce.sandbox.bills.Days;
import dev.payonce.sandbox.books.Operation;
import dev.payonce.sandbox.network.Network;
import dev.payonce.sandbox.script.Cue;
import dev.payonce.sandbox.wire.Line;
import dev.payonce.sandbox.wire.Rejection;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.webserver.http.HttpRules;
import io.helidon.webserver.http.HttpService;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import tools.jackson.databind.node.ObjectNode;

/** {@code gateway.do}: one path, and the operation in a parameter. */
public final class AlipayApi implements HttpService {
    private static final Duration MAX_CLOCK_ERROR = Duration.ofHours(1);

    private final AlipayDialect dialect;
    private final AlipayWallet wallet;
    private final Network network;
    private final Line line;
    private final Map<String, AlipayCall.Method> methods = new HashMap<>();
    private final AlipayBills bills;

    public AlipayApi(AlipayDialect dialect, AlipayWallet wallet, Network network, Days days, Line line) {
        this.dialect = dialect;
        this.wallet = wallet;
        this.network = network;
        this.line = line;
        bills = new AlipayBills(days, network.clock());
        var payouts = new AlipayPayouts(network.transfers());
        offer("alipay.trade.pay", Operation.PAY, (call, _) -> call.pay());
        offer("alipay.trade.precreate", Operation.ORDER, (call, _) -> call.precreate());
        offer("alipay.trade.create", Operation.ORDER, (call, _) -> call.create());
        offer("alipay.trade.query", Operation.QUERY, (call, _) -> call.query());
        offer("alipay.trade.close", Operation.CLOSE, (call, _) -> call.close());
        offer("alipay.trade.cancel", Operation.REVERSE, (call, _) -> call.cancel());
        offer("alipay.trade.refund", Operation.REFUND, AlipayCall::refund);
        offer("alipay.trade.fastpay.refund.query", Operation.REFUND_QUERY, (call, _) -> call.queryRefund());
        offer("alipay.fund.trans.uni.transfer", Operation.PAYOUT, payouts::transfer);
        offer("alipay.fund.trans.common.query", Operation.PAYOUT_QUERY, payouts::query);
        offer("alipay.data.dataservice.bill.downloadurl.query", Operation.BILL, bills::link);
        offer(
                "alipay.open.app.alipaycert.download",
                Operation.CERTIFICATES,
                (call, _) -> dialect.certificate(call.request()));
        offer("alipay.system.oauth.token", Operation.OPENID, (call, _) -> wallet.identify(call.request()));
    }

    @Override
    public void routing(HttpRules rules) {
        rules.post("/gateway.do", this::serve)
                .get("/gateway.do", this::serve)
                .get(AlipayBills.DOWNLOAD_PATH, bills::download);
    }

    private void offer(String name, Operation operation, BiFunction<AlipayCall, Cue, ObjectNode> action) {
        methods.put(name, new AlipayCall.Method(operation, action));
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
                    .filter(sent -> network.clock().isCurrent(sent, MAX_CLOCK_ERROR))
                    .isEmpty()) {
                throw AlipayError.invalid("timestamp", "timestamp must be the time in Beijing, as yyyy-MM-dd HH:mm:ss");
            }
            line.carry(new AlipayCall(http, request, method, dialect, network), response);
        } catch (Rejection rejection) {
            AlipayDialect.unsigned(rejection, query).send(response);
        }
    }
}
