package dev.payonce.gateway.storedvalue.offline;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A device, as the API shows it. The certificate is no secret: only the device's key can make a code of it. */
public record DeviceView(
        String deviceNo,
        String accountNo,
        @Nullable String linkNo,
        Status status,
        String currency,
        long paymentLimit,
        long allowance,
        long spent,
        long held,
        String certificate,
        Instant enrolledAt,
        Instant expiresAt,
        Instant releaseAt,
        @Nullable Instant blockedAt,
        @Nullable Instant retiredAt,
        @Nullable Instant revokedAt,
        @Nullable Instant releasedAt) {
    public enum Status {
        ACTIVE,
        /** Nothing is left of its allowance. */
        SPENT,
        EXPIRED,
        /** Its holder turned it off, and still owes whatever it signs. */
        RETIRED,
        /** It went past its allowance, or one of its codes was taken twice. */
        BLOCKED,
        /** The merchant took it for lost. Its holder owes nothing that was taken since. */
        REVOKED
    }

    static DeviceView of(Device device, Instant now) {
        Certificate certificate = device.certificate();
        return new DeviceView(
                device.no(),
                device.account().accountNo(),
                device.linkNo(),
                device.status(now),
                certificate.currency().getCurrencyCode(),
                certificate.paymentLimit(),
                certificate.allowance(),
                device.spent(),
                device.held(),
                certificate.digits(),
                device.enrolledAt(),
                certificate.expiresAt(),
                device.releaseAt(),
                device.ends().blockedAt(),
                device.ends().retiredAt(),
                device.ends().revokedAt(),
                device.ends().releasedAt());
    }
}
