package dev.payonce.gateway.core.provider;

import dev.payonce.gateway.infra.database.Vault;
import java.util.Optional;

/** The code on the payer's screen. It can spend money, so it lives in memory only and never prints. */
public record PayCode(Provider provider, String digits) {
    /** The length of a code that a phone signed by itself, and of the signature that it ends with. */
    public static final int SIGNED_DIGITS = 537;

    public static final int SIGNATURE_DIGITS = 155;

    /** The pay code with the provider that its prefix and length name, if any does. */
    public static Optional<PayCode> parse(String digits) {
        return Provider.all().stream()
                .filter(provider -> provider.payCodes()
                        .filter(form -> form.matcher(digits).matches())
                        .isPresent())
                .findFirst()
                .map(provider -> new PayCode(provider, digits));
    }

    public boolean isSigned() {
        return digits.length() == SIGNED_DIGITS;
    }

    /** The digits that tell when the code was issued, if it has any. */
    public String secondOfIssue() {
        return provider.secondOfIssue(this);
    }

    /** Codes that tell their second of issue sort by it, so recording them touches few index pages. */
    public String fingerprint(Vault vault) {
        String second = secondOfIssue();
        return second + vault.fingerprint(identity()).substring(second.length());
    }

    /** What may be used only once. Anyone can turn one ECDSA signature into another, so a signature is no part of it. */
    public String identity() {
        return isSigned() ? digits.substring(0, SIGNED_DIGITS - SIGNATURE_DIGITS) : digits;
    }

    @Override
    public String toString() {
        return "[pay code]";
    }
}
