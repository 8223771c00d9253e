package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.SchemaName;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * A phone that may pay from an account with no network, up to its allowance. All amounts are in minor units.
 *
 * @param deviceNo The 12 digits that name the device.
 * @param accountNo The account that the device pays from.
 * @param linkNo The link through which its holder enrolled it. Null if the merchant did.
 * @param status Only an `active` device can pay. `retired`: its holder turned it off. `blocked`: it went past its allowance,
 *     or one of its codes was taken twice. `revoked`: the merchant took it for lost.
 * @param currency The currency of its allowance.
 * @param paymentLimit The most that one of its codes can pay.
 * @param allowance What was put on hold for it when it was enrolled.
 * @param spent How much of the allowance has been spent.
 * @param held What is left of the allowance, on hold in the account.
 * @param certificate The digits that each of its codes starts with. They are no secret, and change once the merchant's key has been replaced.
 * @param enrolledAt When the device was certified.
 * @param expiresAt When its certificate ends.
 * @param releaseAt When `held` goes back to the account.
 * @param blockedAt When it was blocked, if it has been.
 * @param retiredAt When its holder turned it off, if they have.
 * @param revokedAt When the merchant revoked it, if it has.
 * @param releasedAt When the rest of its allowance went back to the account, if it has.
 */
@SchemaName("OfflineDevice")
public record DeviceView(
        String deviceNo,
        String accountNo,
        @Nullable String linkNo,
        Status status,
        Currency currency,
        @Amount long paymentLimit,
        @Amount long allowance,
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
                certificate.currency(),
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
