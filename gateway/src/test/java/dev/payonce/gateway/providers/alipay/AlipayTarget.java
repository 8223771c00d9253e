package dev.payonce.gateway.providers.alipay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.providers.alipay.Script.Call;
import dev.payonce.gateway.providers.channel.MessageTarget;
import dev.payonce.gateway.providers.channel.ScriptedWire;
import dev.payonce.gateway.providers.connector.Form;
import dev.payonce.gateway.providers.connector.Rsa;
import dev.payonce.gateway.storedvalue.transfer.Message;
import java.util.List;
import java.util.Optional;
import java.util.Set;

public final class AlipayTarget extends MessageTarget {
    private static final ScriptedWire WIRE = Script.wire();
    private static final Rsa.Signer SIGNER = new Rsa.Signer(Script.ALIPAY.keys().getPrivate());

    public AlipayTarget() {
        super(List.of(
                answer(
                        Call.QUERY,
                        "trade_status=TRADE_SUCCESS fund_bill_list=[{\"amount\":\"19.90\",\"fund_channel\":\"PCREDIT\"}]"),
                answer(Call.QUERY, "trade_status=WAIT_BUYER_PAY"),
                answer(Call.ORDER, "qr_code=https://qr.alipay.com/x"),
                answer(Call.CANCEL, "retry_flag=N action=refund"),
                answer(Call.REFUND, "code=40002"),
                new Message(
                        lines(ScriptedWire.fields(Script.NOTICE, "passback_params=TEA-1"))
                                + "\ngmt_payment=2026-08-01 12:00:00",
                        (content, onItsWay) -> {
                            var notice = new Form();
                            fields(content).forEach(notice::with);
                            notice.with("sign", sign(notice.text(Set.of("sign", "sign_type"))));
                            return WIRE.callback(onItsWay.apply(notice.encoded()));
                        })));
    }

    private static Message answer(Call call, String changes) {
        return new Message(Script.trade(changes), (node, onItsWay) -> {
            WIRE.requests.clear();
            return Optional.of(call.make(
                    WIRE.following(request -> onItsWay.apply(Script.envelope(request, node, sign(node), "")))));
        });
    }

    private static String sign(String text) {
        return SIGNER.sign(text.getBytes(UTF_8));
    }
}
