package dev.payonce.sandbox.books;

/**
 * A merchant's account with one provider.
 *
 * @param secret 32 characters that only the merchant and the provider know
 * @param rotations how often the provider has changed the certificate it signs with
 * @param alternating whether it still signs every other message with the certificate before
 */
public record Account(
        Provider provider,
        String name,
        Mode mode,
        String payee,
        String appId,
        String secret,
        int rotations,
        boolean alternating) {
    /** How the merchant knows the provider's signature. */
    public enum Mode {
        KEY,
        CERTIFICATE
    }
}
