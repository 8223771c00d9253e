package dev.payonce.gateway.clearing.settlement;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import java.util.Currency;
import org.hibernate.validator.constraints.Range;

/** Who holds a merchant's money: its balances, the operator's advance for refunds, and whose each account is. */
@Tag("Balances")
public record BalanceApi(Balances balances, Advances advances, AccountHolders holders) {
    /**
     * A new advance, which replaces the one in that currency.
     *
     * @param amount How far refunds may go beyond the balance, in minor units.
     * @param currency The currency of that balance.
     */
    record RefundAdvanceRequest(
            @Range(max = 1_000_000_000_000_000L) long amount, Currency currency) {}

    /**
     * Whose an account is to be.
     *
     * @param provider The provider that keeps the account.
     * @param account The account, as the merchant's channel names it.
     * @param holder Who owns the money in it.
     */
    record AccountHolderRequest(
            Provider provider, @TextLine(64) String account, AccountHolders.Holder holder) {}

    /** Read what the operator holds for the merchant, and how much can be refunded. There is one for each currency. */
    @Http("GET /v1/balances")
    @Allow(READ)
    Page<Balances.BalanceView> listBalances(MerchantId merchant) {
        return Page.whole(balances.of(merchant));
    }

    /** Read what the operator holds for a merchant, in each currency. */
    @Http("GET /v1/admin/merchants/{merchant}/balances")
    @Allow(ADMIN)
    Page<Balances.BalanceView> listMerchantBalances(MerchantId merchant) {
        return listBalances(merchant);
    }

    /**
     * Let a merchant's refunds go beyond its balance. What is advanced is paid with the other money in the account, until the
     * merchant's later sales cover it.
     */
    @Http("PUT /v1/admin/merchants/{merchant}/refund-advance")
    @Allow(ADMIN)
    @ApprovalBy("advanced")
    @Refuses(CONFLICT)
    Advances.Advance setRefundAdvance(MerchantId merchant, RefundAdvanceRequest request, Author author) {
        var advance = new Advances.Advance(request.amount(), request.currency().getCurrencyCode());
        advances.set(author, merchant, advance);
        return advance;
    }

    /** Even a lower amount can be more than before: it may replace one that was about to expire. */
    ApprovalNeed advanced(RefundAdvanceRequest request) {
        return ApprovalNeed.forChange(request.amount() > 0);
    }

    /** List whose each of a merchant's provider accounts is. */
    @Http("GET /v1/admin/merchants/{merchant}/account-holders")
    @Allow(ADMIN)
    Page<AccountHolders.Account> listAccountHolders(MerchantId merchant) {
        return Page.whole(holders.of(merchant));
    }

    /** Say whose a direct merchant's provider account is. A merchant can pay out all that is in an account of its own. */
    @Http("PUT /v1/admin/merchants/{merchant}/account-holders")
    @Allow(ADMIN)
    @ApprovalBy("holderSet")
    @Refuses(CONFLICT)
    AccountHolders.Account setAccountHolder(MerchantId merchant, AccountHolderRequest request, Author author) {
        var account = new AccountHolders.Account(request.provider(), request.account(), request.holder());
        holders.set(author, merchant, account);
        return account;
    }

    /** It takes the request so that one that is wrong is refused first. */
    ApprovalNeed holderSet(AccountHolderRequest request) {
        return ApprovalNeed.forChange(true);
    }
}
