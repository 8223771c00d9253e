package dev.payonce.gateway.core.api;

import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Who changes a rule, why, and on what condition.
 *
 * @param alert the alert that is being answered: one of the gateway's ids, or another system's
 * @param ifVersion the change is refused unless this is still the rule's version
 * @param revertAt when the rule goes back by itself
 * @param undoes the change that this one takes back
 */
public record Author(
        String actor,
        @Nullable String reason,
        @Nullable String alert,
        @Nullable Long ifVersion,
        @Nullable Instant revertAt,
        @Nullable Long undoes) {
    public static final int MAX_REASON_CHARS = 500;
    public static final int MAX_ALERT_CHARS = 128;

    /** A person, a key or a part of the gateway, such as {@code controller}. */
    public static Author of(String actor, @Nullable String reason) {
        return new Author(actor, reason, null, null, null, null);
    }

    /** Whoever runs this process, as the operating system names them. */
    public static Author systemUser(@Nullable String reason) {
        return of("os " + System.getProperty("user.name"), reason);
    }

    public Author onAlert(@Nullable String id) {
        return new Author(actor, reason, id, ifVersion, revertAt, undoes);
    }

    public Author expecting(@Nullable Long version) {
        return new Author(actor, reason, alert, version, revertAt, undoes);
    }

    public Author until(@Nullable Instant time) {
        return new Author(actor, reason, alert, ifVersion, time, undoes);
    }

    /** For rules whose every change must be explained. */
    public Author withReason() {
        if (reason == null) {
            throw Refusal.invalid("reason", "is required");
        }
        return this;
    }

    public Author undoing(long change) {
        return new Author(actor, reason, alert, change, revertAt, change);
    }
}
