package dev.payonce.gateway.acquiring.compliance;

import org.jspecify.annotations.Nullable;

/**
 * One name on the sanctions list.
 *
 * @param entry the list's number for the party, which its aliases share
 * @param kind {@code individual}, {@code entity}, {@code vessel} or {@code aircraft}; for an alias {@code aka}, {@code fka} or {@code nka}
 * @param remarks what tells namesakes apart, such as a date of birth
 */
public record SanctionedName(
        long entry,
        String name,
        String kind,
        @Nullable String programs,
        @Nullable String remarks) {}
