package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.schema.MoreFields;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/**
 * A feature that takes part in payments and has no lifecycle of its own, as a voucher or a currency conversion does. It
 * keeps what it needs in the sale's {@link Extras}, and its rows commit with the payment's.
 */
public interface PaymentExtension {
    /**
     * The sale with this extension's fields of {@code POST /v1/payments}, which a record that {@link AddsTo}
     * {@link PaymentRequest} declares. Another protocol puts the same extras into the sale by itself.
     */
    default Sale read(MoreFields more, Predicate<Scope> callerHas, Sale sale) {
        return sale;
    }

    /**
     * The sale as it is to be recorded. Called for a new order number only, and again if recording loses a race.
     *
     * @throws Refusal if the payment may not be taken
     */
    default Sale admit(PayRequest request, Sale sale, Instant now) {
        return sale;
    }

    /** Refuses a request under a known number if it asks this extension for other terms than were recorded. */
    default void requireSame(Sale recorded, Sale requested) {}

    /**
     * Adds to the commit that takes the payment from {@code before}, whose version is 0 if it is new, to {@code after}.
     * It may refuse a new payment, attempt or refund. It must never refuse an outcome, since that has happened.
     */
    default void follow(Change change, Payment before, Payment after, Instant now) {}

    /** Whether the provider may take the sale. A checkout offers none that may not. */
    default boolean allows(Sale sale, Provider provider) {
        return true;
    }

    /** When an admitted sale expires. An extension may only bring that forward. */
    default Instant expiry(Sale sale, Instant wanted) {
        return wanted;
    }

    /** What this extension did, for the payment's timeline. */
    default List<PaymentLog.Step> steps(Payment payment) {
        return List.of();
    }
}
