package dev.payonce.gateway.core.webhook;

import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.WebUrl;
import java.net.InetAddress;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Where webhooks may go: the public internet, and whichever other networks the operator lists. */
public record Targets(List<Network> listed) {
    private static final int MAX_URL_CHARS = 1024;
    private static final List<Network> PUBLIC = networks("0.0.0.0/0 2000::/3");
    // IANA's special-purpose ranges, with the IPv6 ones that can wrap an IPv4 address.
    private static final List<Network> SPECIAL = networks("""
            0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 \
            192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 \
            2001::/23 2001:db8::/32 2002::/16 3fff::/20""");

    /** Judges the address that a connection is about to be made to. */
    public boolean allows(InetAddress address) {
        return within(listed, address) || (within(PUBLIC, address) && !within(SPECIAL, address));
    }

    /** Refuses early what could never be delivered to. A host's name is judged later, each time that it is resolved. */
    public URI check(String text) {
        URI url = WebUrl.parse("url", text, MAX_URL_CHARS);
        if (!literal(url.getHost()).map(this::allows).orElse(true)) {
            throw Refusal.invalid(
                    "url", "is a private, loopback or link-local address that the operator has not listed");
        }
        return url;
    }

    private static Optional<InetAddress> literal(String host) {
        try {
            return Optional.of(
                    host.equalsIgnoreCase("localhost")
                            ? InetAddress.getLoopbackAddress()
                            : InetAddress.ofLiteral(host));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    private static boolean within(List<Network> networks, InetAddress address) {
        return networks.stream().anyMatch(network -> network.contains(address));
    }

    private static List<Network> networks(String list) {
        return Arrays.stream(list.split(" ", -1)).map(Network::parse).toList();
    }
}
