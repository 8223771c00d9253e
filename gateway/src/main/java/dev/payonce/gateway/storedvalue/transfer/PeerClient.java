package dev.payonce.gateway.storedvalue.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.instruction.Counterparties;
import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.NextAction;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.core.instruction.Route;
import dev.payonce.gateway.core.instruction.Timing;
import dev.payonce.gateway.infra.outbound.NeverSentException;
import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Tokens;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JacksonException;

/** The sending bank's end of the protocol. It only signs, sends, verifies and translates. */
record PeerClient(Peers peers, Outbound outbound, InstantSource clock) implements Counterparties {
    private static final Duration HARD_LIMIT = Duration.ofSeconds(5);

    /** Of these, a transfer's rules use only the pause between polls: nothing reverses a transfer or gives up on it. */
    static final Timing TIMING = new Timing(
            HARD_LIMIT,
            HARD_LIMIT,
            Duration.ofMillis(500),
            Duration.ofDays(1),
            Duration.ofDays(2),
            Duration.ofDays(3),
            Duration.ZERO);

    private static final int MAX_ANSWER_BYTES = 16 << 10;
    private static final int MAX_PAGE_BYTES = 1 << 20;
    private static final int NONCE_CHARS = 20;
    private static final int MAX_QUOTED_CHARS = 300;

    /** An answer that the peer signed, as the answer to this very request. */
    record Exchange(String request, String answer, String signature) {}

    @Override
    public ProviderReport call(NextAction.Step step, Dispatch dispatch) {
        Instruction transfer = dispatch.instruction();
        Message message = message(step, transfer);
        String transcript = Names.of(message.type());
        try {
            Exchange exchange = exchange(
                    new PeerId(transfer.no().merchant(), transfer.route().payee()), message);
            transcript += "\n> " + exchange.request() + "\n< " + exchange.answer() + "\n< " + exchange.signature();
            PeerAnswer standing = PeerAnswer.read(Json.MAPPER.readTree(exchange.answer()));
            return new ProviderReport(standing.outcome(), standing.echo(), transcript);
        } catch (NeverSentException e) {
            return new ProviderReport(
                    new Outcome.NotSent(String.valueOf(e.getMessage())), ReportedTerms.NONE, transcript);
        } catch (IOException e) {
            return new ProviderReport(
                    new Outcome.Unknown(String.valueOf(e.getMessage())), ReportedTerms.NONE, transcript);
        } catch (JacksonException | IllegalArgumentException e) {
            return new ProviderReport(
                    new Outcome.Unknown("The answer breaks the protocol: " + e.getMessage()),
                    ReportedTerms.NONE,
                    transcript);
        }
    }

    static Message message(NextAction.Step step, Instruction transfer) {
        var request = (InstructionRequest.Transfer) transfer.request();
        String id = transfer.progress().providerRef();
        Message.Type type = switch (step) {
            case SEND -> id == null ? Message.Type.PREPARE : Message.Type.COMMIT;
            case QUERY -> Message.Type.QUERY;
            case CLOSE, REVERSE -> Message.Type.CANCEL;
        };
        var terms = new TransferTerms(request.fromAccount(), request.toAccount(), transfer.amount(), request.remark());
        return new Message.OfTransfer(type, transfer.no().value(), terms, type == Message.Type.COMMIT ? id : null);
    }

    /** @throws IOException for anything but a signed answer, which includes every error that the peer reports */
    Exchange exchange(PeerId id, Message message) throws IOException {
        Peer peer = peers.get(id);
        if (peer.link() == null) {
            throw new IOException("The peer is not linked");
        }
        Instant now = clock.instant();
        var fields = new LinkedHashMap<String, Object>();
        fields.put("type", message.type());
        fields.put("nonce", Tokens.random(NONCE_CHARS));
        fields.put("sent_at", now);
        fields.putAll(message.fields());
        byte[] request = Json.MAPPER.writeValueAsBytes(fields);
        Map<String, String> headers =
                Map.of("content-type", "application/json", Signing.HEADER, peer.sign(Signing.ofRequest(request), now));

        int maxBytes = message instanceof Message.OfStatement ? MAX_PAGE_BYTES : MAX_ANSWER_BYTES;
        Reply reply = outbound.call("POST", peer.link().url(), headers, request, HARD_LIMIT, maxBytes);
        String answer = new String(reply.body(), UTF_8);
        if (reply.status() != 200) {
            throw new IOException("HTTP " + reply.status() + " "
                    + answer.substring(0, Math.min(answer.length(), MAX_QUOTED_CHARS))
                            .replaceAll("[^ -~]", "?"));
        }
        String signature = reply.headers().getOrDefault(Signing.HEADER, "");
        if (!peer.signed(Signing.ofAnswer(request, reply.body()), signature)) {
            throw new IOException("The answer is not signed with the peer's key, as the answer to this request");
        }
        return new Exchange(new String(request, UTF_8), answer, signature);
    }

    @Override
    public Timing timing(Instruction instruction) {
        return TIMING;
    }

    @Override
    public Optional<Route> standby(Instruction instruction, Set<Long> tried) {
        return Optional.empty();
    }
}
