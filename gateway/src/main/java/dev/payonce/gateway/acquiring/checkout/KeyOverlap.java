package dev.payonce.gateway.acquiring.checkout;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import java.time.Instant;

/**
 * A payer who was on the way when the master key was replaced can finish. Whoever has that key can make any address of
 * its time, so one opens only a payment that was accepted before then, and only until that payment expires.
 */
final class KeyOverlap {
    private KeyOverlap() {}

    static boolean covers(PaymentTable table, PaymentId id, Instant retiredAt, Instant now) {
        return table.find(id)
                .filter(payment -> payment.sale().checkout() != null)
                .map(Payment::times)
                .filter(times -> times.acceptedAt().isBefore(retiredAt) && now.isBefore(times.expiresAt()))
                .isPresent();
    }
}
