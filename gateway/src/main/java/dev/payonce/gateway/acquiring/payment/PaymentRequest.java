package dev.payonce.gateway.acquiring.payment;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.Text;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.WebUrl;
import java.net.InetAddress;
import java.time.Instant;
import java.util.Currency;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A sale to be paid for.
 *
 * @param orderNo Your own number for the order. It is the idempotency key, and never expires.
 * @param amount The price, in minor units.
 * @param currency The currency of the price. Any other than CNY is converted, unless one of your own accounts pays.
 * @param subject What is sold. The payer sees it.
 * @param payCode The code on the payer's screen, if the till scanned it.
 * @param provider Who is to take the payment. With `pay_code` it can be left out.
 * @param flow How the payer reaches the order. It goes only with `provider`, and is `qr` unless given.
 * @param payerId The payer's id at the provider. Required for `in_wallet` and `mini_program`.
 * @param payerIp The payer's IPv4 or IPv6 address. Required for WeChat Pay's `mobile_web`.
 * @param returnUrl Where the payer's browser goes afterwards.
 * @param store The `store_no` of one of your stores.
 * @param terminal A registered `terminal_no`, which brings its store, or any other name for the till.
 * @param payerRef Your own id for the payer. A payer can have only one sale open at a time.
 * @param anotherSale Confirms that this is not the open sale with the same `payer_ref`, or the same `terminal` and `amount`.
 * @param expiresAt When the order closes if it is unpaid: within 30 days, and in 30 minutes unless given.
 * @param metadata Your own object, which comes back with the payment: at most 4,096 characters of JSON, nested at most 7 deep.
 */
public record PaymentRequest(
        @BusinessNumber String orderNo,
        @Amount long amount,
        Currency currency,
        @TextLine(127) String subject,

        @Keywords("{'pattern':'^([0-9]{16,30}|89[0-9]{535})$'}") @Nullable
        String payCode,

        @Nullable Provider provider,
        @Nullable Flow flow,
        @Keywords("{'maxLength':128}") @Nullable String payerId,
        @TextLine(45) @Nullable String payerIp,
        @TextLine(MAX_URL_CHARS) @Nullable String returnUrl,
        @BusinessNumber @Nullable String store,
        @TextLine(64) @Nullable String terminal,
        @TextLine(128) @Nullable String payerRef,
        boolean anotherSale,
        @Nullable Instant expiresAt,
        @Keywords("{'type':['object','null']}") @Nullable ObjectNode metadata) {
    static final int MAX_URL_CHARS = 512;

    /** {@code extend} adds the fields of the payment extensions to the sale. */
    PayRequest toPay(MerchantId merchant, UnaryOperator<Sale> extend) {
        String back = returnUrl == null
                ? null
                : WebUrl.parse("return_url", returnUrl, MAX_URL_CHARS).toASCIIString();
        Method method = provider != null && payCode == null ? order(provider, back) : scan();
        var sale = new Sale(
                new Money(amount, currency),
                new Sale.Details(subject, Sale.metadata("metadata", metadata)),
                new Sale.Origin(store, terminal, payerRef, anotherSale),
                method == null ? new Sale.Checkout(back) : null);
        return new PayRequest(new PaymentId(merchant, new OrderNo(orderNo)), extend.apply(sale), method, expiresAt);
    }

    /** Null for a checkout. */
    private @Nullable Method scan() {
        requireAbsent("flow", flow);
        requireAbsent("payer_id", payerId);
        requireAbsent("payer_ip", payerIp);
        if (payCode == null) {
            return null;
        }
        PayCode code = PayCode.parse(payCode)
                .orElseThrow(() ->
                        Refusal.invalid("pay_code", "is not a " + Provider.outsideTitles("wallet") + " pay code"));
        if (provider != null && !provider.equals(code.provider())) {
            throw Refusal.invalid("provider", "is not the one that issued the pay_code");
        }
        return new Method.Scan(code);
    }

    private Method order(Provider chosen, @Nullable String back) {
        Flow way = requireNonNullElse(flow, Flow.QR);
        boolean needsId = way == Flow.IN_WALLET || way == Flow.MINI_PROGRAM;
        if (needsId && payerId == null) {
            throw Refusal.invalid("payer_id", "is required");
        }
        if (way == Flow.MOBILE_WEB && chosen.needsPayerIp() && payerIp == null) {
            throw Refusal.invalid("payer_ip", "is required");
        }
        return new Method.Order(
                chosen,
                way,
                new InstructionRequest.Payer(
                        needsId && payerId != null ? Text.line("payer_id", payerId, 128) : null,
                        payerIp == null ? null : address(payerIp),
                        back));
    }

    private static void requireAbsent(String field, @Nullable Object value) {
        if (value != null) {
            throw Refusal.invalid(field, "goes only with provider, and without pay_code");
        }
    }

    private static String address(String text) {
        try {
            return InetAddress.ofLiteral(text).getHostAddress();
        } catch (IllegalArgumentException _) {
            throw Refusal.invalid("payer_ip", "must be an IPv4 or IPv6 address");
        }
    }

    /** The pay code must not reach a log. */
    @Override
    public String toString() {
        return "PaymentRequest " + orderNo;
    }
}
