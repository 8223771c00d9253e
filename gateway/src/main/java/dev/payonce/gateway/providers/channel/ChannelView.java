package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.MerchantId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One of a merchant's accounts at a provider, reached at one host.
 *
 * @param merchant The id of the merchant that has the account.
 * @param provider The provider that holds the account.
 * @param name The channel's name, which is unique for its merchant and provider.
 * @param payee The account's id at the provider.
 * @param url The provider's host that calls go to.
 * @param credentials The names of the credentials that are set. Their values are never shown.
 * @param priority Of a provider's channels, the one with the lowest is tried first.
 * @param enabled Whether it takes new payments. It follows up its old ones either way.
 * @param healthy Whether its calls succeed, as the node that answered sees it.
 * @param tuning The timeouts and limits that the operator has set.
 * @param table Every timeout and limit in force.
 * @param version The id of the channel's latest change, or 0. Send it back as `if_version`.
 */
record ChannelView(
        long merchant,
        Provider provider,
        String name,
        String payee,
        String url,
        List<String> credentials,
        int priority,
        boolean enabled,
        boolean healthy,
        Map<String, Long> tuning,
        Map<String, Long> table,
        long version) {
    static ChannelView of(MerchantId merchant, Channel channel, long version) {
        ChannelSpec spec = channel.spec();
        var tuning = new TreeMap<String, Long>();
        spec.tuning().forEach((name, value) -> tuning.put(name, Long.valueOf(value)));
        return new ChannelView(
                merchant.value(),
                spec.provider(),
                spec.name(),
                channel.route().payee(),
                String.valueOf(spec.url()),
                spec.credentials().keySet().stream().sorted().toList(),
                spec.priority(),
                spec.enabled(),
                channel.healthy(),
                tuning,
                channel.tuning().table(),
                version);
    }
}
