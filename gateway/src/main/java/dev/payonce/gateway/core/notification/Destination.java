package dev.payonce.gateway.core.notification;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.change.Masked;
import dev.payonce.gateway.infra.outbound.SecretUrl;
import dev.payonce.gateway.infra.value.Refusal;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where alerts are sent.
 *
 * @param secret what messages are signed with, if they are
 * @param kinds those that it takes; empty for all
 */
public record Destination(
        String name, Format format, URI url, @Nullable String secret, List<Alert.Kind> kinds, boolean enabled)
        implements Masked {
    public enum Format {
        STANDARD,
        DINGTALK,
        WECOM,
        FEISHU
    }

    public Destination {
        if (format == Format.WECOM && secret != null) {
            throw Refusal.invalid("secret", "does not apply: a WeCom bot has only the key in its URL");
        }
        kinds = kinds.stream().sorted().toList();
    }

    @Override
    public Destination masked(Mask mask) {
        URI hidden = new SecretUrl(url).masked(mask::of);
        return new Destination(name, format, hidden, secret == null ? null : mask.of(secret), kinds, enabled);
    }

    /** All of the URL that may be shown. */
    public String origin() {
        return new SecretUrl(url).origin();
    }

    @Override
    public String toString() {
        return name;
    }
}
