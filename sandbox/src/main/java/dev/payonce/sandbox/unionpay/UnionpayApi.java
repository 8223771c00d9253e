package dev.payonce.sandbox.unionpay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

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

/** UnionPay's two paths. Either takes a query. */
public final class UnionpayApi implements HttpService {
    private static final Map<String, String> FIXED_FIELDS =
            Map.of("version", "5.1.0", "signMethod", "01", "accessType", "0");

    private final UnionpayDialect dialect;
    private final Network network;
    private final Line line;

    public UnionpayApi(UnionpayDialect dialect, Network network, Line line) {
        this.dialect = dialect;
        this.network = network;
        this.line = line;
    }

    @Override
    public void routing(HttpRules rules) {
        rules.post("/gateway/api/backTransReq.do", (request, response) -> serve(request, response, false))
                .post("/gateway/api/queryTrans.do", (request, response) -> serve(request, response, true));
    }

    private void serve(ServerRequest http, ServerResponse response, boolean queriesOnly) {
        String form = new String(Urls.body(http), ISO_8859_1);
        try {
            Charset charset = charset(Urls.decode(form, ISO_8859_1).getOrDefault("encoding", ""));
            Map<String, String> fields = Urls.decode(form, charset);
            var request = new UnionpayRequest(dialect.account(fields), fields, charset);
            try {
                dialect.verify(fields, charset);
                check(request, queriesOnly);
                line.carry(new UnionpayCall(http, request, dialect, network), response);
            } catch (Rejection rejection) {
                dialect.reply(request.account(), request.echo(rejection.answer()), charset, Fault.NONE)
                        .send(response);
            }
        } catch (Rejection rejection) {
            UnionpayDialect.plain(Urls.fields(rejection.answer()), UTF_8).send(response);
        }
    }

    private static void check(UnionpayRequest request, boolean queriesOnly) {
        request.fields().forEach((name, value) -> {
            if (value.isEmpty()) {
                throw Code.BAD_FORMAT.about(name);
            }
        });
        FIXED_FIELDS.forEach((name, value) -> request.required(name, value::equals));
        request.required("bizType", type -> type.equals("000000") || type.equals("000201"));
        request.required("txnType", type -> !queriesOnly || type.equals("00"));
    }

    private static Charset charset(String encoding) {
        if (!encoding.equalsIgnoreCase("UTF-8") && !encoding.equalsIgnoreCase("GBK")) {
            throw Code.BAD_FORMAT.about("encoding");
        }
        return Charset.forName(encoding);
    }
}
