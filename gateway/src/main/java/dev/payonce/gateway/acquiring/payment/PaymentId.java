package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.OrderNo;

/** A payment's address. Every read and write goes by it, which is what keeps merchants apart. */
public record PaymentId(MerchantId merchant, OrderNo orderNo) {
    @Override
    public String toString() {
        return merchant + "/" + orderNo;
    }
}
