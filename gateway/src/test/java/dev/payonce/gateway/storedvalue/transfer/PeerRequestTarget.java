package dev.payonce.gateway.storedvalue.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.fuzz.Target;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A peer's request is refused, or reads the same once it has been written out again. */
public final class PeerRequestTarget implements Target {
    @Override
    public List<byte[]> seeds() {
        return Target.texts("""
                {"type":"commit","sent_at":"2027-01-02T07:04:05Z","number":"T1","id":"I1","from_account":"alice",\
                "to_account":"bob","amount":700,"currency":"CNY","remark":"午饭"}""", """
                {"type":"statement","sent_at":"2027-01-02T07:04:05+08:00","date":"2027-01-01","cursor":"a"}""");
    }

    @Override
    public boolean take(byte[] input) {
        Message message;
        try {
            message = ReceivedMessage.read(input).message();
        } catch (Refusal _) {
            return false;
        }
        var fields = new HashMap<>(message.fields());
        fields.putAll(Map.of("type", message.type(), "sent_at", "2027-01-02T07:04:05Z"));
        assertThat(ReceivedMessage.read(Json.MAPPER.writeValueAsBytes(fields)).message())
                .isEqualTo(message);
        return true;
    }
}
