package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Whose money an account holds. Bills and resolutions are believed, so a merchant may give them only for its own. */
final class AccountOwnership {
    private AccountOwnership() {}

    /** The merchant's accounts that another merchant here also uses. */
    static Set<ProviderAccount> shared(Handle handle, MerchantId merchant) {
        return handle.select("""
                        SELECT provider, payee FROM channel own JOIN channel other USING (provider, payee)
                        WHERE own.merchant_id = ? AND other.merchant_id <> own.merchant_id""", merchant.value())
                .map(Row.mapper(
                        row -> new ProviderAccount(merchant, Provider.named(row.text("provider")), row.text("payee"))))
                .set();
    }

    /** The other merchants that have a channel to the account. */
    static List<MerchantId> sharers(Handle handle, ProviderAccount account) {
        return account.bind(
                        handle.createQuery(
                                "SELECT DISTINCT merchant_id FROM channel WHERE provider = :provider AND payee = :payee AND merchant_id <> :merchant"))
                .map(Row.mapper(Row::merchant))
                .list();
    }

    /** A merchant that has become direct is refused too: corrections to its collected days are still paid out. */
    static void requireMerchants(Handle handle, ProviderAccount account) {
        boolean collected =
                account.bind(handle.createQuery("""
                        SELECT EXISTS (SELECT FROM settlement_terms WHERE merchant_id = :merchant AND arrangement = 'collected')
                            OR EXISTS (SELECT FROM operator_account WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee)""")).mapTo(Boolean.class).one();
        if (collected) {
            throw operatorsOnly("This merchant is or was collected, or the account is the operator's");
        }
        if (!sharers(handle, account).isEmpty()) {
            throw operatorsOnly("Another merchant shares " + account);
        }
    }

    /** A forged wallet bill could have an order paid with no account charged. */
    static void requireOutside(ProviderAccount account) {
        if (account.provider().isInHouse()) {
            throw ProblemCode.FORBIDDEN.refuse("The gateway writes the wallet's bills itself, and takes no other.");
        }
    }

    private static Refusal operatorsOnly(String cause) {
        return ProblemCode.FORBIDDEN.refuse(cause + ", so a merchant's key cannot do this. Ask the operator.");
    }
}
