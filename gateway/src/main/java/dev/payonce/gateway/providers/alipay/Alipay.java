package dev.payonce.gateway.providers.alipay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Outcome.Hinted;
import dev.payonce.gateway.core.instruction.Outcome.Unknown;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.core.instruction.Timing;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.outbound.Reply;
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
import dev.payonce.gateway.providers.connector.Pem;
import dev.payonce.gateway.providers.connector.Protocol;
import dev.payonce.gateway.providers.connector.RefundConnector;
import dev.payonce.gateway.providers.connector.SignInConnector;
import dev.payonce.gateway.providers.connector.TransferScene;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The connector for one Alipay application. */
public final class Alipay
        implements Connector,
                ChargeConnector,
                RefundConnector,
                PayoutConnector,
                CallbackReader,
                CredentialChecker,
                SignInConnector {
    private static final Set<String> CREDENTIALS = Set.of(
            "app_id",
            "seller_id",
            "private_key",
            "alipay_public_key",
            "app_certificate",
            "alipay_certificate",
            "alipay_root_certificate",
            "qr_product_code",
            TransferScene.CREDENTIAL);

    public static final Protocol PROTOCOL = new Protocol(
            Provider.named(AlipayProvider.NAME),
            URI.create("https://openapi.alipay.com"),
            new Timing(
                    /* hardLimit= */ Duration.ofSeconds(10),
                    /* firstQuery= */ Duration.ofSeconds(5),
                    /* poll= */ Duration.ofSeconds(3),
                    /* reverseNotBefore= */ Duration.ofSeconds(15),
                    /* reverseAfter= */ Duration.ofSeconds(30),
                    /* giveUpAfter= */ Duration.ofSeconds(45),
                    /* linger= */ Duration.ofMinutes(5)),
            new Limits(1024, 0, 0, 0),
            Set.of(Flow.values()),
            CREDENTIALS,
            Alipay::new);

    private static final Map<String, URI> SIGN_IN_HOSTS = Map.of(
            "openapi.alipay.com", URI.create("https://openauth.alipay.com"),
            "openapi-sandbox.dl.alipaydev.com", URI.create("https://openauth-sandbox.dl.alipaydev.com"));

    private final String appId;
    private final String sellerId;
    private final URI signInHost;
    private final Map<String, X509Certificate> certificates;
    private final Client client;
    private final BillDownload bills;
    private final Charges charges;
    private final Refunds refunds;
    private final Transfers transfers;

    private Alipay(ConnectorConfig account) {
        account.allowOnly(CREDENTIALS);
        appId = account.credential("app_id");
        sellerId = account.credential("seller_id");
        signInHost = SIGN_IN_HOSTS.getOrDefault(requireNonNullElse(account.url().getHost(), ""), account.url());
        client = new Client(account);
        // Alipay's own certificate renews itself.
        String own = account.credentials().get("app_certificate");
        certificates = own == null
                ? Map.of()
                : Map.of(
                        "app_certificate",
                        Pem.certificates("app_certificate", own).getFirst());
        bills = new BillDownload(account, client);
        charges = new Charges(account, client);
        refunds = new Refunds(client);
        transfers = new Transfers(client, TransferScene.of(account, "业务结算,结算款项名称"));
    }

    @Override
    public Map<String, X509Certificate> certificates() {
        return certificates;
    }

    @Override
    public String payee() {
        return sellerId;
    }

    @Override
    public ProviderReport charge(Dispatch dispatch) throws IOException {
        return charges.pay(dispatch);
    }

    @Override
    public ProviderReport open(Dispatch dispatch, InstructionRequest.Order order) throws IOException {
        return charges.open(dispatch, order);
    }

    @Override
    public ProviderReport refund(Dispatch dispatch, InstructionRequest.Refund refund) throws IOException {
        return refunds.send(dispatch.instruction(), refund);
    }

    @Override
    public ProviderReport payOut(Dispatch dispatch) throws IOException {
        return transfers.send(dispatch);
    }

    @Override
    public ProviderReport queryCharge(Dispatch dispatch) throws IOException {
        return charges.query(dispatch.instruction());
    }

    @Override
    public ProviderReport queryRefund(Dispatch dispatch, InstructionRequest.Refund refund) throws IOException {
        return refunds.query(dispatch.instruction(), refund);
    }

    @Override
    public ProviderReport queryPayout(Dispatch dispatch) throws IOException {
        return transfers.query(dispatch.instruction());
    }

    @Override
    public ProviderReport close(Dispatch dispatch) throws IOException {
        return call("alipay.trade.close", dispatch).aboutTrade(Outcomes::ofClose);
    }

    @Override
    public ProviderReport reverse(Dispatch dispatch) throws IOException {
        return call("alipay.trade.cancel", dispatch).aboutTrade(Outcomes::ofCancel);
    }

    @Override
    public Optional<ProviderReport> readCallback(Map<String, String> headers, byte[] body) throws IOException {
        return client.verifyCallback(body).map(this::readNotice);
    }

    private ProviderReport readNotice(Form fields) {
        var notice = new Answer(fields, fields.text(Set.of("sign")), null);
        if (!fields.get("app_id").equals(appId)) {
            String stranger = fields.quote("seller_id") + " through application " + fields.quote("app_id");
            return notice.report(
                    _ -> new Unknown("another application's notice"),
                    new ReportedTerms(fields.quote("out_trade_no"), stranger, null, null));
        }
        if (!fields.has("out_biz_no") && !fields.has("gmt_refund")) {
            return notice.aboutTrade(_ -> Outcomes.ofStatus(notice, "gmt_payment"));
        }
        // A refund's notice repeats the trade's status and has only a running total, so it settles neither of them.
        String refundNo = fields.get("out_biz_no");
        return InstructionNo.parse(refundNo).isPresent()
                ? notice.report(
                        _ -> new Hinted(null), new ReportedTerms(refundNo, fields.quote("seller_id"), null, null))
                : notice.aboutTrade(_ -> new Unknown("a refund that was made elsewhere"));
    }

    @Override
    public Reply acknowledge(boolean stored) {
        return new Reply(
                stored ? 200 : 500,
                Map.of("content-type", "text/plain"),
                (stored ? "success" : "fail").getBytes(UTF_8));
    }

    @Override
    public Fetch fetchBill(LocalDate date, BillKind kind, Path into) throws IOException {
        return bills.fetch(date, kind, into);
    }

    @Override
    public Optional<String> check() throws IOException {
        Answer answer = client.probe();
        if (answer.turnedAway()) {
            return Optional.of("Alipay refused the call (" + answer.code()
                    + "): check app_id, private_key and the application's mode and permissions.");
        }
        if (!answer.verified()) {
            return Optional.of("Alipay's answer cannot be verified (" + answer.doubt()
                    + "): check the URL, and alipay_public_key or the certificates.");
        }
        return answer.result().equals(Outcomes.NO_SUCH_TRADE)
                ? Optional.empty()
                : Optional.of("Alipay answered " + answer.code() + ".");
    }

    @Override
    public Optional<URI> signInUrl(URI back) {
        Form query = new Form().with("app_id", appId).with("scope", "auth_base").with("redirect_uri", back.toString());
        return Optional.of(signInHost.resolve("/oauth2/publicAppAuthorize.htm?" + query.encoded()));
    }

    @Override
    public Optional<String> payerId(Flow flow, String code) throws IOException {
        Answer answer = client.call(
                "alipay.system.oauth.token",
                new Form().with("grant_type", "authorization_code").with("code", code));
        Form fields = answer.fields();
        return answer.verified() ? fields.token("user_id").or(() -> fields.token("open_id")) : Optional.empty();
    }

    private Answer call(String method, Dispatch dispatch) throws IOException {
        return client.call(
                method,
                Client.about(new Form()
                        .with("out_trade_no", dispatch.instruction().no().value())));
    }
}
