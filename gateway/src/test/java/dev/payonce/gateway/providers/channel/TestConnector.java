package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.NextAction;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.connector.CallbackReader;
import dev.payonce.gateway.providers.connector.Connector;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.CredentialChecker;
import dev.payonce.gateway.providers.connector.Fetch;
import dev.payonce.gateway.providers.connector.Protocol;
import dev.payonce.gateway.providers.connector.SignInConnector;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;

/** A connector that is called as a channel calls it, but with its failures left to the test. */
public record TestConnector(Connector connector) {
    public static TestConnector of(Protocol protocol, ConnectorConfig config) {
        return new TestConnector(protocol.connect().apply(config));
    }

    public ProviderReport send(Dispatch dispatch) throws IOException {
        return ConnectorCalls.make(connector, NextAction.Step.SEND, dispatch);
    }

    public ProviderReport query(Dispatch dispatch) throws IOException {
        return ConnectorCalls.make(connector, NextAction.Step.QUERY, dispatch);
    }

    public ProviderReport close(Dispatch dispatch) throws IOException {
        return ConnectorCalls.make(connector, NextAction.Step.CLOSE, dispatch);
    }

    public ProviderReport reverse(Dispatch dispatch) throws IOException {
        return ConnectorCalls.make(connector, NextAction.Step.REVERSE, dispatch);
    }

    public String payee() {
        return connector.payee();
    }

    public Fetch fetchBill(LocalDate date, BillKind kind, Path into) throws IOException {
        return connector.fetchBill(date, kind, into);
    }

    public Optional<ProviderReport> readCallback(Map<String, String> headers, byte[] body) throws IOException {
        return ((CallbackReader) connector).readCallback(headers, body);
    }

    public Reply acknowledge(boolean stored) {
        return ((CallbackReader) connector).acknowledge(stored);
    }

    public Optional<String> check() throws IOException {
        return ((CredentialChecker) connector).check();
    }

    public Optional<URI> signInUrl(URI back) {
        return ((SignInConnector) connector).signInUrl(back);
    }

    public Optional<String> payerId(Flow flow, String code) throws IOException {
        return ((SignInConnector) connector).payerId(flow, code);
    }
}
