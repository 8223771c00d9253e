package dev.payonce.gateway.providers.connector;

import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a connector is given: the account's credentials, the provider's root URL, where its callbacks should go, and a
 * wire that holds each call to the channel's hard limit.
 */
public record ConnectorConfig(
        Map<String, String> credentials, URI url, URI callbackUrl, Wire wire, InstantSource clock) {
    @FunctionalInterface
    public interface Wire {
        long MAX_FILE_BYTES = 1L << 30;

        /** Makes one HTTP call, with no body if {@code body} is empty. */
        Reply call(String method, URI url, Map<String, String> headers, byte[] body) throws IOException;

        /** The same for an answer that is a file. It writes the body to {@code into}, and returns the status. */
        default int download(String method, URI url, Map<String, String> headers, byte[] body, Path into)
                throws IOException {
            Reply reply = call(method, url, headers, body);
            Files.write(into, reply.body());
            return reply.status();
        }
    }

    public String credential(String name) {
        String value = credentials.get(name);
        if (value == null || value.isBlank()) {
            throw Refusal.invalid(name, "is required");
        }
        return value.strip();
    }

    /** Refuses any other credential, which is most likely a misspelt one. */
    public void allowOnly(Set<String> names) {
        for (String name : credentials.keySet()) {
            if (!names.contains(name)) {
                throw Refusal.invalid(name, "is not one of this provider's credentials: " + new TreeSet<>(names));
            }
        }
    }

    @Override
    public String toString() {
        return "Account at " + url;
    }
}
