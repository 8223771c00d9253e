package dev.payonce.gateway.api;

import dev.payonce.gateway.acquiring.compliance.Payer;
import dev.payonce.gateway.acquiring.fx.Conversion;
import dev.payonce.gateway.acquiring.payment.CreditExtension;
import dev.payonce.gateway.acquiring.payment.Method;
import dev.payonce.gateway.acquiring.payment.PayRequest;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.acquiring.voucher.VoucherExtension;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.CreditTerms;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.WebUrl;
import dev.payonce.gateway.storedvalue.account.TopUpPayments;
import java.net.InetAddress;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the body of {@code POST /v1/payments}. */
final class PayRequests {
    private static final int MAX_URL_CHARS = 512;
    private static final String FORBIDDEN = "credit.forbidden";
    private static final String INSTALMENTS = "credit.instalments";
    private static final String BEARER = "credit.fee_borne_by";
    private static final Set<String> FIELDS = Set.of(
            "order_no",
            "amount",
            "currency",
            "subject",
            "pay_code",
            "provider",
            "flow",
            "payer_id",
            "payer_ip",
            "return_url",
            "store",
            "terminal",
            "payer_ref",
            "another_sale",
            "quote_no",
            "payer",
            "expires_at",
            "voucher_code",
            "credit",
            "top_up",
            "metadata");

    private PayRequests() {}

    static PayRequest read(Call call) {
        Body body = call.body(FIELDS);
        var id = new PaymentId(call.merchant(), new OrderNo(body.number("order_no")));
        var amount = new Money(body.amount("amount"), body.currency("currency"));
        String subject = body.text("subject", 127);
        String returnUrl = body.has("return_url")
                ? WebUrl.parse("return_url", body.text("return_url", MAX_URL_CHARS), MAX_URL_CHARS)
                        .toASCIIString()
                : null;
        Method method = method(body, returnUrl);
        var origin = new Sale.Origin(
                body.has("store") ? body.number("store") : null,
                body.textOrNull("terminal", 64),
                body.textOrNull("payer_ref", 128),
                body.flag("another_sale"));
        var sale = new Sale(
                amount,
                subject,
                origin,
                body.objectOrNull("metadata"),
                method == null ? new Sale.Checkout(returnUrl) : null);
        if (body.has("credit")) {
            sale = sale.with(CreditExtension.KEY, credit(body.inner("credit", Set.of(FORBIDDEN, INSTALMENTS, BEARER))));
        }
        if (body.has("voucher_code")) {
            sale = sale.with(VoucherExtension.CODE, VoucherRoutes.code(body, "voucher_code"));
        }
        if (body.has("top_up")) {
            sale = sale.with(TopUpPayments.TOP_UP, AccountMoneyRoutes.topUpTarget(call, body));
        }
        if (body.has("quote_no")) {
            sale = sale.with(Conversion.QUOTE_NO, body.number("quote_no"));
        }
        if (body.has("payer")) {
            sale = sale.with(Payer.KEY, ComplianceRoutes.payer(body));
        }
        return new PayRequest(id, sale, method, body.timeOrNull("expires_at"));
    }

    private static CreditTerms credit(Body credit) {
        if (credit.flag(FORBIDDEN)) {
            if (credit.has(INSTALMENTS) || credit.has(BEARER)) {
                throw Refusal.invalid(FORBIDDEN, "cannot go with instalments, which are credit");
            }
            return CreditTerms.FORBIDDEN;
        }
        int count = (int) credit.whole(INSTALMENTS, 3, 12);
        if (!CreditTerms.COUNTS.contains(count)) {
            throw Refusal.invalid(INSTALMENTS, "must be one of " + CreditTerms.COUNTS);
        }
        return new CreditTerms(false, count, credit.choice(BEARER, CreditTerms.Party.class));
    }

    private static @Nullable Method method(Body body, @Nullable String returnUrl) {
        if (body.has("provider") && !body.has("pay_code")) {
            return order(body, returnUrl);
        }
        for (String field : List.of("flow", "payer_id", "payer_ip")) {
            if (body.has(field)) {
                throw Refusal.invalid(field, "goes only with provider, and without pay_code");
            }
        }
        if (!body.has("pay_code")) {
            return null;
        }
        PayCode code = PayCode.parse(body.text("pay_code", PayCode.SIGNED_DIGITS))
                .orElseThrow(
                        () -> Refusal.invalid("pay_code", "is not a WeChat Pay, Alipay, UnionPay or wallet pay code"));
        if (body.has("provider") && !Text.provider(body).equals(code.provider())) {
            throw Refusal.invalid("provider", "is not the one that issued the pay_code");
        }
        return new Method.Scan(code);
    }

    private static Method order(Body body, @Nullable String returnUrl) {
        Provider provider = Text.provider(body);
        Flow flow = body.has("flow") ? body.choice("flow", Flow.class) : Flow.QR;
        boolean needsId = flow == Flow.IN_WALLET || flow == Flow.MINI_PROGRAM;
        boolean needsIp = flow == Flow.MOBILE_WEB && provider.needsPayerIp();
        var payer = new InstructionRequest.Payer(
                needsId ? body.text("payer_id", 128) : null,
                needsIp || body.has("payer_ip") ? address(body.text("payer_ip", 45)) : null,
                returnUrl);
        return new Method.Order(provider, flow, payer);
    }

    private static String address(String text) {
        try {
            return InetAddress.ofLiteral(text).getHostAddress();
        } catch (IllegalArgumentException _) {
            throw Refusal.invalid("payer_ip", "must be an IPv4 or IPv6 address");
        }
    }
}
