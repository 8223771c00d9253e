package dev.payonce.gateway.payment;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A request to take a payment. With no {@code method}, the sale has a checkout where the payer chooses one. */
public record PayRequest(
        PaymentId id,
        Sale sale,
        @Nullable Method method,
        @Nullable Instant expiresAt) {}
