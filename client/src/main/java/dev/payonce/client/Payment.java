package dev.payonce.client;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An order, and the attempts to have it paid. {@code amount} is the price; the payer is charged {@code payerAmount}.
 *
 * @param payerAmount What the payer is charged: the amount, less a voucher or converted.
 * @param qrCode The text to draw, while it can be paid.
 * @param redirectUrl Where to send the payer's browser, while it can be paid.
 * @param payParams For the wallet's SDK, while it can be paid.
 * @param failureCode Why it failed, usually in the provider's own code.
 * @param funding How the payer paid. Empty until it is paid, or if the provider has not said.
 * @param review Only if it was held for a person's decision. Once cleared, send its request again to start it.
 */
public record Payment(
        String orderNo,
        Status status,
        long amount,
        String currency,
        long payerAmount,
        String payerCurrency,
        String subject,
        @Nullable Provider provider,
        @Nullable String qrCode,
        @Nullable String redirectUrl,
        @Nullable Map<String, String> payParams,
        @Nullable String checkoutUrl,
        @Nullable String failureCode,
        long amountRefunded,
        @Nullable String store,
        @Nullable String terminal,
        @Nullable String payerRef,
        @Nullable Map<String, Object> metadata,
        Instant acceptedAt,
        Instant expiresAt,
        @Nullable Instant paidAt,
        @Nullable Instant settledAt,
        List<Attempt> attempts,
        @Nullable Conversion fx,
        @Nullable Credit credit,
        List<Fund> funding,
        @Nullable String review,
        Voucher.@Nullable Applied voucher,
        @Nullable TakenOffline iou,
        @Nullable TopUpTarget topUp,
        @Nullable QueuePosition queue) {
    /** What the status proves. */
    public Outcome<Payment> outcome() {
        return switch (status) {
            case PAID -> new Succeeded<>(this);
            case FAILED, CLOSED -> new Failed<>(this);
            case ACCEPTED, UNRECOGNISED -> new Pending<>(this);
        };
    }

    public enum FeeBearer {
        MERCHANT,
        PAYER
    }

    public enum Status {
        ACCEPTED,
        PAID,
        FAILED,
        CLOSED,
        UNRECOGNISED
    }

    public record Attempt(
            String number,
            Provider provider,
            Flow flow,
            String state,
            @Nullable String providerRef,
            @Nullable String failureCode,
            long amountReturned,
            Instant startedAt) {}

    public record Conversion(
            @Nullable String quoteNo,
            long amount,
            BigDecimal rate,
            long marginBp,
            BigDecimal payerRate,
            long margin,
            Instant convertedAt,
            Instant expiresAt) {}

    public record Credit(
            boolean forbidden,
            @Nullable Long instalments,
            @Nullable String feeBorneBy) {}

    public record Fund(
            String source,
            String providerCode,
            @Nullable Long amount,
            @Nullable Long instalments) {}

    public record QueuePosition(long place, long expectedWaitMs) {}

    public record TopUpTarget(String accountNo, @Nullable Long bonus) {}

    public record Log(String orderNo, long budgetMs, List<Hop> timeline, List<Evidence> evidence) {}

    public record Hop(
            String name,
            String lane,
            Instant at,
            long offsetMs,
            long tookMs,
            @Nullable String detail) {}

    public record TakenOffline(String deviceNo, Instant acceptedAt) {}

    /**
     * Add {@link #payCode} if the till scanned the payer, {@link #provider} for a QR code, or neither for a hosted
     * checkout.
     */
    public static final class Request extends Fields<Request> {
        public Request(String orderNo, long amount, String currency, String subject) {
            set("order_no", orderNo);
            set("amount", amount);
            set("currency", currency);
            set("subject", subject);
        }

        /** The code on the payer's screen. */
        public Request payCode(String payCode) {
            return set("pay_code", payCode);
        }

        public Request provider(Provider provider) {
            return set("provider", provider);
        }

        /** With provider; qr unless given. */
        public Request flow(Flow flow) {
            return set("flow", flow);
        }

        /** The payer's id at the provider, for {@code in_wallet} and {@code mini_program}. */
        public Request payerId(String payerId) {
            return set("payer_id", payerId);
        }

        /** The payer's address, for WeChat Pay's {@code mobile_web}. */
        public Request payerIp(String payerIp) {
            return set("payer_ip", payerIp);
        }

        /** Where the payer's browser goes afterwards. */
        public Request returnUrl(String returnUrl) {
            return set("return_url", returnUrl);
        }

        /** The {@code store_no} of one of the merchant's stores. */
        public Request store(String store) {
            return set("store", store);
        }

        /** A registered {@code terminal_no}, which brings its store, or any other text. */
        public Request terminal(String terminal) {
            return set("terminal", terminal);
        }

        public Request payerRef(String payerRef) {
            return set("payer_ref", payerRef);
        }

        /** Confirms that this is not the open sale with the same {@code payer_ref}, or terminal and amount. */
        public Request anotherSale(boolean anotherSale) {
            return set("another_sale", anotherSale);
        }

        /** Within 30 days; in 30 minutes unless given. */
        public Request expiresAt(Instant expiresAt) {
            return set("expires_at", expiresAt);
        }

        /** Anything of yours that can be written as JSON. It comes back in answers and events. */
        public Request metadata(Map<String, ?> metadata) {
            return set("metadata", metadata);
        }

        /** A quote for this amount and currency. Without one, a foreign price is quoted at once. */
        public Request quoteNo(String quoteNo) {
            return set("quote_no", quoteNo);
        }

        /** Forbids Huabei and credit cards. Only Alipay can then pay. */
        public Request forbidCredit() {
            return set("credit", Map.of("forbidden", true));
        }

        /** Huabei instalments: 3, 6 or 12. Only Alipay can then pay. */
        public Request instalments(int count, FeeBearer feeBorneBy) {
            return set("credit", Map.of("instalments", count, "fee_borne_by", Json.plain(feeBorneBy)));
        }

        /** Who is paying, for screening. The country is an ISO 3166 code. */
        public Request payer(@Nullable String name, @Nullable String country) {
            return set("payer", new Payer(name, country));
        }

        private record Payer(
                @Nullable String name, @Nullable String country) {}

        /** Taken off amount. It is one of the payment's terms. */
        public Request voucherCode(String voucherCode) {
            return set("voucher_code", voucherCode);
        }

        /** Credits this stored-value account once the payment is paid. */
        public Request topUp(String accountNo) {
            return topUp(accountNo, 0);
        }

        /** With a gift that can be spent but never cashed. That needs the scope {@code stored_value}. */
        public Request topUp(String accountNo, long bonus) {
            return set(
                    "top_up",
                    bonus == 0 ? Map.of("account_no", accountNo) : Map.of("account_no", accountNo, "bonus", bonus));
        }
    }

    public static final class Filter extends Fields<Filter> {
        public Filter status(Status status) {
            return set("status", status);
        }

        public Filter store(String store) {
            return set("store", store);
        }

        public Filter terminal(String terminal) {
            return set("terminal", terminal);
        }

        /** Accepted at or after. */
        public Filter from(Instant from) {
            return set("from", from);
        }

        /** Accepted before. */
        public Filter to(Instant to) {
            return set("to", to);
        }
    }
}
