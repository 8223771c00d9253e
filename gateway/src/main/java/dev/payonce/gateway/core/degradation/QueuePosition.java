package dev.payonce.gateway.core.degradation;

/**
 * Where a payment stands in its node's queue.
 *
 * @param place Its position. Place 1 is sent next.
 * @param expectedWaitMs About how many milliseconds it will wait before it is sent.
 */
public record QueuePosition(int place, long expectedWaitMs) {}
