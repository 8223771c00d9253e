package dev.payonce.gateway.clearing.settlement;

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

    /** SQL for the arrangement of a charge that was recorded at {@code time}. Terms are only added to, so it never changes. */
    static String at(String merchant, String provider, String time) {
        // The merchant had the money behind a wallet payment when the account was topped up, so it is never paid out.
        return """
            coalesce(CASE WHEN %2$s <> 'wallet' AND EXISTS (SELECT FROM settlement_terms t WHERE t.merchant_id = %1$s) THEN (
                SELECT arrangement FROM settlement_terms t WHERE t.merchant_id = %1$s AND set_at <= %3$s ORDER BY t.id DESC LIMIT 1)
                END, 'direct')""".formatted(merchant, provider, time);
    }
}
