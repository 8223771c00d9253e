package dev.payonce.gateway.providers.unionpay;

import dev.payonce.gateway.providers.channel.MessageTarget;
import dev.payonce.gateway.providers.channel.ScriptedWire;
import dev.payonce.gateway.providers.unionpay.Script.Call;
import dev.payonce.gateway.storedvalue.transfer.Message;
import java.util.List;
import java.util.Map;
import java.util.Optional;

public final class UnionPayTarget extends MessageTarget {
    private static final ScriptedWire WIRE = Script.wire(Map.of());

    public UnionPayTarget() {
        super(List.of(
                answer(Call.QUERY, "origRespCode=00 payCardType=02"),
                answer(Call.QUERY, "origRespCode=05"),
                answer(Call.ORDER, ""),
                answer(Call.REVERSE, ""),
                answer(Call.REFUND_QUERY, "origRespCode=00"),
                new Message(
                        lines(Call.PAY.answer("")),
                        (content, onItsWay) -> WIRE.callback(onItsWay.apply(
                                Script.sign(fields(content), Script.UNIONPAY).encoded())))));
    }

    private static Message answer(Call call, String changes) {
        return new Message(lines(call.answer(changes)), (content, onItsWay) -> {
            WIRE.requests.clear();
            return Optional.of(call.make(WIRE.answering(onItsWay.apply(Script.signed(fields(content))))));
        });
    }
}
