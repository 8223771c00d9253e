package dev.payonce.gateway.report;

/** A row whose amounts are all in one currency's minor units. */
interface InCurrency {
    String currency();
}
