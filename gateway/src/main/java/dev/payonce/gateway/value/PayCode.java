package dev.payonce.gateway.value;

import java.util.Arrays;
import java.util.Optional;

/** The code on the payer's screen. It can spend money, so it lives in memory only and never prints. */
public record PayCode(Provider provider, String digits) {
    /** The pay code with the provider that its prefix and length name, if any does. */
    public static Optional<PayCode> parse(String digits) {
        return Arrays.stream(Provider.values())
                .filter(provider -> provider.issued(digits))
                .findFirst()
                .map(provider -> new PayCode(provider, digits));
    }

    @Override
    public String toString() {
        return "[pay code]";
    }
}
