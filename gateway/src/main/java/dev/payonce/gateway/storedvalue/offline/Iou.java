package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.acquiring.payment.Extras;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.PaymentView;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.SchemaName;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * A sale that a till took offline, and what came of it. It is decided once, when it is first uploaded.
 *
 * @param orderNo The till's own number for the sale.
 * @param status Whether it became a payment.
 * @param rejection Why it became no payment. Null if it was cleared.
 * @param usedBy With `pay_code_used`, the order that had the code first.
 * @param amount The price of the sale, in minor units.
 * @param currency The currency that the till stated.
 * @param debt The part that the allowance did not cover, in minor units.
 * @param deviceNo The device that signed the code. Null unless the code is genuine.
 * @param accountNo The device's account. Null unless the code is genuine.
 * @param terminal The till that took it, if the upload named one.
 * @param acceptedAt When the till took it, by the till's clock.
 * @param uploadedAt When the gateway first received it.
 */
public record Iou(
        String orderNo,
        Status status,
        @Nullable Rejection rejection,
        @Nullable String usedBy,
        @Amount long amount,
        Currency currency,
        long debt,
        @Nullable String deviceNo,
        @Nullable String accountNo,
        @Nullable String terminal,
        Instant acceptedAt,
        Instant uploadedAt) {
    /** A `cleared` IOU is a paid payment, under the same number. A `rejected` one will not be paid. */
    @SchemaName("IouStatus")
    public enum Status {
        CLEARED,
        REJECTED
    }

    /** As the till sends it. */
    public record Upload(PaymentId id, Sale sale, PayCode code, Instant acceptedAt) {}

    /**
     * What a payment that came from an IOU shows of it.
     *
     * @param deviceNo The device whose code paid.
     * @param acceptedAt When the till took the code, by the till's clock.
     */
    @SchemaName("TakenOffline")
    record Mark(String deviceNo, Instant acceptedAt) {
        /** Present if a till took the payment offline. */
        @AddsTo(PaymentView.class)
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
                upload.sale().amount().currency(),
                debt,
                device == null ? null : device.no(),
                device == null ? null : device.account().accountNo(),
                upload.sale().origin().terminal(),
                upload.acceptedAt(),
                now);
    }
}
