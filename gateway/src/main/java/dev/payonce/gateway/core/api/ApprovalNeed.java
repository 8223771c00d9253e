package dev.payonce.gateway.core.api;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import org.jspecify.annotations.Nullable;

/**
 * What an operation says about dual approval, for one request by a user.
 *
 * @param merchant whose money it is, or {@link MerchantId#INSTALLATION}
 * @param amount the approval amount, which is held against the limits on one person
 * @param always whether it needs approval whatever the amount, provided that somebody else could give it
 * @param adminsOnly whether only an admin may approve it, whichever other roles the operation has
 * @param number the request's business number, if it has one
 * @param subject the record that it acts on, such as {@code payments/A-1}
 */
public record ApprovalNeed(
        MerchantId merchant,
        Money amount,
        boolean always,
        boolean adminsOnly,
        @Nullable String number,
        @Nullable String subject) {

    public static ApprovalNeed forAmount(MerchantId merchant, Money amount) {
        return new ApprovalNeed(merchant, amount, false, false, null, null);
    }

    /** For an admin's change, which moves no money itself. It is {@code sensitive} if it would let one person do so later. */
    public static ApprovalNeed forChange(boolean sensitive) {
        return forAmount(MerchantId.INSTALLATION, Money.fen(0)).alwaysIf(sensitive);
    }

    public ApprovalNeed alwaysIf(boolean sensitive) {
        return new ApprovalNeed(merchant, amount, sensitive, adminsOnly, number, subject);
    }

    public ApprovalNeed forAdminsOnly() {
        return new ApprovalNeed(merchant, amount, always, true, number, subject);
    }

    public ApprovalNeed numbered(String businessNumber) {
        return new ApprovalNeed(merchant, amount, always, adminsOnly, businessNumber, subject);
    }

    /** Names the record by its collection in the API, and its number there. */
    public ApprovalNeed about(String collection, String record) {
        return new ApprovalNeed(merchant, amount, always, adminsOnly, number, collection + "/" + record);
    }
}
