package dev.payonce.gateway.providers.connector;

import dev.payonce.gateway.core.instruction.Outcome;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.util.Map;

/**
 * Speaks one provider's protocol for one account. A connector only translates: it makes no decision, remembers
 * nothing about an instruction and never repeats a call. It checks signatures, and reports what a message says that it
 * is about in the {@link Echo}; the rules compare that with the record.
 *
 * <p>Every account has bills. For whatever else its provider can do, a connector implements that interface too:
 * {@link ChargeConnector}, {@link RefundConnector}, {@link PayoutConnector}, {@link CallbackReader},
 * {@link SignInConnector} or {@link CredentialChecker}. Each send goes under the instruction's number, and a query that
 * itself fails is never {@link Outcome.Declined}.
 *
 * <p>An {@link IOException} from the wire is left to the caller, which knows whether the request had left.
 */
public interface Connector extends BillSource {
    /** The account's id at the provider, as its messages name it. */
    String payee();

    /** The certificates that a person must renew, by the names of their credentials. */
    default Map<String, X509Certificate> certificates() {
        return Map.of();
    }
}
