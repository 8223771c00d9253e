package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.core.provider.PayCode;
import java.time.Duration;
import java.time.Instant;

/** A device's pay code: its certificate, the second of signing, six random digits, and its signature over those. */
record SignedCode(PayCode code) {
    /** How far a code's time may be from the time of its use, either way. It covers both the clocks and the queue. */
    static final Duration WINDOW = Duration.ofMinutes(5);

    private static final int TIME_DIGITS = 10;

    /** As the code claims it. Nothing in it counts until {@link #isFrom} holds. */
    Certificate certificate() {
        return new Certificate(code.digits().substring(0, Certificate.DIGITS));
    }

    /**
     * The certificate's terms are compared with those that were issued. That proves more than the merchant's signature
     * would, and holds whichever of the merchant's keys made it, a leaked one included.
     */
    boolean isFrom(Device device) {
        String signed = code.identity();
        return code.digits().startsWith(device.certificate().terms())
                && P256.verifies(
                        device.certificate().key(), signed, code.digits().substring(signed.length()));
    }

    Instant signedAt() {
        return Instant.ofEpochSecond(
                Long.parseLong(code.digits(), Certificate.DIGITS, Certificate.DIGITS + TIME_DIGITS, 10));
    }
}
