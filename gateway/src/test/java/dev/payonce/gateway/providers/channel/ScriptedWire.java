package dev.payonce.gateway.providers.channel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.Form;
import dev.payonce.gateway.providers.connector.Protocol;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A provider with no network: it answers as the test says, keeps the requests, and has a clock that can be set. */
public final class ScriptedWire implements ConnectorConfig.Wire {
    public static final URI CALLBACK_URL = URI.create("https://pay.example/callbacks/1");

    @FunctionalInterface
    public interface Script {
        String answer(Form request) throws IOException;
    }

    public final List<Form> requests = new CopyOnWriteArrayList<>();
    public final TestConnector connector;
    public volatile Instant now = TestAuthority.NOW;
    public volatile int status = 200;
    private volatile Script script = _ -> "";

    public ScriptedWire(Protocol protocol, Map<String, String> credentials) {
        connector = TestConnector.of(
                protocol, new ConnectorConfig(credentials, protocol.url(), CALLBACK_URL, this, () -> now));
    }

    public TestConnector following(Script next) {
        script = next;
        return connector;
    }

    public TestConnector answering(String body) {
        return following(_ -> body);
    }

    public Optional<ProviderReport> callback(String body) throws IOException {
        return connector.readCallback(Map.of(), body.getBytes(UTF_8));
    }

    @Override
    public Reply call(String method, URI url, Map<String, String> headers, byte[] body) throws IOException {
        Form request = Form.decode(body).orElseThrow();
        requests.add(request);
        return new Reply(status, Map.of(), script.answer(request).getBytes(UTF_8));
    }

    /** The fields of {@code a=1 b=2}, over those of a whole message. One with no value is removed. */
    public static Map<String, String> fields(String whole, String changes) {
        var fields = new TreeMap<String, String>();
        for (String pair :
                (whole + " " + requireNonNullElse(changes, "")).strip().split("\\s+", -1)) {
            String[] parts = pair.split("=", 2);
            fields.compute(parts[0], (_, _) -> parts[1].isEmpty() ? null : parts[1]);
        }
        return fields;
    }

    /** The text with one character replaced, dropped or added, or cut short there. */
    public static String spoil(String text, int at, Random random) {
        String head = text.substring(0, at);
        char other = random.ints(0, 128)
                .filter(c -> c != text.charAt(at))
                .mapToObj(c -> (char) c)
                .findFirst()
                .orElseThrow();
        return switch (random.nextInt(4)) {
            case 0 -> head + other + text.substring(at + 1);
            case 1 -> head + text.substring(at + 1);
            case 2 -> head + other + text.substring(at);
            default -> head;
        };
    }

    /** Values that no field should ever have. */
    public static List<String> nonsense() {
        return List.of("-1", "1e3", "1.999", "9".repeat(40), "长".repeat(5000), "a\0b", "%zz", " ", "１２");
    }
}
