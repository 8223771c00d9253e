package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.BalanceChange;
import dev.payonce.gateway.storedvalue.account.DebitKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One reading of an enrolled key and of its allowance.
 *
 * @param held what is left of the allowance, on hold in the account
 * @param releaseAt when that goes back to the account
 */
record Device(
        AccountId account,
        @Nullable String linkNo,
        Certificate certificate,
        Instant enrolledAt,
        Instant releaseAt,
        long held,
        long spent,
        Ends ends) {
    /** Each happens once, and any of them can follow any other. */
    record Ends(
            @Nullable Instant blockedAt,
            @Nullable Instant retiredAt,
            @Nullable Instant revokedAt,
            @Nullable Instant releasedAt) {
        static final Ends NONE = new Ends(null, null, null, null);
    }

    MerchantId merchant() {
        return account.merchant();
    }

    String no() {
        return certificate.deviceNo();
    }

    DeviceView.Status status(Instant now) {
        if (ends.revokedAt() != null) {
            return DeviceView.Status.REVOKED;
        }
        if (ends.blockedAt() != null) {
            return DeviceView.Status.BLOCKED;
        }
        if (ends.retiredAt() != null) {
            return DeviceView.Status.RETIRED;
        }
        if (!now.isBefore(certificate.expiresAt())) {
            return DeviceView.Status.EXPIRED;
        }
        return held == 0 ? DeviceView.Status.SPENT : DeviceView.Status.ACTIVE;
    }

    /** Why a genuine code could not be used for this amount at this time, by rules that need no more than this reading. */
    Optional<Rejection> rejects(SignedCode code, Money amount, Instant usedAt) {
        if (!amount.currency().equals(certificate.currency())) {
            return Optional.of(Rejection.CURRENCY_MISMATCH);
        }
        if (ends.revokedAt() != null && !usedAt.isBefore(ends.revokedAt())) {
            return Optional.of(Rejection.DEVICE_REVOKED);
        }
        if (!usedAt.isBefore(certificate.expiresAt())) {
            return Optional.of(Rejection.DEVICE_EXPIRED);
        }
        if (Duration.between(code.signedAt(), usedAt).abs().compareTo(SignedCode.WINDOW) > 0) {
            return Optional.of(Rejection.PAY_CODE_EXPIRED);
        }
        return amount.minor() > certificate.paymentLimit()
                ? Optional.of(Rejection.PAYMENT_LIMIT_EXCEEDED)
                : Optional.empty();
    }

    Device retired(OfflineTerms terms, Instant now) {
        return stopped(
                new Ends(ends.blockedAt(), now, ends.revokedAt(), ends.releasedAt()),
                terms.uploadedBy(terms.heardBy(now)));
    }

    /** No IOU that is taken from now on will be cleared, so only those that have been are waited for. */
    Device revoked(OfflineTerms terms, Instant now) {
        return stopped(new Ends(ends.blockedAt(), ends.retiredAt(), now, ends.releasedAt()), terms.uploadedBy(now));
    }

    Device released(Instant now) {
        var next = new Ends(ends.blockedAt(), ends.retiredAt(), ends.revokedAt(), now);
        return new Device(account, linkNo, certificate, enrolledAt, releaseAt, 0, spent, next);
    }

    Device certified(Certificate next) {
        return new Device(account, linkNo, next, enrolledAt, releaseAt, held, spent, ends);
    }

    BalanceChange hold() {
        return BalanceChange.hold(account, DebitKind.WITHDRAWAL, money(held), subject(), no(), enrolledAt);
    }

    BalanceChange release(long amount, Instant now) {
        return BalanceChange.release(account, money(amount), subject(), no(), now);
    }

    Money money(long minor) {
        return new Money(minor, certificate.currency());
    }

    private Device stopped(Ends next, Instant soonest) {
        Instant at = Collections.min(List.of(releaseAt, soonest));
        return new Device(account, linkNo, certificate, enrolledAt, at, held, spent, next);
    }

    private String subject() {
        return "offline_device/" + no();
    }
}
