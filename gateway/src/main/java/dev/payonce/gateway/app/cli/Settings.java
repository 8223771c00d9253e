package dev.payonce.gateway.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.webhook.Network;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.WebUrl;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a production gateway is set up, checked. No refusal quotes a value, because some values are secrets.
 *
 * @param publicUrl null for the address that is listened on
 * @param database null for the folder's private cluster
 * @param masterKey null for the one in the folder
 */
record Settings(
        Folder folder,
        InetAddress host,
        int port,
        @Nullable URI publicUrl,
        @Nullable DatabaseUrl database,
        @Nullable MasterKey masterKey,
        List<Network> webhookNetworks,
        @Nullable TlsFiles tls) {

    static final List<String> NAMES = List.of(
            "host", "port", "public_url", "database", "master_key", "webhook_networks", "tls_certificate", "tls_key");

    static Settings of(Folder folder, Sources sources) {
        var settings = new Settings(
                folder,
                requireNonNullElse(sources.get("host", Settings::parseHost), Port.LOOPBACK),
                requireNonNullElse(sources.get("port", Port::parse), Port.DEFAULT),
                sources.get("public_url", text -> WebUrl.parseRoot("public_url", text)),
                sources.get("database", DatabaseUrl::parse),
                sources.get("master_key", text -> MasterKey.parse("master_key", text)),
                requireNonNullElse(sources.get("webhook_networks", Settings::parseNetworks), List.of()),
                tlsFiles(sources.path("tls_certificate"), sources.path("tls_key")));
        if (settings.host.isAnyLocalAddress() && settings.publicUrl == null) {
            throw Refusal.invalid(
                    "public_url", "is needed when host is every address: providers and payers are sent to it");
        }
        return settings;
    }

    /** The address that is listened on, once the port is known. */
    URI localUrl(int boundPort) {
        String address = host instanceof Inet6Address ? "[" + host.getHostAddress() + "]" : host.getHostAddress();
        return URI.create((tls == null ? "http://" : "https://") + address + ":" + boundPort);
    }

    URI publicUrl(int boundPort) {
        return requireNonNullElse(publicUrl, localUrl(boundPort));
    }

    private static InetAddress parseHost(String text) {
        try {
            return text.equals("localhost") ? Port.LOOPBACK : InetAddress.ofLiteral(text);
        } catch (IllegalArgumentException _) {
            throw Refusal.invalid("host", "must be an IP address, such as 127.0.0.1, or 0.0.0.0 for every address");
        }
    }

    private static List<Network> parseNetworks(String text) {
        try {
            return Pattern.compile("[,\\s]+")
                    .splitAsStream(text)
                    .filter(network -> !network.isEmpty())
                    .map(Network::parse)
                    .toList();
        } catch (IllegalArgumentException _) {
            throw Refusal.invalid("webhook_networks", "must list addresses or ranges, such as 10.1.0.0/16, 10.2.0.7");
        }
    }

    private static @Nullable TlsFiles tlsFiles(@Nullable Path certificate, @Nullable Path key) {
        if (certificate != null && key != null) {
            return new TlsFiles(certificate, key);
        }
        if (certificate != null || key != null) {
            throw Refusal.invalid("tls_certificate", "and tls_key must be given together");
        }
        return null;
    }
}
