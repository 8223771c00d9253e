package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.SchemaName;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * The part of a cleared IOU that no allowance covered. The merchant has lent it to the holder.
 *
 * @param orderNo The number of the IOU that left the debt.
 * @param accountNo The account that owes it.
 * @param deviceNo The device that signed the IOU.
 * @param status Whether it is still owed.
 * @param amount The whole debt, in minor units.
 * @param recovered How much of it has been taken from the account, in minor units.
 * @param currency The currency of the debt.
 * @param recordedAt When its IOU was cleared.
 * @param endedAt When it was recovered in full, or written off.
 * @param writtenOffBy The key or the user that wrote it off.
 * @param note Why it was written off.
 */
@SchemaName("OfflineDebt")
public record Debt(
        String orderNo,
        String accountNo,
        String deviceNo,
        Status status,
        @Amount long amount,
        long recovered,
        Currency currency,
        Instant recordedAt,
        @Nullable Instant endedAt,
        @Nullable String writtenOffBy,
        @Nullable String note) {
    /** An `open` debt is taken from its account as soon as there is money in it. The other two are final. */
    @SchemaName("OfflineDebtStatus")
    public enum Status {
        OPEN,
        RECOVERED,
        WRITTEN_OFF
    }

    static Debt open(String orderNo, Device device, long amount, Instant now) {
        Currency currency = device.certificate().currency();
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
