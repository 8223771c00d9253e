package dev.payonce.gateway.app.demo;

import dev.payonce.gateway.api.Call;
import dev.payonce.gateway.api.Guard;
import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.Adjustment;
import dev.payonce.gateway.storedvalue.wallet.PayCodes;
import io.helidon.webserver.http.HttpRouting;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The demo's ready account, and the pretend phone's way to it. */
record DemoCard(Areas areas) {
    private static final String ACCOUNT_NO = "demo-card";
    private static final long BALANCE_FEN = 20_000;
    private static final long CREDIT_FEN = 10_000;

    private record Shown(@Nullable String url, String payCode) {}

    /** Opens and fills the account the first time. Returns its page, or null if someone has revoked the link. */
    @Nullable
    String open(MerchantId merchant) {
        return areas.storedValue
                .links
                .create(account(merchant), "demo")
                .resource()
                .url();
    }

    void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/demo/card", guard.allow(this::show, Scope.PAY));
    }

    private void show(Call call) {
        call.body(Set.of());
        PayCodes.Issued code = areas.storedValue.payCodes.issue(account(call.merchant()), areas.infra.clock.instant());
        call.answer(new Shown(open(call.merchant()), code.payCode()));
    }

    private Account account(MerchantId merchant) {
        var id = new AccountId(merchant, ACCOUNT_NO);
        return areas.storedValue.accountTable.find(id).orElseGet(() -> {
            Account opened = areas.storedValue
                    .accounts
                    .open(id, Money.CNY, new Account.Limits(CREDIT_FEN, null, null))
                    .resource();
            areas.storedValue.adjustments.make(
                    new Adjustment.Request(Adjustment.Kind.TOP_UP, ACCOUNT_NO, id, BALANCE_FEN, 0, null));
            return opened;
        });
    }
}
