package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.infra.database.Broadcasts;
import dev.payonce.gateway.infra.database.Watchers;

/** Lets callers wait for a payment to change. */
public final class PaymentWatchers extends Watchers<PaymentId, Payment> {
    public PaymentWatchers(PaymentTable table, Broadcasts broadcasts) {
        super(broadcasts, "payment", table::get, Payment::version);
    }
}
