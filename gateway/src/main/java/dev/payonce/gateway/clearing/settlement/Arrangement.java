package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.core.provider.Provider;
import org.jdbi.v3.core.statement.SqlStatement;

/** Whose provider accounts receive the merchant's payments. */
public enum Arrangement {
    /** The merchant's own, so it is the provider that pays the merchant. */
    DIRECT,
    /** Those of an operator with a licence to collect for others, who pays the merchant. */
    COLLECTED,
    /**
     * For every price that was converted: its net is paid in its own currency, through a bank. If the operator holds the
     * yuan, it is stored as {@code collected} in that currency.
     */
    REMITTED;

    /**
     * SQL for the arrangement of a charge that was recorded at {@code time}. It needs {@link #bindProviders}. The merchant
     * had the money behind an in-house payment when the account was topped up, so that is never paid out.
     */
    static String at(String merchant, String provider, String time) {
        return "CASE WHEN %s <> ALL (:in_house) THEN %s ELSE 'direct' END"
                .formatted(provider, outsideAt(merchant, time));
    }

    /** The same for a charge at an outside provider. Terms are only added to, so it never changes. */
    static String outsideAt(String merchant, String time) {
        return """
                coalesce(CASE WHEN EXISTS (SELECT FROM settlement_terms t WHERE t.merchant_id = %1$s) THEN (
                    SELECT arrangement FROM settlement_terms t WHERE t.merchant_id = %1$s AND set_at <= %2$s ORDER BY t.id DESC LIMIT 1)
                END, 'direct')""".formatted(merchant, time);
    }

    /** Binds {@code :in_house}, the names of the providers whose payments are never collected. */
    static <S extends SqlStatement<S>> S bindProviders(S statement) {
        return statement.bind("in_house", Provider.names(Provider::isInHouse));
    }
}
