package dev.payonce.gateway.infra.value;

/** The merchant's own number for a payment. It is the payment's address, and it never expires. */
public record OrderNo(String value) {
    @Override
    public String toString() {
        return value;
    }
}
