package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.infra.http.RequestParts;
import dev.payonce.gateway.infra.schema.Text;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.http.HeaderName;
import io.helidon.http.HeaderNames;
import io.helidon.http.HeaderValues;
import io.helidon.webserver.http.HttpRouting;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** The receiving bank's end of the protocol. There is no API key: it reads nothing of a request until the signature holds. */
record PeerServer(Peers peers, Receiving receiving, OwnStatements statements, InstantSource clock) {
    private static final Duration WINDOW = Duration.ofMinutes(5);
    private static final HeaderName SIGNATURE = HeaderNames.create(Signing.HEADER);

    void register(HttpRouting.Builder routing) {
        routing.post("/peers/{merchant:[0-9]+}/{peer_no}", this::answer);
    }

    /** A refusal changes nothing and is not signed, so it proves nothing to the peer. */
    private void answer(ServerRequest request, ServerResponse response) throws IOException {
        byte[] body = RequestParts.body(request);
        String signature = request.headers().first(SIGNATURE).orElse("");
        Peer peer = peers.find(sender(request))
                .filter(known -> known.signed(Signing.ofRequest(body), signature))
                .orElseThrow(() -> TransferProblems.BAD_SIGNATURE.refuse(
                        "No peer is linked at this address with a key that signed this request."));
        ReceivedMessage received = ReceivedMessage.read(body);
        Instant now = clock.instant();
        if (Duration.between(received.sentAt(), now).abs().compareTo(WINDOW) > 0) {
            throw TransferProblems.BAD_SIGNATURE.refuse(
                    "sent_at is more than " + WINDOW.toMinutes() + " minutes from " + now + ".");
        }
        byte[] answer = Json.MAPPER.writeValueAsBytes(
                switch (received.message()) {
                    case Message.OfTransfer message -> receiving.receive(peer, message);
                    case Message.OfStatement message -> statements.page(peer.id(), message);
                });
        response.header(HeaderValues.CONTENT_TYPE_JSON)
                .header(SIGNATURE, peer.sign(Signing.ofAnswer(body, answer), now))
                .send(answer);
    }

    private static PeerId sender(ServerRequest request) {
        String merchant = request.path().pathParameters().get("merchant");
        if (!Text.SERIAL.matcher(merchant).matches()) {
            throw Refusal.notFound("such merchant");
        }
        return new PeerId(
                new MerchantId(Long.parseLong(merchant)),
                Text.number("peer_no", request.path().pathParameters().get("peer_no")));
    }
}
