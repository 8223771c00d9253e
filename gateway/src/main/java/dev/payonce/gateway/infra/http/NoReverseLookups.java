package dev.payonce.gateway.infra.http;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver;
import java.net.spi.InetAddressResolverProvider;
import java.util.stream.Stream;

/**
 * Keeps the JVM from asking for the name of an address. Helidon asks for that of each caller who connects with TLS, before
 * the connection is counted, and the caller's own name server decides how long that takes. Nothing here needs such a name.
 */
public final class NoReverseLookups extends InetAddressResolverProvider {
    @Override
    public InetAddressResolver get(Configuration configuration) {
        return new InetAddressResolver() {
            @Override
            public Stream<InetAddress> lookupByName(String host, LookupPolicy policy) throws UnknownHostException {
                return configuration.builtinResolver().lookupByName(host, policy);
            }

            @Override
            public String lookupByAddress(byte[] address) throws UnknownHostException {
                throw new UnknownHostException("Addresses are not looked up");
            }
        };
    }

    @Override
    public String name() {
        return "No reverse lookups";
    }
}
