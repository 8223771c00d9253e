package dev.payonce.gateway.acquiring.payment;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.payonce.gateway.core.degradation.QueuePosition;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.OmitIfNull;
import dev.payonce.gateway.infra.schema.Values;
import dev.payonce.gateway.infra.value.Fund;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * An order, and the attempts to have it paid.
 *
 * @param orderNo Your own number for the order.
 * @param status Where the payment stands. While it is `accepted`, do not charge the payer again.
 * @param amount The price of the order, in minor units.
 * @param currency The currency that the order is priced in.
 * @param payerAmount What the payer is charged, in minor units: the price, less a voucher or converted.
 * @param payerCurrency The currency of `payer_amount`.
 * @param details What the merchant said about the sale.
 * @param provider The provider of the paid attempt, or else of the latest. Null before the first attempt.
 * @param qrCode The text to draw as a QR code, while it can be paid.
 * @param redirectUrl Where to send the payer's browser, while it can be paid.
 * @param payParams The parameters for the wallet's SDK, while it can be paid.
 * @param checkoutUrl The hosted checkout's address, or null if the payment has none.
 * @param failureCode Why the payment failed, usually in the provider's own code. Null unless it is `failed`.
 * @param queue Present while the payment waits to be sent. Only the node that holds it knows.
 * @param funding How the payer paid. Empty until it is paid, or if the provider has not said.
 * @param amountRefunded How much of the price has been refunded successfully, in minor units.
 * @param store The `store_no` of the store that made the sale, or null.
 * @param terminal The till or table that made the sale, or null.
 * @param payerRef Your own id for the payer, or null.
 * @param acceptedAt When the gateway recorded the payment.
 * @param expiresAt When the order closes if it is still unpaid.
 * @param paidAt When the gateway learnt that it was paid, or null.
 * @param settledAt When its settlement was completed, or null until then.
 * @param attempts Each attempt to have it paid, oldest first.
 * @param extras The fields of the payment extensions.
 */
public record PaymentView(
        String orderNo,
        Status status,
        @Amount long amount,
        Currency currency,
        long payerAmount,
        Currency payerCurrency,
        @JsonUnwrapped Sale.Details details,
        @Nullable Provider provider,
        @Nullable String qrCode,
        @Nullable String redirectUrl,
        @Nullable Map<String, String> payParams,
        @Keywords("{'format':'uri'}") @Nullable String checkoutUrl,
        @Nullable String failureCode,
        @OmitIfNull @Nullable QueuePosition queue,
        List<Fund> funding,
        long amountRefunded,
        @Nullable String store,
        @Nullable String terminal,
        @Nullable String payerRef,

        Instant acceptedAt,
        Instant expiresAt,
        @Nullable Instant paidAt,
        @Nullable Instant settledAt,
        List<Attempt> attempts,
        @JsonAnyGetter Map<String, JsonNode> extras) {

    /**
     * One attempt to charge the payer.
     *
     * @param number The number that the provider knows the attempt by.
     * @param provider The provider that it was sent to.
     * @param flow How the payer was to pay.
     * @param state Where the attempt stands.
     * @param providerRef The provider's own id for the charge, once it has given one.
     * @param failureCode Why the attempt ended unpaid, or null.
     * @param amountReturned Money that came when it was no longer wanted, and has gone back, in minor units.
     * @param startedAt When the gateway recorded the attempt.
     */
    public record Attempt(
            String number,
            Provider provider,

            @Values({"pay_code", "qr", "in_wallet", "mini_program", "mobile_web", "desktop_web", "app"})
            String flow,

            State state,
            @Nullable String providerRef,
            @Nullable String failureCode,
            long amountReturned,
            Instant startedAt) {}
}
