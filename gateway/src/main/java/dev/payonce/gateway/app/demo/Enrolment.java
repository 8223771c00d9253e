package dev.payonce.gateway.app.demo;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Json;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;

/** An account at one of the sandbox's providers. */
public record Enrolment(URI url, Map<String, String> credentials) {
    private static final Duration LIMIT = Duration.ofSeconds(60);
    private static final int NO_SUCH_PROVIDER = 400;

    /** Enrols with every provider that the sandbox has. A name has the same ids on every sandbox, though not the same keys. */
    public static Map<Provider, Enrolment> everywhere(URI sandbox, String name) throws IOException {
        var enrolments = new TreeMap<Provider, Enrolment>();
        try (var outbound = new Outbound(_ -> true)) {
            for (Provider provider : Provider.outside()) {
                URI account = URI.create(sandbox + "/sandbox/accounts/" + provider.name() + "/" + name);
                Reply reply = outbound.call("PUT", account, Map.of(), new byte[0], LIMIT);

                if (reply.successful()) {
                    enrolments.put(provider, Json.MAPPER.readValue(reply.body(), Enrolment.class));
                } else if (reply.status() != NO_SUCH_PROVIDER) {
                    throw new IOException("it answered " + reply.status());
                }
            }
            if (enrolments.isEmpty()) {
                throw new IOException("it answered " + NO_SUCH_PROVIDER);
            }
        } catch (IOException | JacksonException e) {
            throw new IOException("Cannot enrol with a sandbox at " + sandbox + ": " + e.getMessage(), e);
        }
        return enrolments;
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
