package dev.payonce.gateway.providers.channel;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.value.Refusal;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What an operator changes of a channel. Null leaves a part as it was, and an empty value removes its name. */
public record ChannelPatch(
        @Nullable URI url,
        Map<String, String> credentials,
        @Nullable Integer priority,
        @Nullable Boolean enabled,
        Map<String, String> tuning) {
    public static ChannelPatch enabled(boolean enabled) {
        return new ChannelPatch(null, Map.of(), null, enabled, Map.of());
    }

    ChannelSpec applyTo(ChannelSpec old) {
        requireRemovable(old.credentials(), credentials);
        requireRemovable(old.tuning(), tuning);
        return layOver(old);
    }

    /** As {@link #applyTo}, but what it removes need not be there. */
    ChannelSpec layOver(ChannelSpec old) {
        return new ChannelSpec(
                old.provider(),
                old.name(),
                url == null ? old.url() : url,
                overlay(old.credentials(), credentials),
                requireNonNullElse(priority, old.priority()),
                requireNonNullElse(enabled, old.enabled()),
                overlay(old.tuning(), tuning));
    }

    private static Map<String, String> overlay(Map<String, String> old, Map<String, String> changes) {
        var values = new TreeMap<>(old);
        values.putAll(changes);
        values.values().removeIf(String::isEmpty);
        return values;
    }

    private static void requireRemovable(Map<String, String> old, Map<String, String> changes) {
        changes.forEach((name, value) -> {
            if (value.isEmpty() && !old.containsKey(name)) {
                throw Refusal.invalid(name, "is empty, and the channel has no such value to remove");
            }
        });
    }

    @Override
    public String toString() {
        return "changes to a channel";
    }
}
