package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import java.util.Map;

/** A channel as an operator names it. */
public record ChannelId(MerchantId merchant, Provider provider, String name) {
    static final String RULE = "channel";
    static final String NAME = "^[A-Za-z0-9_-]{1,32}$";
    static final String NAME_RULE = "must be 1 to 32 letters, digits, - or _";

    static ChannelId of(Rule rule) {
        return new ChannelId(rule.owner(), Provider.named(rule.part(0)), rule.part(1));
    }

    public Rule rule() {
        return Rule.of(merchant, RULE, provider.name(), name);
    }

    boolean names(ChannelSpec spec) {
        return spec.provider().equals(provider) && spec.name().equals(name);
    }

    /** What a new channel starts from. */
    ChannelSpec blank() {
        return new ChannelSpec(provider, name, null, Map.of(), 0, true, Map.of());
    }

    Refusal notFound() {
        return Refusal.notFound(provider.name() + " channel called " + name);
    }
}
