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
import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.channel.Connector;
import dev.payonce.gateway.providers.channel.ConnectorConfig;
import dev.payonce.gateway.providers.channel.Fetch;
import dev.payonce.gateway.providers.channel.Form;
import dev.payonce.gateway.providers.channel.Limits;
import dev.payonce.gateway.providers.channel.Protocol;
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
public final class UnionPay implements Connector {
    private static final Set<String> CREDENTIALS = Set.of(
            "mer_id",
            "pkcs12",
            "pkcs12_password",
            "root_certificate",
            "intermediate_certificate",
            "environment",
            "term_id");

    public static final Protocol PROTOCOL = new Protocol(
            Provider.named("unionpay"),
            URI.create("https://gateway.95516.com"),
            new Timing(
                    /* hardLimit= */ Duration.ofSeconds(10),
                    /* firstLook= */ Duration.ofSeconds(3),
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

    @Override
    public ProviderReport send(Dispatch dispatch) throws IOException {
        Instruction instruction = dispatch.instruction();
        if (!instruction.amount().currency().equals(Money.CNY)) {
            return ProviderReport.of(new Rejected("CURRENCY_NOT_SUPPORTED"));
        }
        Form request = naming(instruction)
                .with("txnAmt", Long.toString(instruction.amount().minor()))
                .with("currencyCode", Answer.YUAN)
                .with("backUrl", account.callbackUrl().toString())
                .attach("reqReserved", instruction.reference());
        return switch (instruction.request()) {
            case InstructionRequest.Transfer _ -> throw new IllegalArgumentException("Only a peer takes a transfer");
            case InstructionRequest.Payout _ -> transfers.send(request, requireNonNull(dispatch.recipient()));
            case InstructionRequest.Scan _ -> pay(request, requireNonNull(dispatch.payCode()));
            case InstructionRequest.Order order -> open(request, order);
            case InstructionRequest.Refund _ -> refund(request, dispatch);
        };
    }

    private ProviderReport pay(Form request, PayCode payCode) throws IOException {
        request.with("qrNo", payCode.digits()).with("termId", termId);
        return client.transact(Outcomes.PURCHASE, "06", request).report(Outcomes::ofPay);
    }

    private ProviderReport open(Form request, InstructionRequest.Order order) throws IOException {
        if (order.flow() != Flow.QR) {
            return ProviderReport.of(new Rejected("FLOW_NOT_SUPPORTED"));
        }
        request.with("payTimeout", TIME.format(order.expiresAt()));
        return unlessTurnedAway(client.transact(Outcomes.PURCHASE, "07", request), Outcomes::ofOrder);
    }

    private ProviderReport refund(Form request, Dispatch dispatch) throws IOException {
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
        ProviderReport found = query(dispatch);
        return found.outcome() instanceof NotFound ? report : found;
    }

    /** Believes a refusal that is not signed. It ends only an order that nobody can pay; a refund stays open. */
    private static ProviderReport unlessTurnedAway(Answer answer, Function<Answer, Outcome> reading) {
        return Outcomes.Code.of(answer.code()) == Outcomes.Code.TURNED_AWAY
                ? new ProviderReport(new Rejected(answer.code()), ReportedTerms.NONE, answer.raw())
                : answer.report(reading);
    }

    @Override
    public ProviderReport query(Dispatch dispatch) throws IOException {
        Instruction instruction = dispatch.instruction();
        if (instruction.request() instanceof InstructionRequest.Payout) {
            return transfers.query(naming(instruction));
        }
        // Until a QR code expires, the payer can try it again after a failure.
        boolean payable = instruction.request() instanceof InstructionRequest.Order order
                && account.clock().instant().isBefore(order.expiresAt().plus(EXPIRY_MARGIN));
        String txnType = instruction.isRefund() ? Outcomes.REFUND : Outcomes.PURCHASE;
        ProviderReport report = client.query(naming(instruction)).report(answer -> Outcomes.ofQuery(answer, txnType));
        return payable && report.outcome() instanceof Declined ? reread(report, new Waiting()) : report;
    }

    /** UnionPay cannot close an order, so this only looks. An unpaid one stays payable until it expires. */
    @Override
    public ProviderReport close(Dispatch dispatch) throws IOException {
        ProviderReport report = query(dispatch);
        return report.outcome() instanceof Waiting ? reread(report, new NotFound()) : report;
    }

    @Override
    public ProviderReport reverse(Dispatch dispatch) throws IOException {
        ProviderReport report = client.transact(Outcomes.REVERSAL, "01", naming(dispatch.instruction()))
                .report(Outcomes::ofReversal);
        // The same refusal is given for a purchase that cannot be reversed and for one that never arrived.
        return report.outcome() instanceof Rejected && query(dispatch).outcome() instanceof NotFound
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

    @Override
    public Optional<URI> signInUrl(URI back) {
        return Optional.empty();
    }

    @Override
    public Optional<String> payerId(Flow flow, String code) {
        return Optional.empty();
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
