package dev.payonce.client;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One day's money for the merchant.
 *
 * @param date The last business day that it covers.
 * @param account The provider account, if direct.
 * @param net gross - refunds - fees + corrections + {@code carried_in}.
 * @param feesToInvoice If direct, the part of the fees that the provider did not keep.
 * @param carriedTo The later settlement that took this net over.
 */
public record Settlement(
        String id,
        LocalDate date,
        String arrangement,
        Status status,
        @Nullable Provider provider,
        @Nullable String account,
        String currency,
        long items,
        long gross,
        long refunds,
        long fees,
        long corrections,
        long carriedIn,
        long net,
        long feesToInvoice,
        @Nullable String carriedTo,
        Instant createdAt,
        @Nullable Instant settledAt) {

    public enum Status {
        PAYING,
        SETTLED,
        CARRIED,
        FAILED,
        PAYABLE,
        UNRECOGNISED
    }

    public record Item(
            String kind,
            String number,
            @Nullable String orderNo,
            @Nullable String refundNo,
            Provider provider,
            @Nullable String store,
            LocalDate date,
            Instant movedAt,
            long amount,
            long fee,
            long net,
            String currency,
            long coupon) {}

    public record Terms(
            String arrangement, String cycle, @Nullable Destination destination, List<Price> prices, long version) {}

    public record Price(
            Provider provider,
            LocalDate effectiveFrom,
            @Nullable Long rateBp) {}

    public record Destination(Provider provider, Recipient recipient, long through) {}

    /** Before fees. {@code refundable} is the balance and the operator's advance together. */
    public record Balance(String currency, long balance, long advance, long refundable) {}
}
