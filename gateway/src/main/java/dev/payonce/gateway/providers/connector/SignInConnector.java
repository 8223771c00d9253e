package dev.payonce.gateway.providers.connector;

import dev.payonce.gateway.core.instruction.Flow;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;

/** A connector that can learn who a payer is in their wallet. */
public interface SignInConnector {
    /** Where to send the wallet's browser, which comes back to {@code back} with a code. Empty if it is not set up. */
    Optional<URI> signInUrl(URI back);

    /** Exchanges the code from a sign-in, or from a mini program's login, for the payer's id. Empty if refused. */
    Optional<String> payerId(Flow flow, String code) throws IOException;
}
