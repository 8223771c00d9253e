package dev.payonce.gateway.providers.alipay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.providers.connector.Form;
import dev.payonce.gateway.providers.connector.Rsa;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * An answer taken apart and not yet verified.
 *
 * @param text the exact characters that were signed
 * @param fields the plain values inside that text; nested ones are left out
 * @param serial names the certificate that signed, in certificate mode
 */
record Envelope(String text, Form fields, String signature, String serial) {
    /** Empty unless the reply is a JSON object with exactly one answer to this method. */
    static Optional<Envelope> open(String method, Reply reply) {
        if (reply.status() != 200 || reply.body().length > Form.MAX_BYTES) {
            return Optional.empty();
        }
        String body = new String(reply.body(), UTF_8);
        String node = method.replace('.', '_') + "_response";
        var outer = new Form();
        var inner = new Form();
        String text = null;
        try (JsonParser json = Json.MAPPER.createParser(body.toCharArray())) {
            json.nextToken();
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                if (!name.equals(node) && !name.equals("error_response")) {
                    readValue(json, name, outer);
                } else if (text == null && json.nextToken() == JsonToken.START_OBJECT) {
                    int start = offset(json);
                    for (String field = json.nextName(); field != null; field = json.nextName()) {
                        readValue(json, field, inner);
                    }
                    text = body.substring(start, offset(json) + 1);
                } else {
                    return Optional.empty();
                }
            }
        } catch (JacksonException _) {
            return Optional.empty();
        }
        return Optional.ofNullable(text)
                .map(signed -> new Envelope(signed, inner, outer.get("sign"), outer.get("alipay_cert_sn")));
    }

    /** Alipay escapes slashes after signing some answers and before signing others. */
    boolean signedBy(Rsa.Verifier key) {
        return key.verifies(text.getBytes(UTF_8), signature)
                || (text.contains("\\/")
                        && key.verifies(text.replace("\\/", "/").getBytes(UTF_8), signature));
    }

    /** A number is kept as it was written, so that no amount passes through floating point. */
    private static void readValue(JsonParser json, String name, Form into) {
        JsonToken value = json.nextToken();
        if (value != null && value.isScalarValue() && value != JsonToken.VALUE_NULL) {
            into.receive(name, json.getString());
        }
        json.skipChildren();
    }

    private static int offset(JsonParser json) {
        return (int) json.currentTokenLocation().getCharOffset();
    }
}
