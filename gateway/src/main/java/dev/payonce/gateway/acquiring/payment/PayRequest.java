package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.infra.value.Money;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A request to take a payment. With no {@code method}, the sale has a checkout where the payer chooses one. */
public record PayRequest(
        PaymentId id,
        Sale sale,
        @Nullable Method method,
        @Nullable Instant expiresAt) {
    /** Whether its price must be converted. Only the merchant's own accounts can pay in anything but yuan. */
    public boolean crossesBorder() {
        return !sale.amount().currency().equals(Money.CNY)
                && (method == null || !method.provider().isInHouse());
    }
}
