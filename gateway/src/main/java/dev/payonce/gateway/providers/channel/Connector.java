package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.providers.bill.BillKind;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;

/**
 * Speaks one provider's protocol for one account. A connector only translates: it makes no decision, remembers
 * nothing about an instruction and never repeats a call. It checks signatures, and reports what a message says that it
 * is about in the {@link Echo}; the rules compare that with the record.
 *
 * <p>An {@link IOException} from the wire is left to the caller, which knows whether the request had left.
 */
public interface Connector {
    /** The account's id at the provider, as its messages name it. */
    String payee();

    /** The certificates that a person must renew, by the names of their credentials. */
    default Map<String, X509Certificate> certificates() {
        return Map.of();
    }

    /** Charges the pay code, opens the order, or asks for the refund or payout, under the instruction's number. */
    ProviderReport send(Dispatch dispatch) throws IOException;

    /** Asks how an instruction stands. A query that itself fails is never {@link Outcome.Declined}. */
    ProviderReport query(Dispatch dispatch) throws IOException;

    /** Stops an order from being paid, and never moves money. {@link Outcome.NotFound} if nothing could be stopped. */
    ProviderReport close(Dispatch dispatch) throws IOException;

    /** Ends a pay-code charge, returning its money if it was paid. {@link Outcome.Declined} only if that was done. */
    ProviderReport reverse(Dispatch dispatch) throws IOException;

    /** Reads a callback, whose header names are in lower case. Empty if it cannot be shown to be the provider's. */
    Optional<ProviderReport> readCallback(Map<String, String> headers, byte[] body) throws IOException;

    /** The exact answer that tells the provider that its callback was stored, or that it must send it again. */
    Reply acknowledge(boolean stored);

    /** Writes a business day's file to {@code into}, replacing it. Its content counts only if it was fetched. */
    Fetch fetchBill(LocalDate date, BillKind kind, Path into) throws IOException;

    /** Tries the credentials with a query that can change nothing. Empty if they work, or else what is wrong. */
    Optional<String> check() throws IOException;

    /** Where to send the wallet's browser to learn who the payer is. It comes back to {@code back} with a code. */
    Optional<URI> signInUrl(URI back);

    /** Exchanges the code from a sign-in, or from a mini program's login, for the payer's id. Empty if refused. */
    Optional<String> payerId(Flow flow, String code) throws IOException;
}
