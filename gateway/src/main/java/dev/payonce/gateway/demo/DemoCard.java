package dev.payonce.gateway.demo;

import dev.payonce.gateway.Services;
import dev.payonce.gateway.account.Account;
import dev.payonce.gateway.account.AccountId;
import dev.payonce.gateway.account.Adjustment;
import dev.payonce.gateway.api.Call;
import dev.payonce.gateway.api.Guard;
import dev.payonce.gateway.merchant.Scope;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.Money;
import dev.payonce.gateway.wallet.PayCodes;
import io.helidon.webserver.http.HttpRouting;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The demo's ready account, and the pretend phone's way to it. */
record DemoCard(Services services) {
    private static final String ACCOUNT_NO = "demo-card";
    private static final long BALANCE_FEN = 20_000;
    private static final long CREDIT_FEN = 10_000;

    private record Shown(@Nullable String url, String payCode) {}

    /** Opens and fills the account the first time. Returns its page, or null if someone has revoked the link. */
    @Nullable
    String open(MerchantId merchant) {
        return services.wallet.link(account(merchant), "demo").resource().url();
    }

    void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/demo/card", guard.allow(this::show, Scope.PAY));
    }

    private void show(Call call) {
        call.body(Set.of());
        PayCodes.Issued code = services.wallet.codes.issue(account(call.merchant()), services.clock.instant());
        call.answer(new Shown(open(call.merchant()), code.payCode()));
    }

    private Account account(MerchantId merchant) {
        var id = new AccountId(merchant, ACCOUNT_NO);
        return services.storedValue.table.find(id).orElseGet(() -> {
            Account opened = services.storedValue
                    .accounts
                    .open(id, Money.CNY, new Account.Limits(CREDIT_FEN, null, null))
                    .resource();
            services.storedValue.adjustments.make(
                    new Adjustment.Request(Adjustment.Kind.TOP_UP, ACCOUNT_NO, id, BALANCE_FEN, 0, null));
            return opened;
        });
    }
}
