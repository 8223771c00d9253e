package dev.payonce.gateway.providers.connector;

/** How much one node may send through a channel. A rate of zero is no limit. */
public record Limits(int inFlight, int payCodesPerSecond, int ordersPerSecond, int refundsPerSecond) {}
