package dev.payonce.sandbox.unionpay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.sandbox.bills.Days;
import dev.payonce.sandbox.network.Network;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.wire.Line;
import dev.payonce.sandbox.wire.Rejection;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.webserver.http.HttpRules;
import io.helidon.webserver.http.HttpService;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** UnionPay's paths: transactions, queries, and the root of the file host. The first also takes a query. */
public final class UnionpayApi implements HttpService {
    private static final Map<String, String> FIXED_FIELDS =
            Map.of("version", "5.1.0", "signMethod", "01", "accessType", "0");
    private static final Set<String> BUSINESSES = Set.of("000000", "000201", UnionpayPayouts.BUSINESS);

    private final UnionpayDialect dialect;
    private final Network network;
    private final Line line;
    private final UnionpayBills bills;

    public UnionpayApi(UnionpayDialect dialect, Network network, Days days, Line line) {
        this.dialect = dialect;
        this.network = network;
        this.line = line;
        bills = new UnionpayBills(days);
    }

    @Override
    public void routing(HttpRules rules) {
        rules.post(
                        "/gateway/api/backTransReq.do",
                        (request, response) -> serve(request, response, type -> !type.equals("76")))
                .post("/gateway/api/queryTrans.do", (request, response) -> serve(request, response, "00"::equals))
                .post("/", (request, response) -> serve(request, response, "76"::equals));
    }

    private void serve(ServerRequest http, ServerResponse response, Predicate<String> types) {
        String form = new String(Urls.body(http), ISO_8859_1);
        try {
            Charset charset = charset(Urls.decode(form, ISO_8859_1).getOrDefault("encoding", ""));
            Map<String, String> fields = Urls.decode(form, charset);
            var request = new UnionpayRequest(dialect.account(fields), fields, charset);
            try {
                dialect.verify(fields, charset);
                check(request, types);
                line.carry(new UnionpayCall(http, request, dialect, network, bills), response);
            } catch (Rejection rejection) {
                dialect.reply(request.account(), request.echo(rejection.answer()), charset, Fault.NONE)
                        .send(response);
            }
        } catch (Rejection rejection) {
            UnionpayDialect.plain(Urls.fields(rejection.answer()), UTF_8).send(response);
        }
    }

    private static void check(UnionpayRequest request, Predicate<String> types) {
        request.fields().forEach((name, value) -> {
            if (value.isEmpty()) {
                throw Code.BAD_FORMAT.about(name);
            }
        });
        FIXED_FIELDS.forEach((name, value) -> request.required(name, value::equals));
        request.required("bizType", BUSINESSES::contains);
        request.required("txnType", types);
    }

    private static Charset charset(String encoding) {
        if (!encoding.equalsIgnoreCase("UTF-8") && !encoding.equalsIgnoreCase("GBK")) {
            throw Code.BAD_FORMAT.about("encoding");
        }
        return Charset.forName(encoding);
    }
}
