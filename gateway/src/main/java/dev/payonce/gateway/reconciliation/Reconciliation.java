package dev.payonce.gateway.reconciliation;

import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.Provider;
import java.time.LocalDate;
import java.util.List;

/** Fetches a day's bills and reconciles them. */
public final class Reconciliation {
    /** An account whose day is not reconciled yet, and why. */
    public record Outstanding(Provider provider, String account, String reason) {}

    /** Reconciles the day for each of the merchant's accounts, and returns what is left. Safe to repeat. */
    public List<Outstanding> fetchAndReconcile(MerchantId merchant, LocalDate date) {
        throw new UnsupportedOperationException("No connector fetches bills yet.");
    }
}
