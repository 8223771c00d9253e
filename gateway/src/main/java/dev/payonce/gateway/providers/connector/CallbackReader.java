package dev.payonce.gateway.providers.connector;

import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.infra.outbound.Reply;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** A connector whose provider calls back. */
public interface CallbackReader {
    /** Reads a callback, whose header names are in lower case. Empty if it cannot be shown to be the provider's. */
    Optional<ProviderReport> readCallback(Map<String, String> headers, byte[] body) throws IOException;

    /** The exact answer that tells the provider that its callback was stored, or that it must send it again. */
    Reply acknowledge(boolean stored);
}
