package dev.payonce.gateway.providers.connector;

import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.Timing;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Refusal;
import java.net.URI;
import java.util.Set;
import java.util.function.Function;

/**
 * A provider as the gateway knows it: its own defaults, and how to make a connector. {@code connect} does no I/O, and
 * refuses credentials that cannot work with a {@link Refusal} that names the field.
 */
public record Protocol(
        Provider provider,
        URI url,
        Timing timing,
        Limits limits,
        Set<Flow> flows,
        Set<String> credentials,
        Function<ConnectorConfig, Connector> connect) {}
