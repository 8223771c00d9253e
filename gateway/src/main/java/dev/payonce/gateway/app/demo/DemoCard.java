package dev.payonce.gateway.app.demo;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.Adjustment;
import dev.payonce.gateway.storedvalue.wallet.PayCodes;
import org.jspecify.annotations.Nullable;

/** The demo's ready account, and the pretend phone's way to it. */
record DemoCard(Areas areas) {
    private static final String ACCOUNT_NO = "demo-card";
    private static final long BALANCE_FEN = 20_000;
    private static final long CREDIT_FEN = 10_000;

    record Shown(@Nullable String url, String payCode) {}

    /** Opens and fills the account the first time. Returns its page, or null if someone has revoked the link. */
    @Nullable
    String open(MerchantId merchant) {
        return areas.storedValue
                .links
                .create(account(merchant), "demo")
                .resource()
                .url();
    }

    @Http("POST /demo/card")
    @Allow(Scope.PAY)
    Shown show(MerchantId merchant) {
        PayCodes.Issued code = areas.storedValue.payCodes.issue(account(merchant), areas.infra.clock.instant());
        return new Shown(open(merchant), code.payCode());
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
