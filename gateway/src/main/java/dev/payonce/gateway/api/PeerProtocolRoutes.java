package dev.payonce.gateway.api;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.transfer.Message;
import dev.payonce.gateway.storedvalue.transfer.PeerId;
import dev.payonce.gateway.storedvalue.transfer.PeerServer;
import dev.payonce.gateway.storedvalue.transfer.Signing;
import dev.payonce.gateway.storedvalue.transfer.TransferTerms;
import io.helidon.http.HeaderName;
import io.helidon.http.HeaderNames;
import io.helidon.http.HeaderValues;
import io.helidon.webserver.http.HttpRouting;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.time.Instant;

/** Where other banks call. There is no key: the peer's signature is the proof. */
public record PeerProtocolRoutes(PeerServer desk) {
    private static final HeaderName SIGNATURE = HeaderNames.create(Signing.HEADER);

    public void register(HttpRouting.Builder routing) {
        routing.post("/peers/{merchant:[0-9]+}/{peer_no}", this::receive);
    }

    private void receive(ServerRequest request, ServerResponse response) throws IOException {
        var signed = new PeerServer.Signed(
                Call.read(request), request.headers().first(SIGNATURE).orElse(""));
        String merchant = request.path().pathParameters().get("merchant");
        if (!Query.SERIAL.matcher(merchant).matches()) {
            throw Refusal.notFound("such merchant");
        }
        var from = new PeerId(
                new MerchantId(Long.parseLong(merchant)),
                Text.number("peer_no", request.path().pathParameters().get("peer_no")));
        PeerServer.Signed answer = desk.answer(from, signed, PeerProtocolRoutes::read);
        response.header(HeaderValues.CONTENT_TYPE_JSON)
                .header(SIGNATURE, answer.signature())
                .send(answer.body());
    }

    /** Fields that the protocol does not name are ignored, so that it can grow. */
    static PeerServer.Request read(byte[] bytes) {
        var body = new Body(bytes);
        Message.Type type = body.choice("type", Message.Type.class);
        Instant sentAt = Text.time("sent_at", body.text("sent_at", 64));
        if (type == Message.Type.STATEMENT) {
            return new PeerServer.Request(
                    sentAt, new Message.OfStatement(body.date("date"), body.textOrNull("cursor", 128)));
        }
        var terms = new TransferTerms(
                body.number("from_account"),
                body.number("to_account"),
                new Money(body.amount("amount"), body.currency("currency")),
                body.textOrNull("remark", TransferTerms.MAX_REMARK_CHARS));
        String id = type == Message.Type.COMMIT ? number(body, "id") : null;
        return new PeerServer.Request(sentAt, new Message.OfTransfer(type, number(body, "number"), terms, id));
    }

    private static String number(Body body, String name) {
        String text = body.text(name, 64);
        if (!Message.NUMBER.matcher(text).matches()) {
            throw Refusal.invalid(name, "must be letters, digits, _ or -");
        }
        return text;
    }
}
