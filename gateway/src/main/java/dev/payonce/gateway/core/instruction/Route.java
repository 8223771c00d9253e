package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.core.provider.Provider;

/** Where an instruction was sent: through which channel, to which account ({@code payee}) at which provider. */
public record Route(long channel, Provider provider, String payee) {}
