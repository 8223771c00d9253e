package dev.payonce.gateway.storedvalue.offline;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The part of a cleared IOU that no allowance covered. The merchant has lent it to the holder.
 *
 * @param note why it was written off
 */
public record Debt(
        String orderNo,
        String accountNo,
        String deviceNo,
        Status status,
        long amount,
        long recovered,
        String currency,
        Instant recordedAt,
        @Nullable Instant endedAt,
        @Nullable String writtenOffBy,
        @Nullable String note) {
    public enum Status {
        OPEN,
        RECOVERED,
        WRITTEN_OFF
    }

    static Debt open(String orderNo, Device device, long amount, Instant now) {
        String currency = device.certificate().currency().getCurrencyCode();
        return new Debt(
                orderNo,
                device.account().accountNo(),
                device.no(),
                Status.OPEN,
                amount,
                0,
                currency,
                now,
                null,
                null,
                null);
    }

    public long left() {
        return amount - recovered;
    }

    Debt less(long part, Instant now) {
        boolean all = part == left();
        return new Debt(
                orderNo,
                accountNo,
                deviceNo,
                all ? Status.RECOVERED : Status.OPEN,
                amount,
                recovered + part,
                currency,
                recordedAt,
                all ? now : null,
                null,
                null);
    }

    Debt writtenOff(String by, String why, Instant now) {
        return new Debt(
                orderNo,
                accountNo,
                deviceNo,
                Status.WRITTEN_OFF,
                amount,
                recovered,
                currency,
                recordedAt,
                now,
                by,
                why);
    }
}
