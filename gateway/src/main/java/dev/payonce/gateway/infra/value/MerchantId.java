package dev.payonce.gateway.infra.value;

import java.util.Collection;

/** A tenant. Every growing table is keyed by it first, so that the data can be distributed by merchant. */
public record MerchantId(long value) {
    /** Owns what belongs to no merchant, such as a job or an alert about the whole installation. */
    public static final MerchantId INSTALLATION = new MerchantId(0);

    /** As SQL takes them, for {@code = ANY (?)}. */
    public static long[] values(Collection<MerchantId> merchants) {
        return merchants.stream().mapToLong(MerchantId::value).toArray();
    }

    @Override
    public String toString() {
        return Long.toString(value);
    }
}
