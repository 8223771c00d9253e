package dev.payonce.gateway.core.change;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A switch as it stands.
 *
 * @param name The switch's name.
 * @param merchant The merchant whose value this is. Null for the installation's value.
 * @param description What the switch does.
 * @param perMerchant Whether a merchant can have a value of its own.
 * @param value The value in force: a number, a flag or an object.
 * @param normal What the value is when the switch is cleared.
 * @param version The id of the switch's latest change, or 0. Send it back as `if_version`.
 * @param setBy Who made that change. Null if the switch was never set.
 * @param setAt When that change was made.
 * @param reason Why that change was made.
 * @param revertAt When the value goes back by itself. Null if it stays.
 */
public record SwitchView(
        String name,
        @Nullable Long merchant,
        String description,
        boolean perMerchant,
        Object value,
        Object normal,
        long version,
        @Nullable String setBy,
        @Nullable Instant setAt,
        @Nullable String reason,
        @Nullable Instant revertAt) {
    public boolean offNormal() {
        return !value.equals(normal);
    }
}
