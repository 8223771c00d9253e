package dev.payonce.gateway.api;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.READ;

import dev.payonce.gateway.clearing.settlement.AccountHolders;
import dev.payonce.gateway.clearing.settlement.Advances;
import dev.payonce.gateway.clearing.settlement.Balances;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import io.helidon.webserver.http.HttpRouting;
import java.util.function.Supplier;

/** Who holds a merchant's money: its balances, the operator's advance for refunds, and whose each account is. */
public record BalanceRoutes(Balances balances, Advances advances, AccountHolders holders, Merchants merchants) {
    private static final String MERCHANT = "/v1/admin/merchants/{merchant}";
    private static final long MAX_ADVANCE = 1_000_000_000_000_000L;

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.get("/v1/balances", guard.allow(call -> listBalances(call, call::merchant), READ))
                .get(
                        MERCHANT + "/balances",
                        guard.allow(call -> listBalances(call, () -> call.merchantIn(merchants)), ADMIN))
                .put(MERCHANT + "/refund-advance", guard.allow(this::setAdvance, BalanceRoutes::grantsAdvance, ADMIN))
                .get(MERCHANT + "/account-holders", guard.allow(this::listHolders, ADMIN))
                .put(MERCHANT + "/account-holders", guard.allow(this::setHolder, BalanceRoutes::opensAccount, ADMIN));
    }

    private void listBalances(Call call, Supplier<MerchantId> whose) {
        call.query();
        call.answer(new Page<>(balances.of(whose.get()), null));
    }

    private void setAdvance(Call call) {
        Advances.Advance advance = advance(call);
        advances.set(call.author(), call.merchantIn(merchants), advance);
        call.answer(advance);
    }

    /** Even a lower amount can be more than before: it may replace one that was about to expire. */
    private static ApprovalNeed grantsAdvance(Call call) {
        return ApprovalNeed.forChange(advance(call).amount() > 0);
    }

    private static Advances.Advance advance(Call call) {
        Body body = call.ruleBody("amount", "currency");
        return new Advances.Advance(
                body.whole("amount", 0, MAX_ADVANCE), body.currency("currency").getCurrencyCode());
    }

    private void listHolders(Call call) {
        call.query();
        call.answer(new Page<>(holders.of(call.merchantIn(merchants)), null));
    }

    private void setHolder(Call call) {
        AccountHolders.Account account = account(call);
        holders.set(call.author(), call.merchantIn(merchants), account);
        call.answer(account);
    }

    /** Its holder can pay out all that is in an account. A request that is wrong is refused first. */
    private static ApprovalNeed opensAccount(Call call) {
        var _ = account(call);
        return ApprovalNeed.forChange(true);
    }

    private static AccountHolders.Account account(Call call) {
        Body body = call.ruleBody("provider", "account", "holder");
        return new AccountHolders.Account(
                Text.provider(body), body.text("account", 64), body.choice("holder", AccountHolders.Holder.class));
    }
}
