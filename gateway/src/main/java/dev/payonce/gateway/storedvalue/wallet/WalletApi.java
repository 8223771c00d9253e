package dev.payonce.gateway.storedvalue.wallet;

import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Responds;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import java.time.InstantSource;
import java.util.function.BiConsumer;

/** The ways to spend an account: pay codes, and links for its holder's phone. A till's key can make neither. */
@Tag("Wallet")
public record WalletApi(
        PayCodes codes,
        Links links,
        AccountTable accounts,
        BiConsumer<AccountId, String> revokeDevices,
        InstantSource clock) {
    /**
     * A link to be made.
     *
     * @param linkNo Your own number for the link, such as the device's name: 1 to 64 letters, digits or _ - . : @ *.
     */
    record LinkRequest(
            @DescribedAs(String.class) @BusinessNumber String linkNo) {}

    /**
     * Issue a pay code for `POST /v1/payments`. It works once, for two minutes, at this merchant only. Nothing is stored,
     * so the call has no number and every repeat gives another code. Only a key may call this.
     *
     * @param accountNo The account that the code pays from.
     */
    @Http("POST /v1/accounts/{account_no}/pay-codes")
    @Allow(STORED_VALUE)
    @NoApproval
    @Refuses(CONFLICT)
    @Responds(201)
    PayCodes.Issued issuePayCode(Call call, String accountNo) {
        Account account = account(call.merchant(), accountNo);
        // A code has no number, so an approver could not approve just one.
        if (call.user() != null) {
            throw ProblemCode.FORBIDDEN.refuse("Only a key, or the holder's own link, gets pay codes.");
        }
        return codes.issue(account, clock.instant());
    }

    /** Make a link that opens the account on its holder's phone. */
    @Http("POST /v1/accounts/{account_no}/links")
    @Allow(STORED_VALUE)
    @ApprovalBy("linked")
    Created<Links.Link> createLink(MerchantId merchant, String accountNo, LinkRequest request) {
        return links.create(account(merchant, accountNo), request.linkNo());
    }

    ApprovalNeed linked(MerchantId merchant, String accountNo, LinkRequest request) {
        Account account = account(merchant, accountNo);
        return account.approvalFor(account.spendable()).numbered(request.linkNo());
    }

    /** List the account's links, in the order of their numbers. */
    @Http("GET /v1/accounts/{account_no}/links")
    @Allow(READ)
    Page<Links.Link> listLinks(MerchantId merchant, String accountNo, Paging paging) {
        return links.list(account(merchant, accountNo).id(), paging.cursor(), paging.limit());
    }

    /** Read a link, without its address. */
    @Http("GET /v1/accounts/{account_no}/links/{link_no}")
    @Allow({STORED_VALUE, READ})
    Links.Link getLink(MerchantId merchant, String accountNo, String linkNo) {
        return links.get(account(merchant, accountNo).id(), linkNo);
    }

    /** End a link for good. Its pay codes fail from now on with `PAY_CODE_REVOKED`, and its offline devices are revoked. */
    @Http("POST /v1/accounts/{account_no}/links/{link_no}/revoke")
    @Allow(STORED_VALUE)
    @NoApproval
    Links.Link revokeLink(MerchantId merchant, String accountNo, String linkNo) {
        AccountId account = account(merchant, accountNo).id();
        // The devices go first, so that a link never shows as revoked while they work. Then those enrolled meanwhile.
        revokeDevices.accept(account, linkNo);
        Links.Link link = links.revoke(account, linkNo);
        revokeDevices.accept(account, linkNo);
        return link;
    }

    private Account account(MerchantId merchant, String accountNo) {
        return accounts.get(new AccountId(merchant, accountNo));
    }
}
