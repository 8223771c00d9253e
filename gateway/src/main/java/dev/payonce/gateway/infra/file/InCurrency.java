package dev.payonce.gateway.infra.file;

/** A row whose amounts are all in one currency's minor units. */
public interface InCurrency {
    String currency();
}
