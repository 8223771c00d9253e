package dev.payonce.gateway.storedvalue.offline;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.change.Switch;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.DebitKind;
import java.time.Duration;
import java.time.Instant;

/**
 * How much a merchant risks offline. Amounts are in minor units. A device keeps the limits that it was certified with.
 *
 * @param allowance the most that one device may hold; 0 enrols none
 * @param tillTotal the most that one till may have taken and not uploaded; 0 takes none
 * @param offlineHours how long after its last contact a till goes on taking IOUs
 * @param uploadHours how long an allowance stays held after the last IOU could have been taken
 */
public record OfflineTerms(
        long paymentLimit, long allowance, long tillTotal, long certificateDays, long offlineHours, long uploadHours) {
    public static final Switch<OfflineTerms> SWITCH = Switch.of(
                    "offline_terms",
                    OfflineTerms.class,
                    new OfflineTerms(5_000, 10_000, 500_000, 30, 24, 48),
                    "The limits on offline pay codes, and on the tills that take them.")
            .forEachMerchant();

    private static final long MAX_DAYS = 90;
    private static final long MAX_HOURS = 24 * 30;

    public OfflineTerms {
        require("payment_limit", paymentLimit, 1, Certificate.MAX_AMOUNT);
        require("allowance", allowance, 0, Certificate.MAX_AMOUNT);
        require("till_total", tillTotal, 0, Money.MAX_MINOR);
        require("certificate_days", certificateDays, 1, MAX_DAYS);
        require("offline_hours", offlineHours, 0, MAX_HOURS);
        require("upload_hours", uploadHours, 0, MAX_HOURS);
    }

    /** The most that a new device of this account can be given. Credit is never lent offline. */
    long offer(Account account) {
        long daily = requireNonNullElse(account.limits().daily(), allowance);
        return Math.min(Math.min(allowance, daily), account.available(DebitKind.WITHDRAWAL));
    }

    Certificate.Grant grant(Account account, long granted, Instant now) {
        long own = requireNonNullElse(account.limits().payment(), paymentLimit);
        return new Certificate.Grant(
                Math.min(Math.min(paymentLimit, own), granted), granted, now.plus(Duration.ofDays(certificateDays)));
    }

    /** When every till has had time to upload what it took up to that moment. */
    Instant uploadedBy(Instant lastTaken) {
        return lastTaken.plus(Duration.ofHours(uploadHours));
    }

    /** When every till that still takes IOUs has heard of something that happens now. */
    Instant heardBy(Instant now) {
        return now.plus(Duration.ofHours(offlineHours));
    }

    private static void require(String name, long value, long least, long most) {
        if (value < least || value > most) {
            throw Refusal.invalid("value." + name, "must be from " + least + " to " + most);
        }
    }
}
