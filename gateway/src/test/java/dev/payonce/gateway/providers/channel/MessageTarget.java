package dev.payonce.gateway.providers.channel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.fuzz.Target;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A connector's answers and callbacks. Whatever the provider signs is read without an exception. A signed message that
 * is changed on its way ends nothing, unless it reads exactly as it did before.
 */
public abstract class MessageTarget implements Target {
    private static final int FORGED = 0x80;

    /** One way of hearing from the provider, with content that it would sign. */
    public record Message(String content, Hearing hearing) {}

    public interface Hearing {
        /** Signs the content, lets {@code onItsWay} change the whole message, and gives that to the connector. */
        Optional<ProviderReport> hear(String content, UnaryOperator<String> onItsWay) throws IOException;
    }

    private final List<Message> messages;
    private final Map<Message, ProviderReport> genuine = new HashMap<>();

    protected MessageTarget(List<Message> messages) {
        this.messages = messages;
    }

    @Override
    public List<byte[]> seeds() {
        return IntStream.range(0, messages.size())
                .boxed()
                .flatMap(i -> Stream.of(
                        Target.choosing(i, messages.get(i).content().getBytes(UTF_8)),
                        Target.choosing(FORGED | i, new byte[3])))
                .toList();
    }

    @Override
    public boolean take(byte[] input) throws IOException {
        Message message = messages.get(Target.choice(input) % FORGED % messages.size());
        byte[] rest = Target.rest(input);
        boolean forged = Target.choice(input) >= FORGED;
        ProviderReport report = (forged
                        ? message.hearing().hear(message.content(), whole -> Target.spliced(whole, rest))
                        : message.hearing().hear(new String(rest, UTF_8), whole -> whole))
                .orElse(ProviderReport.of(new Outcome.Unknown("not read")));
        Outcome outcome = report.outcome();
        if (outcome instanceof Outcome.Succeeded success) {
            assertThat(success.providerRef()).isNotEmpty().doesNotContain("\0");
        }
        boolean endsNothing = outcome instanceof Outcome.Unknown || outcome instanceof Outcome.Stuck;
        if (forged && !(endsNothing && report.echo().equals(ReportedTerms.NONE))) {
            if (!genuine.containsKey(message)) {
                genuine.put(
                        message,
                        message.hearing()
                                .hear(message.content(), whole -> whole)
                                .orElseThrow());
            }
            // Anyone may refuse an order whose code the payer has not been given, since nobody can pay it.
            if (outcome instanceof Outcome.Rejected
                    && genuine.get(message).outcome() instanceof Outcome.Waiting(var action)
                    && !action.isEmpty()) {
                return false;
            }
            assertThat(outcome).isEqualTo(genuine.get(message).outcome());
            assertThat(report.echo()).isEqualTo(genuine.get(message).echo());
        }
        return !(outcome instanceof Outcome.Unknown);
    }

    /** Fields as {@code a=1}, one a line. */
    protected static Map<String, String> fields(String lines) {
        var fields = new TreeMap<String, String>();
        lines.lines()
                .map(line -> line.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> fields.put(pair[0], pair[1]));
        return fields;
    }

    protected static String lines(Map<String, String> fields) {
        return fields.entrySet().stream().map(Object::toString).collect(Collectors.joining("\n"));
    }
}
