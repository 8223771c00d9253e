package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.providers.connector.SignInConnector;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;

/** Learns who the payer is in their wallet, from the account that {@link Routing} will then send their order to. */
public record SignIns(Routing routing) {
    /** Where to send the wallet's browser, which comes back to {@code back} with a code. Empty if it is not set up. */
    public Optional<URI> url(MerchantId merchant, Provider provider, URI back) {
        return routing.primary(merchant, provider).connector() instanceof SignInConnector signIn
                ? signIn.signInUrl(back)
                : Optional.empty();
    }

    /** Exchanges a code, which works once, for the payer's id. */
    public String payerId(MerchantId merchant, Provider provider, Flow flow, String code) {
        try {
            Optional<String> id = routing.primary(merchant, provider).connector() instanceof SignInConnector signIn
                    ? signIn.payerId(flow, code)
                    : Optional.empty();
            return id.orElseThrow(() -> ChannelProblems.CODE_REFUSED.refuse(
                    "code",
                    "The code is used up, has expired or is another app's, or the channel cannot sign payers in."));
        } catch (IOException _) {
            throw ChannelProblems.PROVIDER_UNREACHABLE.refuse(
                    provider.name() + " did not answer. Have the payer sign in again.");
        }
    }
}
