package dev.payonce.sandbox.books;

/** What never changes about a trade. */
public record Order(int id, Provider provider, String payee, Terms terms, long createdAtMs, long expiresAtMs) {
    private static final int BILLION = 1_000_000_000;

    /** The provider's number for the payment. */
    public String providerNumber() {
        return providerNumber(0);
    }

    public String providerNumber(Refund refund) {
        return providerNumber(refund.ordinal());
    }

    /** It ends in the trade's id, so it needs no index; the time sets it apart from other sandboxes' numbers. */
    private String providerNumber(int ordinal) {
        return provider.numberPrefix + padded(ordinal, 1000) + padded(createdAtMs, BILLION) + padded(id, BILLION);
    }

    private static String padded(long value, long modulus) {
        return Long.toString(modulus + value % modulus).substring(1);
    }

    public boolean expired() {
        return System.currentTimeMillis() >= expiresAtMs;
    }
}
