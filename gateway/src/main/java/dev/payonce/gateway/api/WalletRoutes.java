package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;

import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import dev.payonce.gateway.storedvalue.offline.Devices;
import dev.payonce.gateway.storedvalue.wallet.Links;
import dev.payonce.gateway.storedvalue.wallet.Wallet;
import io.helidon.webserver.http.HttpRouting;
import java.time.InstantSource;
import java.util.Set;

/** An account's pay codes and links. Both spend the account, so a till's key can make neither. */
public record WalletRoutes(Wallet wallet, Devices devices, AccountTable accounts, InstantSource clock) {
    private static final String LINKS = "/v1/accounts/{account_no}/links";

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/accounts/{account_no}/pay-codes", guard.allow(this::issue, NO_APPROVAL, STORED_VALUE))
                .post(LINKS, guard.allow(this::link, this::linked, STORED_VALUE))
                .get(LINKS, guard.allow(this::list, READ))
                .get(LINKS + "/{link_no}", guard.allow(this::get, STORED_VALUE, READ))
                .post(LINKS + "/{link_no}/revoke", guard.allow(this::revoke, NO_APPROVAL, STORED_VALUE));
    }

    /** A code has no number, so a second person could not approve just one. */
    private void issue(Call call) {
        Account account = account(call);
        if (call.user() != null) {
            throw new Refusal(
                    Refusal.Kind.FORBIDDEN, "forbidden", "Only a key, or the holder's own link, gets pay codes.");
        }
        call.body(Set.of());
        call.answer(201, wallet.codes.issue(account, clock.instant()));
    }

    private void link(Call call) {
        String linkNo = call.body(Set.of("link_no")).number("link_no");
        call.answerCreate(wallet.link(account(call), linkNo));
    }

    private ApprovalNeed linked(Call call) {
        String linkNo = call.body(Set.of("link_no")).number("link_no");
        Account account = account(call);
        return AccountRoutes.need(account, account.spendable()).numbered(linkNo);
    }

    private void list(Call call) {
        Query query = call.query("cursor", "limit");
        String cursor = query.text("cursor");
        int limit = query.limit();
        call.answer(wallet.links.list(account(call).id(), cursor, limit));
    }

    private void get(Call call) {
        call.query();
        call.answer(wallet.links.get(account(call).id(), call.path("link_no")));
    }

    /** The devices go first, so that a link never shows as revoked while they work. Then those enrolled meanwhile. */
    private void revoke(Call call) {
        call.body(Set.of());
        AccountId account = account(call).id();
        String linkNo = call.path("link_no");
        devices.revokeOfLink(account, linkNo);
        Links.Link link = wallet.links.revoke(account, linkNo);
        devices.revokeOfLink(account, linkNo);
        call.answer(link);
    }

    private Account account(Call call) {
        return accounts.get(new AccountId(call.merchant(), call.path("account_no")));
    }
}
