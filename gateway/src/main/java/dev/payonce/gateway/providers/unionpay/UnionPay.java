package dev.payonce.gateway.providers.unionpay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.Outcome.Declined;
import dev.payonce.gateway.core.instruction.Outcome.NotFound;
import dev.payonce.gateway.core.instruction.Outcome.Rejected;
import dev.payonce.gateway.core.instruction.Outcome.Waiting;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.core.instruction.Timing;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.connector.CallbackReader;
import dev.payonce.gateway.providers.connector.ChargeConnector;
import dev.payonce.gateway.providers.connector.Connector;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.CredentialChecker;
import dev.payonce.gateway.providers.connector.Fetch;
import dev.payonce.gateway.providers.connector.Form;
import dev.payonce.gateway.providers.connector.Limits;
import dev.payonce.gateway.providers.connector.PayoutConnector;
import dev.payonce.gateway.providers.connector.Protocol;
import dev.payonce.gateway.providers.connector.RefundConnector;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The connector for one UnionPay merchant. */
public final class UnionPay
        implements Connector, ChargeConnector, RefundConnector, PayoutConnector, CallbackReader, CredentialChecker {
    private static final Set<String> CREDENTIALS = Set.of(
            "mer_id",
            "pkcs12",
            "pkcs12_password",
            "root_certificate",
            "intermediate_certificate",
            "environment",
            "term_id");

    public static final Protocol PROTOCOL = new Protocol(
            Provider.named(UnionPayProvider.NAME),
            URI.create("https://gateway.95516.com"),
            new Timing(
                    /* hardLimit= */ Duration.ofSeconds(10),
                    /* firstQuery= */ Duration.ofSeconds(3),
                    /* poll= */ Duration.ofSeconds(1),
                    /* reverseNotBefore= */ Duration.ofSeconds(15),
                    /* reverseAfter= */ Duration.ofSeconds(60),
                    /* giveUpAfter= */ Duration.ofSeconds(70),
                    /* linger= */ Duration.ofMinutes(5)),
            new Limits(1024, 0, 0, 0),
            Set.of(Flow.QR),
            CREDENTIALS,
            UnionPay::new);

    static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyyMMddHHmmss").withZone(Beijing.ZONE);
    /** Covers a payment under way as its QR code expires, and a difference between the two clocks. */
    private static final Duration EXPIRY_MARGIN = Duration.ofMinutes(1);

    private final ConnectorConfig account;
    private final String merId;
    private final String termId;
    private final Client client;
    private final Transfers transfers;
    private final BillDownload bills;

    private UnionPay(ConnectorConfig account) {
        account.allowOnly(CREDENTIALS);
        this.account = account;
        merId = account.credential("mer_id");
        termId = account.credentials().getOrDefault("term_id", "00000001");
        if (!termId.matches("[0-9A-Za-z]{8}")) {
            throw Refusal.invalid("term_id", "must be 8 letters or digits");
        }
        client = new Client(account);
        transfers = new Transfers(client);
        bills = new BillDownload(account, client);
    }

    @Override
    public Map<String, X509Certificate> certificates() {
        return client.certificates;
    }

    @Override
    public String payee() {
        return merId;
    }

    /** What every send starts with. */
    private Form request(Instruction instruction) {
        return naming(instruction)
                .with("txnAmt", Long.toString(instruction.amount().minor()))
                .with("currencyCode", Answer.YUAN)
                .with("backUrl", account.callbackUrl().toString())
                .attach("reqReserved", instruction.reference());
    }

    @Override
    public ProviderReport charge(Dispatch dispatch) throws IOException {
        Form request = request(dispatch.instruction())
                .with("qrNo", requireNonNull(dispatch.payCode()).digits())
                .with("termId", termId);
        return client.transact(Outcomes.PURCHASE, "06", request).report(Outcomes::ofPay);
    }

    @Override
    public ProviderReport open(Dispatch dispatch, InstructionRequest.Order order) throws IOException {
        if (order.flow() != Flow.QR) {
            return ProviderReport.of(new Rejected("FLOW_NOT_SUPPORTED"));
        }
        Form request = request(dispatch.instruction()).with("payTimeout", TIME.format(order.expiresAt()));
        return unlessTurnedAway(client.transact(Outcomes.PURCHASE, "07", request), Outcomes::ofOrder);
    }

    @Override
    public ProviderReport refund(Dispatch dispatch, InstructionRequest.Refund refund) throws IOException {
        Form request = request(dispatch.instruction());
        Instruction charge = requireNonNull(dispatch.charge());
        String queryId = charge.progress().providerRef();
        if (queryId != null) {
            request.with("origQryId", queryId);
        } else {
            request.with("origOrderId", charge.no().value()).with("origTxnTime", TIME.format(charge.recordedAt()));
        }
        Answer answer = client.transact(Outcomes.REFUND, "00", request);
        ProviderReport report = unlessTurnedAway(answer, Outcomes::ofRefund);
        if (report.outcome() instanceof Rejected(String code) && !answer.verified()) {
            return reread(report, new Outcome.Stuck(code));
        }
        if (!(report.outcome() instanceof Declined)) {
            return report;
        }
        // An earlier send of this very refund can be why the purchase has nothing left to give.
        ProviderReport found = queryRefund(dispatch, refund);
        return found.outcome() instanceof NotFound ? report : found;
    }

    /** Believes a refusal that is not signed. It ends only an order that nobody can pay; a refund stays open. */
    private static ProviderReport unlessTurnedAway(Answer answer, Function<Answer, Outcome> reading) {
        return Outcomes.Code.of(answer.code()) == Outcomes.Code.TURNED_AWAY
                ? new ProviderReport(new Rejected(answer.code()), ReportedTerms.NONE, answer.raw())
                : answer.report(reading);
    }

    @Override
    public ProviderReport queryRefund(Dispatch dispatch, InstructionRequest.Refund refund) throws IOException {
        return client.query(naming(dispatch.instruction())).report(answer -> Outcomes.ofQuery(answer, Outcomes.REFUND));
    }

    @Override
    public ProviderReport payOut(Dispatch dispatch) throws IOException {
        return transfers.send(request(dispatch.instruction()), requireNonNull(dispatch.recipient()));
    }

    @Override
    public ProviderReport queryPayout(Dispatch dispatch) throws IOException {
        return transfers.query(naming(dispatch.instruction()));
    }

    @Override
    public ProviderReport queryCharge(Dispatch dispatch) throws IOException {
        Instruction charge = dispatch.instruction();
        // Until a QR code expires, the payer can try it again after a failure.
        boolean payable = charge.request() instanceof InstructionRequest.Order order
                && account.clock().instant().isBefore(order.expiresAt().plus(EXPIRY_MARGIN));
        ProviderReport report =
                client.query(naming(charge)).report(answer -> Outcomes.ofQuery(answer, Outcomes.PURCHASE));
        return payable && report.outcome() instanceof Declined ? reread(report, new Waiting()) : report;
    }

    /** UnionPay cannot close an order, so this only queries. An unpaid one stays payable until it expires. */
    @Override
    public ProviderReport close(Dispatch dispatch) throws IOException {
        ProviderReport report = queryCharge(dispatch);
        return report.outcome() instanceof Waiting ? reread(report, new NotFound()) : report;
    }

    @Override
    public ProviderReport reverse(Dispatch dispatch) throws IOException {
        ProviderReport report = client.transact(Outcomes.REVERSAL, "01", naming(dispatch.instruction()))
                .report(Outcomes::ofReversal);
        // The same refusal is given for a purchase that cannot be reversed and for one that never arrived.
        return report.outcome() instanceof Rejected && queryCharge(dispatch).outcome() instanceof NotFound
                ? reread(report, new NotFound())
                : report;
    }

    @Override
    public Optional<ProviderReport> readCallback(Map<String, String> headers, byte[] body) {
        return client.verifyCallback(body).map(notice -> notice.report(Outcomes::ofCallback));
    }

    @Override
    public Reply acknowledge(boolean stored) {
        return new Reply(
                stored ? 200 : 500, Map.of("content-type", "text/plain"), (stored ? "ok" : "fail").getBytes(UTF_8));
    }

    @Override
    public Fetch fetchBill(LocalDate date, BillKind kind, Path into) throws IOException {
        return kind == BillKind.TRADES ? bills.fetch(date, into) : Fetch.NOT_OFFERED;
    }

    @Override
    public Optional<String> check() throws IOException {
        Answer answer = client.query(naming("PAYONCECHECK", account.clock().instant()));
        Outcomes.Code code = Outcomes.Code.of(answer.code());
        if (!answer.code().isEmpty() && code != Outcomes.Code.NO_SUCH_TRANSACTION) {
            return Optional.of("UnionPay answered " + answer.code() + " ("
                    + answer.fields().quote("respMsg") + "): check mer_id and pkcs12.");
        }
        return Optional.ofNullable(answer.doubt())
                .map(doubt -> "UnionPay's answer cannot be verified (" + doubt
                        + "): check the URL, environment, root_certificate and intermediate_certificate.");
    }

    /** The number and the time together name a transaction, so the time is the recorded one on every call. */
    private static Form naming(Instruction instruction) {
        return naming(instruction.no().value(), instruction.recordedAt());
    }

    private static Form naming(String orderId, Instant txnTime) {
        return new Form().with("orderId", orderId).with("txnTime", TIME.format(txnTime));
    }

    private static ProviderReport reread(ProviderReport report, Outcome outcome) {
        return new ProviderReport(outcome, report.echo(), report.raw());
    }
}
