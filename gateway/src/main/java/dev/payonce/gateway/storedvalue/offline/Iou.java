package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.acquiring.payment.Extras;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.core.provider.PayCode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A sale that a till took offline, and what came of it. It is decided once, when it is first uploaded.
 *
 * @param deviceNo null unless the code is genuine
 * @param acceptedAt by the till's clock
 * @param debt the part of the amount that the allowance did not cover
 * @param usedBy the order that had the code first
 */
public record Iou(
        String orderNo,
        Status status,
        @Nullable Rejection rejection,
        @Nullable String usedBy,
        long amount,
        String currency,
        long debt,
        @Nullable String deviceNo,
        @Nullable String accountNo,
        @Nullable String terminal,
        Instant acceptedAt,
        Instant uploadedAt) {
    public enum Status {
        /** It is a paid payment, under the same number. */
        CLEARED,
        REJECTED
    }

    /** As the till sends it. */
    public record Upload(PaymentId id, Sale sale, PayCode code, Instant acceptedAt) {}

    /** What a payment that came from an IOU shows of it. */
    record Mark(String deviceNo, Instant acceptedAt) {
        static final Extras.Key<Mark> KEY = new Extras.Key<>("iou", Mark.class);
    }

    static Iou cleared(Upload upload, Device device, long debt, Instant now) {
        return of(upload, device, null, null, debt, now);
    }

    static Iou rejected(Upload upload, @Nullable Device device, Rejection why, @Nullable String usedBy, Instant now) {
        return of(upload, device, why, usedBy, 0, now);
    }

    private static Iou of(
            Upload upload,
            @Nullable Device device,
            @Nullable Rejection why,
            @Nullable String usedBy,
            long debt,
            Instant now) {
        return new Iou(
                upload.id().orderNo().value(),
                why == null ? Status.CLEARED : Status.REJECTED,
                why,
                usedBy,
                upload.sale().amount().minor(),
                upload.sale().amount().currency().getCurrencyCode(),
                debt,
                device == null ? null : device.no(),
                device == null ? null : device.account().accountNo(),
                upload.sale().origin().terminal(),
                upload.acceptedAt(),
                now);
    }
}
