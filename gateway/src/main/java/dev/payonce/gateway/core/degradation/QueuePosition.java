package dev.payonce.gateway.core.degradation;

/** Where a payment stands in its node's queue. Place 1 is sent next. */
public record QueuePosition(int place, long expectedWaitMs) {}
