package dev.payonce.gateway.providers.alipay;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Outcome.Rejected;
import dev.payonce.gateway.core.instruction.Outcome.Waiting;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.value.CreditTerms;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.Form;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Starts a trade in each of the ways that a payer can pay. */
final class Charges {
    private static final String FACE_TO_FACE = "FACE_TO_FACE_PAYMENT";
    private static final Duration LONGEST_ORDER = Duration.ofDays(15);
    private static final int MAX_TEXT_CODE_POINTS = 128;
    private static final Pattern UNSAFE = Pattern.compile("[/=&,\\p{Cntrl}]");
    private static final Pattern USER_ID = Pattern.compile("2088[0-9]{12}");

    private final ConnectorConfig account;
    private final Client client;
    private final String qrProductCode;

    Charges(ConnectorConfig account, Client client) {
        this.account = account;
        this.client = client;
        qrProductCode = account.credentials().containsKey("qr_product_code")
                ? account.credential("qr_product_code")
                : FACE_TO_FACE;
        if (!Set.of(FACE_TO_FACE, "QR_CODE_OFFLINE").contains(qrProductCode)) {
            throw Refusal.invalid("qr_product_code", "must be " + FACE_TO_FACE + " or QR_CODE_OFFLINE");
        }
    }

    /** Asks for no callback: the trade is queried until it ends, so one would tell nothing new. */
    ProviderReport pay(Dispatch dispatch) throws IOException {
        Form trade = trade(dispatch)
                .with("product_code", FACE_TO_FACE)
                .with("scene", "bar_code")
                .with("auth_code", requireNonNull(dispatch.payCode()).digits())
                // Should every cancel fail, the trade still cannot be paid hours later.
                .with("timeout_express", "5m");
        return client.call("alipay.trade.pay", about(trade, dispatch)).aboutTrade(Outcomes::ofPay);
    }

    ProviderReport open(Dispatch dispatch, InstructionRequest.Order order) throws IOException {
        Instant latest = dispatch.instruction().recordedAt().plus(LONGEST_ORDER);
        Form trade = trade(dispatch)
                .with("time_expire", Client.TIME.format(Collections.min(List.of(order.expiresAt(), latest))));
        InstructionRequest.Payer payer = order.payer();
        return switch (order.flow()) {
            case QR ->
                call(
                        "alipay.trade.precreate",
                        notifying(trade.with("product_code", qrProductCode), dispatch),
                        "qr_code");
            case IN_WALLET -> create(trade.with("product_code", FACE_TO_FACE), payer, dispatch);
            case MINI_PROGRAM ->
                create(
                        trade.with("product_code", "JSAPI_PAY").with("op_app_id", account.credential("app_id")),
                        payer,
                        dispatch);
            case MOBILE_WEB ->
                redirect(
                        "alipay.trade.wap.pay",
                        notifying(
                                trade.with("product_code", "QUICK_WAP_WAY").with("quit_url", payer.returnUrl()),
                                dispatch),
                        payer);
            case DESKTOP_WEB ->
                redirect(
                        "alipay.trade.page.pay",
                        notifying(trade.with("product_code", "FAST_INSTANT_TRADE_PAY"), dispatch),
                        payer);
            case APP ->
                show(
                        "order_string",
                        client.signed(
                                "alipay.trade.app.pay",
                                notifying(trade.with("product_code", "QUICK_MSECURITY_PAY"), dispatch)));
        };
    }

    /** Alipay says how the payer paid only if it is asked to. */
    ProviderReport query(Instruction charge) throws IOException {
        Form trade = new Form().with("out_trade_no", charge.no().value());
        return client.call(
                        "alipay.trade.query", Client.about(trade, Map.of("query_options", List.of("fund_bill_list"))))
                .aboutTrade(Outcomes::ofQuery);
    }

    /** A merchant's text without the characters that break Alipay's signed callbacks and its bill's rows. */
    static String plain(String text) {
        String safe = UNSAFE.matcher(text).replaceAll(" ").strip();
        int codePoints = Math.min(safe.codePointCount(0, safe.length()), MAX_TEXT_CODE_POINTS);
        return safe.substring(0, safe.offsetByCodePoints(0, codePoints));
    }

    private ProviderReport create(Form trade, InstructionRequest.Payer payer, Dispatch dispatch) throws IOException {
        String id = payer.id();
        if (id == null) {
            return ProviderReport.of(new Rejected("PAYER_ID_REQUIRED"));
        }
        return call(
                "alipay.trade.create",
                notifying(trade.with(USER_ID.matcher(id).matches() ? "buyer_id" : "buyer_open_id", id), dispatch),
                "trade_no");
    }

    private ProviderReport call(String method, Form request, String actionField) throws IOException {
        Answer answer = client.call(method, request);
        // Even unsigned this is safe to report: the payer was given nothing to pay with.
        return answer.turnedAway()
                ? new ProviderReport(new Rejected(answer.code()), ReportedTerms.NONE, answer.raw())
                : answer.aboutTrade(_ -> Outcomes.ofOrder(answer, actionField));
    }

    private ProviderReport redirect(String method, Form request, InstructionRequest.Payer payer) {
        String query = client.signed(method, request.with("return_url", payer.returnUrl()));
        return show("redirect_url", account.url().resolve("/gateway.do") + "?" + query);
    }

    private Form notifying(Form trade, Dispatch dispatch) {
        return about(trade, dispatch).with("notify_url", account.callbackUrl().toString());
    }

    private static Form about(Form trade, Dispatch dispatch) {
        CreditTerms credit = dispatch.credit();
        if (credit == null) {
            return Client.about(trade);
        }
        if (credit.forbidden()) {
            return Client.about(trade.with("disable_pay_channels", "credit_group"));
        }
        var instalments = new Form()
                .with("hb_fq_num", String.valueOf(credit.instalments()))
                .with("hb_fq_seller_percent", credit.feeBorneBy() == CreditTerms.Party.MERCHANT ? "100" : "0");
        return Client.about(trade, Map.of("extend_params", instalments.asMap()));
    }

    private static ProviderReport show(String action, String value) {
        return ProviderReport.of(new Waiting(Map.of(action, value)));
    }

    private static Form trade(Dispatch dispatch) {
        Instruction charge = dispatch.instruction();
        String subject = plain(dispatch.subject());
        return new Form()
                .with("out_trade_no", charge.no().value())
                .with("total_amount", Yuan.of(charge.amount()))
                .with("subject", subject.isEmpty() ? charge.no().value() : subject)
                .attach("passback_params", charge.reference());
    }
}
