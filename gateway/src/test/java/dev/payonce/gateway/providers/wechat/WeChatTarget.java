package dev.payonce.gateway.providers.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.providers.channel.MessageTarget;
import dev.payonce.gateway.providers.channel.TestConnector;
import dev.payonce.gateway.storedvalue.transfer.Message;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public final class WeChatTarget extends MessageTarget {
    private static final List<String> HEADERS =
            List.of("wechatpay-timestamp", "wechatpay-nonce", "wechatpay-serial", "wechatpay-signature");
    private static final Script SCRIPT = new Script();
    private static final AtomicReference<Reply> NEXT = new AtomicReference<>();
    private static final TestConnector CONNECTOR = SCRIPT.over((_, _, _, _) -> NEXT.get());

    public WeChatTarget() {
        super(List.of(
                answer(Call.PAY_CODE, 200, Script.trade("SUCCESS")),
                answer(Call.QUERY_ORDER, 200, Script.trade("NOTPAY")),
                answer(Call.ORDER, 200, "{\"code_url\":\"weixin://wxpay/bizpayurl?pr=1\"}"),
                answer(Call.QUERY_REFUND, 200, Script.refund("status", "SUCCESS")),
                callback("TRANSACTION.SUCCESS", Script.trade("SUCCESS")),
                callback("REFUND.SUCCESS", Script.refund("refund_status", "SUCCESS")),
                new Message(
                        Script.envelope("TRANSACTION.SUCCESS", Script.trade("SUCCESS"), Script.API_V3_KEY),
                        (envelope, onItsWay) -> told(changed(Script.signed(200, envelope), onItsWay)))));
    }

    private static Message answer(Call call, int status, String seed) {
        return new Message(seed, (content, onItsWay) -> {
            SCRIPT.requests.clear();
            NEXT.set(changed(Script.signed(status, content), onItsWay));
            return Optional.of(call.make(CONNECTOR));
        });
    }

    private static Message callback(String event, String seed) {
        return new Message(seed, (content, onItsWay) -> told(changed(Script.callback(event, content), onItsWay)));
    }

    private static Optional<ProviderReport> told(Reply callback) throws IOException {
        return CONNECTOR.readCallback(callback.headers(), callback.body());
    }

    private static Reply changed(Reply reply, UnaryOperator<String> onItsWay) {
        String head =
                HEADERS.stream().map(name -> reply.headers().get(name) + "\n").collect(Collectors.joining());
        String[] parts = onItsWay.apply(head + new String(reply.body(), UTF_8)).split("\n", HEADERS.size() + 1);
        var headers = new HashMap<String, String>();
        IntStream.range(0, parts.length - 1).forEach(i -> headers.put(HEADERS.get(i), parts[i]));
        return new Reply(reply.status(), headers, parts[parts.length - 1].getBytes(UTF_8));
    }
}
