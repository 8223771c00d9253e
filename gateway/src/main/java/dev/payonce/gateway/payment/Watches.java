package dev.payonce.gateway.payment;

import dev.payonce.gateway.database.Broadcasts;
import dev.payonce.gateway.database.Watchers;

/** Lets callers wait for a payment to change. */
public final class Watches extends Watchers<PaymentId, Payment> {
    public Watches(PaymentTable table, Broadcasts broadcasts) {
        super(broadcasts, "payment", table::get, Payment::version);
    }
}
