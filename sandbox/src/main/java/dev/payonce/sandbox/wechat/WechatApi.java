package dev.payonce.sandbox.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.sandbox.bills.Days;
import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Operation;
import dev.payonce.sandbox.books.Terms;
import dev.payonce.sandbox.network.Network;
import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wire.Line;
import dev.payonce.sandbox.wire.Rejection;
import dev.payonce.sandbox.wire.Reply;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.http.HeaderNames;
import io.helidon.webserver.http.Handler;
import io.helidon.webserver.http.HttpRules;
import io.helidon.webserver.http.HttpService;
import io.helidon.webserver.http.ServerRequest;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** WeChat Pay's paths under {@code /v3}. */
public final class WechatApi implements HttpService {
    private static final String TRANSACTIONS = "/v3/pay/transactions";
    private static final String BY_NUMBER = TRANSACTIONS + "/out-trade-no/{out_trade_no}";
    private static final String REFUNDS = "/v3/refund/domestic/refunds";
    private static final String TRANSFERS = "/v3/fund-app/mch-transfer/transfer-bills";
    private static final String TRANSFER = TRANSFERS + "/out-bill-no/{out_bill_no}";

    private final WechatDialect dialect;
    private final Network network;
    private final Line line;
    private final WechatBills bills;
    private final WechatPayouts payouts;

    public WechatApi(WechatDialect dialect, Network network, Days days, Line line) {
        this.dialect = dialect;
        this.network = network;
        this.line = line;
        bills = new WechatBills(days, network.clock());
        payouts = new WechatPayouts(dialect, network.transfers());
    }

    @Override
    public void routing(HttpRules rules) {
        rules.post(TRANSACTIONS + "/codepay", serve(Operation.PAY, (call, _) -> call.pay()))
                .post(TRANSACTIONS + "/native", order(Terms.Kind.QR, Shapes.NATIVE_OR_APP))
                .post(TRANSACTIONS + "/jsapi", order(Terms.Kind.IN_WALLET, Shapes.JSAPI))
                .post(TRANSACTIONS + "/h5", order(Terms.Kind.MOBILE_WEB, Shapes.H5))
                .post(TRANSACTIONS + "/app", order(Terms.Kind.APP, Shapes.NATIVE_OR_APP))
                .get(BY_NUMBER, serve(Operation.QUERY, (call, _) -> call.query()))
                .get(TRANSACTIONS + "/id/{transaction_id}", serve(Operation.QUERY, (call, _) -> call.query()))
                .post(BY_NUMBER + "/close", serve(Operation.CLOSE, (call, _) -> call.close()))
                .post(BY_NUMBER + "/reverse", serve(Operation.REVERSE, (call, _) -> call.reverse()))
                .post(REFUNDS, serve(Operation.REFUND, WechatCall::refund))
                .get(REFUNDS + "/{out_refund_no}", serve(Operation.REFUND_QUERY, (call, _) -> call.queryRefund()))
                .post(TRANSFERS, serve(Operation.PAYOUT, payouts::create))
                .get(TRANSFER, serve(Operation.PAYOUT_QUERY, payouts::query))
                .get(TRANSFERS + "/transfer-bill-no/{transfer_bill_no}", serve(Operation.PAYOUT_QUERY, payouts::query))
                .post(TRANSFER + "/cancel", serve(Operation.PAYOUT_CANCEL, (call, _) -> payouts.cancel(call)))
                .get("/v3/bill/tradebill", serve(Operation.BILL, bills::tradeBill))
                .get("/v3/bill/fundflowbill", serve(Operation.BILL, bills::fundFlow))
                .get(
                        WechatBills.DOWNLOAD_PATH,
                        refusable((request, response) -> bills.download(dialect.authenticate(request, ""), request)
                                .send(response)))
                .get(
                        "/v3/certificates",
                        serve(Operation.CERTIFICATES, (call, _) -> dialect.certificates(call.account())));
    }

    private Handler order(Terms.Kind kind, Shape shape) {
        return serve(Operation.ORDER, (call, _) -> call.order(kind, shape));
    }

    private Handler serve(Operation operation, WechatCall.Action action) {
        return refusable((request, response) -> {
            String body = new String(Urls.body(request), UTF_8);
            Account account = dialect.authenticate(request, body);
            var received = new WechatCall.Received(account, operation, request, parse(request, body));
            line.carry(new WechatCall(received, action, dialect, network), response);
        });
    }

    private static Handler refusable(Handler handler) {
        return (request, response) -> {
            try {
                handler.handle(request, response);
            } catch (Rejection rejection) {
                Reply.json(WechatError.status(rejection.answer()), rejection.answer())
                        .send(response);
            }
        };
    }

    private static JsonNode parse(ServerRequest request, String body) {
        if (!request.headers().contains(HeaderNames.ACCEPT)) {
            throw WechatError.INVALID_REQUEST.because("the Accept header is required");
        }
        if (!body.isEmpty()
                && !request.headers().value(HeaderNames.CONTENT_TYPE).orElse("").startsWith("application/json")) {
            throw WechatError.INVALID_REQUEST.because("Content-Type must be application/json");
        }
        try {
            return Json.MAPPER.readTree(body);
        } catch (JacksonException _) {
            throw WechatError.PARAM_ERROR.because("the body is not JSON");
        }
    }
}
