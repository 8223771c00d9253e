package dev.payonce.gateway.storedvalue.account;

import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Responds;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.Default;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Page;
import jakarta.validation.constraints.Min;
import java.time.InstantSource;
import java.util.Currency;
import java.util.function.Consumer;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/** Money that a merchant keeps for its customers, and the limits on spending it. */
@Tag("Accounts")
public record AccountApi(
        Accounts accounts, AccountTable table, Consumer<AccountId> requireNoOtherDebt, InstantSource clock) {
    /**
     * An account to be opened.
     *
     * @param accountNo Your own number for the account. It is the idempotency key.
     * @param currency The currency of all its money. It never changes.
     */
    record AccountRequest(@BusinessNumber String accountNo, Currency currency) {}

    /**
     * All three of an account's limits.
     *
     * @param creditLimit How far payments may go beyond the balance, in minor units.
     * @param paymentLimit The most for one payment or hold, in minor units. By default, there is no limit.
     * @param dailyLimit The most for a day's payments and holds in Beijing time, in minor units. By default, there is no limit.
     */
    record AccountLimitsRequest(
            @Default("0") @Range(min = 0, max = Money.MAX_MINOR)
            long creditLimit,

            @Amount @Nullable Long paymentLimit,
            @Amount @Nullable Long dailyLimit) {
        Account.Limits limits() {
            return new Account.Limits(creditLimit, paymentLimit, dailyLimit);
        }
    }

    /**
     * An account's limits as they stand, in minor units.
     *
     * @param creditLimit The most that the holder may owe.
     * @param paymentLimit The limit on one payment or hold, or null.
     * @param dailyLimit The limit on a day's payments and holds, or null.
     * @param version The id of the limits' latest change, or 0. Send it back as `if_version`.
     */
    record AccountLimits(
            long creditLimit,
            @Nullable Long paymentLimit,
            @Nullable Long dailyLimit,
            long version) {}

    /**
     * How an account is closed.
     *
     * @param handBack What the merchant gives the holder, in minor units. It must be the whole balance.
     */
    record AccountCloseRequest(@Default("0") @Min(0) long handBack) {}

    /**
     * Which accounts are listed.
     *
     * @param status Only the accounts with this status.
     */
    @Query
    record Filter(AccountView.@Nullable Status status) {}

    /** Open a stored-value account, once. */
    @Http("POST /v1/accounts")
    @Allow(STORED_VALUE)
    @ApprovalBy("creditOpened")
    @Refuses(UNPROCESSABLE)
    Created<AccountView> openAccount(MerchantId merchant, AccountRequest request, AccountLimitsRequest limits) {
        return accounts.open(new AccountId(merchant, request.accountNo()), request.currency(), limits.limits())
                .map(this::view);
    }

    ApprovalNeed creditOpened(MerchantId merchant, AccountRequest request, AccountLimitsRequest limits) {
        return ApprovalNeed.forAmount(merchant, new Money(limits.creditLimit(), request.currency()))
                .numbered(request.accountNo());
    }

    /** List accounts, newest first. */
    @Http("GET /v1/accounts")
    @Allow(READ)
    Page<AccountView> listAccounts(MerchantId merchant, Filter filter, Paging paging) {
        return table.list(merchant, filter.status(), paging.serialCursor(Long.MAX_VALUE), paging.limit())
                .map(this::view);
    }

    /** Read an account. */
    @Http("GET /v1/accounts/{account_no}")
    @Allow({STORED_VALUE, READ})
    AccountView getAccount(MerchantId merchant, String accountNo) {
        return view(table.get(new AccountId(merchant, accountNo)));
    }

    /**
     * Read an account's three limits, with their version.
     *
     * @param accountNo Your own number for the account.
     */
    @Http("GET /v1/accounts/{account_no}/limits")
    @Allow({STORED_VALUE, READ})
    AccountLimits getAccountLimits(MerchantId merchant, String accountNo) {
        var id = new AccountId(merchant, accountNo);
        // The version is read first, so a change in between makes an edit stale and is never overwritten.
        long version = accounts.limitsVersion(id);
        Account.Limits limits = table.get(id).limits();
        return new AccountLimits(limits.credit(), limits.payment(), limits.daily(), version);
    }

    /** Replace an account's three limits. A limit that is left out is removed. The change is recorded. */
    @Http("PUT /v1/accounts/{account_no}/limits")
    @Allow(STORED_VALUE)
    @ApprovalBy("creditSet")
    @Refuses(CONFLICT)
    AccountView setAccountLimits(MerchantId merchant, String accountNo, AccountLimitsRequest request, Author author) {
        return view(accounts.setLimits(author, new AccountId(merchant, accountNo), request.limits()));
    }

    ApprovalNeed creditSet(MerchantId merchant, String accountNo, AccountLimitsRequest request) {
        return table.get(new AccountId(merchant, accountNo)).approvalFor(request.creditLimit());
    }

    /** Stop all spending from an account. */
    @Http("POST /v1/accounts/{account_no}/freeze")
    @Allow(STORED_VALUE)
    @NoApproval
    @Refuses(CONFLICT)
    AccountView freezeAccount(MerchantId merchant, String accountNo) {
        return view(accounts.freeze(new AccountId(merchant, accountNo)));
    }

    /** Lift the merchant's freeze. */
    @Http("POST /v1/accounts/{account_no}/unfreeze")
    @Allow(STORED_VALUE)
    @NoApproval
    @Refuses(CONFLICT)
    AccountView unfreezeAccount(MerchantId merchant, String accountNo) {
        return view(accounts.unfreeze(new AccountId(merchant, accountNo)));
    }

    /** Close an account for good, handing back what is left. */
    @Http("POST /v1/accounts/{account_no}/close")
    @Allow(STORED_VALUE)
    @ApprovalBy("handedBack")
    @Refuses({CONFLICT, UNPROCESSABLE})
    @Responds(200)
    Created<AccountView> closeAccount(MerchantId merchant, String accountNo, AccountCloseRequest request) {
        return accounts.close(new AccountId(merchant, accountNo), request.handBack(), requireNoOtherDebt)
                .map(this::view);
    }

    ApprovalNeed handedBack(MerchantId merchant, String accountNo, AccountCloseRequest request) {
        return table.get(new AccountId(merchant, accountNo))
                .approvalFor(request.handBack())
                .numbered(accountNo);
    }

    private AccountView view(Account account) {
        return AccountView.of(account, clock.instant());
    }
}
