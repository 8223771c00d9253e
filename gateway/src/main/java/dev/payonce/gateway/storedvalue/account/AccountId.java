package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import java.time.Instant;
import java.util.Currency;

/** An account, by the merchant's own number for it. */
public record AccountId(MerchantId merchant, String accountNo) {
    /** The provider through which accounts pay. */
    public static final Provider PROVIDER = Provider.named("wallet");

    /** The name of the pool: all that the merchant's accounts hold in one currency. */
    public static String pool(MerchantId merchant, Currency currency) {
        return merchant + "-" + currency;
    }

    /** An entry whose provider account is the pool in the amount's currency. */
    public Entry entry(Entry.Kind kind, String subject, Money amount, Instant now) {
        return new Entry(
                merchant,
                subject,
                kind,
                Entry.providerAccount(PROVIDER, pool(merchant, amount.currency())),
                amount,
                now);
    }
}
