package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.SqlFile;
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

    static final String OF_CHARGE = SqlFile.of(Arrangement.class, "of-charge");

    /** Lets the statement use {@link #OF_CHARGE} as {@code <arrangement>}, and the names of the in-house providers. */
    static <S extends SqlStatement<S>> S defineIn(S statement) {
        return statement.define("arrangement", OF_CHARGE).bind("in_house", Provider.names(Provider::isInHouse));
    }
}
