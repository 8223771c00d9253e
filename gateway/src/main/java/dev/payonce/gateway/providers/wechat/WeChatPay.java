package dev.payonce.gateway.providers.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.Timing;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.connector.CallbackReader;
import dev.payonce.gateway.providers.connector.ChargeConnector;
import dev.payonce.gateway.providers.connector.Connector;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.CredentialChecker;
import dev.payonce.gateway.providers.connector.Fetch;
import dev.payonce.gateway.providers.connector.Limits;
import dev.payonce.gateway.providers.connector.PayoutConnector;
import dev.payonce.gateway.providers.connector.Protocol;
import dev.payonce.gateway.providers.connector.RefundConnector;
import dev.payonce.gateway.providers.connector.SignInConnector;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** WeChat Pay's calls. Each is made once, and its answer is read only as far as its signature allows. */
public final class WeChatPay
        implements Connector,
                ChargeConnector,
                RefundConnector,
                PayoutConnector,
                CallbackReader,
                CredentialChecker,
                SignInConnector {
    public static final Protocol PROTOCOL = new Protocol(
            Provider.named(WeChatProvider.NAME),
            URI.create("https://api.mch.weixin.qq.com"),
            new Timing(
                    /* hardLimit= */ Duration.ofSeconds(10),
                    /* firstQuery= */ Duration.ofSeconds(5),
                    /* poll= */ Duration.ofSeconds(2),
                    /* reverseNotBefore= */ Duration.ofSeconds(15),
                    /* reverseAfter= */ Duration.ofSeconds(30),
                    /* giveUpAfter= */ Duration.ofSeconds(45),
                    /* linger= */ Duration.ofMinutes(5)),
            new Limits(
                    /* inFlight= */ 1024,
                    /* payCodesPerSecond= */ 33,
                    /* ordersPerSecond= */ 500,
                    /* refundsPerSecond= */ 150),
            Set.of(Flow.QR, Flow.IN_WALLET, Flow.MINI_PROGRAM, Flow.MOBILE_WEB, Flow.APP),
            Credentials.NAMES,
            WeChatPay::new);

    private static final String TRADES = "/v3/pay/transactions/";
    private static final String TRADE = TRADES + "out-trade-no/";
    private static final String REFUNDS = "/v3/refund/domestic/refunds";
    private static final Reply STORED = new Reply(204, Map.of(), new byte[0]);
    private static final Reply NOT_STORED = new Reply(
            500,
            Map.of("content-type", "application/json"),
            "{\"code\":\"FAIL\",\"message\":\"not stored\"}".getBytes(UTF_8));

    private final Credentials credentials;
    private final Api api;
    private final ProviderKeys keys;
    private final Requests requests;
    private final PayParams handover;
    private final SignIn signIn;
    private final Transfers transfers;
    private final BillDownload bills;

    private WeChatPay(ConnectorConfig account) {
        credentials = new Credentials(account);
        api = new Api(account, credentials);
        keys = new ProviderKeys(credentials, api, account.clock());
        requests = new Requests(credentials, account.callbackUrl());
        handover = new PayParams(credentials, account.clock());
        bills = new BillDownload(api, keys);
        transfers = new Transfers(credentials, api, keys, account.callbackUrl());
        signIn = new SignIn(account, credentials);
    }

    @Override
    public Map<String, X509Certificate> certificates() {
        return credentials.certificates;
    }

    @Override
    public String payee() {
        return credentials.mchId;
    }

    @Override
    public ProviderReport charge(Dispatch dispatch) throws IOException {
        String payCode = requireNonNull(dispatch.payCode()).digits();
        Reply reply = api.post(TRADES + "codepay", requests.payCode(dispatch, payCode));
        // An error can quote the field that it objects to.
        var message = Message.of(new String(reply.body(), UTF_8).replace(payCode, "[pay code]"));
        return read(reply, message, Errors.PAY_CODE, States::payCode);
    }

    @Override
    public ProviderReport open(Dispatch dispatch, InstructionRequest.Order order) throws IOException {
        Flow flow = order.flow();
        String product = switch (flow) {
            case QR, DESKTOP_WEB -> "native";
            case IN_WALLET, MINI_PROGRAM -> "jsapi";
            case MOBILE_WEB -> "h5";
            case APP -> "app";
        };
        if (product.equals("jsapi") && order.payer().id() == null) {
            return ProviderReport.of(new Outcome.Rejected("PAYER_ID_REQUIRED"));
        }
        if (flow == Flow.MOBILE_WEB && order.payer().ip() == null) {
            return ProviderReport.of(new Outcome.Rejected("PAYER_IP_REQUIRED"));
        }
        Reply reply = api.post(TRADES + product, requests.order(dispatch, order));
        return read(reply, Errors.ORDER, message -> handover.read(order, message));
    }

    @Override
    public ProviderReport refund(Dispatch dispatch, InstructionRequest.Refund refund) throws IOException {
        return read(api.post(REFUNDS, requests.refund(dispatch, refund)), Errors.REFUND, States::refund);
    }

    @Override
    public ProviderReport queryRefund(Dispatch dispatch, InstructionRequest.Refund refund) throws IOException {
        return read(api.get(REFUNDS + "/" + dispatch.instruction().no()), Errors.REFUND_QUERY, States::refund);
    }

    @Override
    public ProviderReport payOut(Dispatch dispatch) throws IOException {
        return read(transfers.send(dispatch), Errors.TRANSFER, transfers::readAnswer);
    }

    @Override
    public ProviderReport queryPayout(Dispatch dispatch) throws IOException {
        Instruction payout = dispatch.instruction();
        return read(transfers.query(payout), Errors.TRANSFER_QUERY, answer -> Transfers.readQuery(payout, answer));
    }

    @Override
    public ProviderReport queryCharge(Dispatch dispatch) throws IOException {
        Instruction charge = dispatch.instruction();
        boolean scan = charge.request() instanceof InstructionRequest.Scan;
        return read(queryTrade(charge.no().value()), Errors.QUERY, scan ? States::payCode : States::order);
    }

    private Reply queryTrade(String no) throws IOException {
        return api.get(TRADE + no + "?mchid=" + credentials.mchId);
    }

    @Override
    public ProviderReport close(Dispatch dispatch) throws IOException {
        return stop(api.post(TRADE + dispatch.instruction().no() + "/close", requests.merchant()), "CLOSED");
    }

    @Override
    public ProviderReport reverse(Dispatch dispatch) throws IOException {
        return stop(api.post(TRADE + dispatch.instruction().no() + "/reverse", requests.reverse()), "REVOKED");
    }

    private ProviderReport stop(Reply reply, String state) {
        return read(reply, Errors.STOP, message -> States.stopped(reply.status(), message, state));
    }

    private ProviderReport read(Reply reply, Errors errors, Function<Message, ProviderReport> states) {
        return read(reply, Message.of(reply.body()), errors, states);
    }

    private ProviderReport read(Reply reply, Message message, Errors errors, Function<Message, ProviderReport> states) {
        if (!reply.successful() && !ProviderKeys.isSigned(reply.headers())) {
            return message.report(errors.unsigned(reply.status(), message.word("code")));
        }
        Optional<String> doubt = keys.doubt(reply.headers(), reply.body());
        if (doubt.isPresent()) {
            return message.report(new Outcome.Unknown(doubt.get()));
        }
        return reply.successful() && message.at("code").isMissingNode()
                ? states.apply(message)
                : message.report(errors.signed(reply.status(), message.word("code")));
    }

    @Override
    public Optional<ProviderReport> readCallback(Map<String, String> headers, byte[] body) {
        if (keys.doubt(headers, body).isPresent()) {
            return Optional.empty();
        }
        Message envelope = Message.of(body);
        // The signature shows who sent it. Only the decryption shows that it was meant for this account.
        return credentials
                .decrypt(envelope.at("resource"))
                .map(resource -> States.event(envelope.text("event_type"), Message.of(resource)));
    }

    @Override
    public Reply acknowledge(boolean stored) {
        return stored ? STORED : NOT_STORED;
    }

    @Override
    public Fetch fetchBill(LocalDate date, BillKind kind, Path into) throws IOException {
        return bills.fetch(date, kind, into);
    }

    @Override
    public Optional<String> check() throws IOException {
        Reply reply = queryTrade("CHECK" + Tokens.random(20));
        if (reply.status() == 401) {
            return Optional.of("WeChat Pay refused the request's signature: check mch_id, serial_no, private_key and"
                    + " this machine's clock");
        }
        Optional<String> problem = credentials.publicKeyId == null ? keys.download() : Optional.empty();
        if (problem.isPresent()) {
            return problem;
        }
        return switch (read(reply, Errors.QUERY, States::order).outcome()) {
            case Outcome.NotFound _ -> Optional.empty();
            case Outcome.Rejected(String code) -> Optional.of("WeChat Pay refused the query with " + code);
            case Outcome.Unknown(String cause) -> Optional.of("The query's answer cannot be used: " + cause);
            default -> Optional.of("The answer describes an order that does not exist");
        };
    }

    @Override
    public Optional<URI> signInUrl(URI back) {
        return signIn.url(back);
    }

    @Override
    public Optional<String> payerId(Flow flow, String code) throws IOException {
        return signIn.openid(flow, code);
    }
}
