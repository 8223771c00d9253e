package dev.payonce.gateway.acquiring.payment;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.payonce.gateway.core.degradation.QueuePosition;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Fund;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A payment as the API and webhooks show it. */
public record PaymentView(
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
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable QueuePosition queue,
        List<Fund> funding,
        long amountRefunded,
        @Nullable String store,
        @Nullable String terminal,
        @Nullable String payerRef,
        @JsonRawValue @Nullable String metadata,
        Instant acceptedAt,
        Instant expiresAt,
        @Nullable Instant paidAt,
        @Nullable Instant settledAt,
        List<Attempt> attempts,
        @JsonAnyGetter Map<String, JsonNode> extras) {

    /** {@code number} is what the provider knows the attempt by, and {@code providerRef} is the provider's own. */
    public record Attempt(
            String number,
            Provider provider,
            String flow,
            State state,
            @Nullable String providerRef,
            @Nullable String failureCode,
            long amountReturned,
            Instant startedAt) {}
}
