package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Function;

/** The receiving bank's end of the protocol. It reads nothing of a request until the signature holds. */
public final class PeerServer {
    private static final Duration WINDOW = Duration.ofMinutes(5);

    /** A request's content. */
    public record Request(Instant sentAt, Message message) {}

    /** A body, and the value of its signature header. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Signed(byte[] body, String signature) {}

    private final Peers peers;
    private final Receiving receiving;
    private final OwnStatements statements;
    private final InstantSource clock;

    PeerServer(Peers peers, Receiving receiving, OwnStatements statements, InstantSource clock) {
        this.peers = peers;
        this.receiving = receiving;
        this.statements = statements;
        this.clock = clock;
    }

    /** Does what the request asks. A refusal changes nothing and is not signed, so it proves nothing to the peer. */
    public Signed answer(PeerId from, Signed request, Function<byte[], Request> reader) {
        Peer peer = peers.find(from)
                .filter(known -> known.signed(Signing.ofRequest(request.body()), request.signature()))
                .orElseThrow(() ->
                        unauthenticated("No peer is linked at this address with a key that signed this request."));
        Request read = reader.apply(request.body());
        Instant now = clock.instant();
        if (Duration.between(read.sentAt(), now).abs().compareTo(WINDOW) > 0) {
            throw unauthenticated("sent_at is more than " + WINDOW.toMinutes() + " minutes from " + now + ".");
        }
        byte[] answer = Json.MAPPER.writeValueAsBytes(
                switch (read.message()) {
                    case Message.OfTransfer message -> receiving.receive(peer, message);
                    case Message.OfStatement message -> statements.page(from, message);
                });
        return new Signed(answer, peer.sign(Signing.ofAnswer(request.body(), answer), now));
    }

    private static Refusal unauthenticated(String message) {
        return new Refusal(Refusal.Kind.UNAUTHENTICATED, "bad_signature", message);
    }
}
