package dev.payonce.gateway.value;

/** A tenant. Every growing table is keyed by it first, so that the data can be distributed by merchant. */
public record MerchantId(long value) {
    @Override
    public String toString() {
        return Long.toString(value);
    }
}
