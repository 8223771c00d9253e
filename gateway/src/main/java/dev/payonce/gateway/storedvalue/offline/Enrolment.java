package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.TextLine;
import jakarta.validation.constraints.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A device's key, to be certified.
 *
 * @param deviceNo 12 digits of your own choice that name the device. It is the idempotency key.
 * @param publicKey The device's key: a SubjectPublicKeyInfo on P-256, in at most 256 characters of Base64.
 * @param allowance How much to hold for the device, in minor units. By default, the most that the merchant's terms and the account allow.
 */
record Enrolment(
        @Pattern(regexp = "^[0-9]{12}$", message = "must be 12 digits")
        String deviceNo,

        @DescribedAs(String.class) @TextLine(Enrolment.MAX_KEY_CHARS)
        String publicKey,

        @Amount @Nullable Long allowance) {
    static final int MAX_KEY_CHARS = 256;
}
