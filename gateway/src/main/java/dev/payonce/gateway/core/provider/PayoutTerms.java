package dev.payonce.gateway.core.provider;

import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Recipient;
import java.time.Duration;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;

/**
 * What a provider requires of a payout.
 *
 * @param accounts the form of a recipient's account
 * @param needsName whether the recipient's real name must be given
 * @param bounceWindow how long after its success the money can still come back
 */
public record PayoutTerms(
        long leastFen, Pattern accounts, BiPredicate<Money, Recipient> needsName, Duration bounceWindow) {}
