package dev.payonce.gateway.infra.outbound;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;

/**
 * Gives a host's allowed addresses, or gives up in time. The system's look-up cannot be interrupted and would pin one
 * of the few threads that carry all requests, so it runs on a thread of its own, one for each host at most.
 */
final class Resolver extends SystemDefaultDnsResolver {
    private static final Duration LIMIT = Duration.ofSeconds(2);

    private final Map<String, CompletableFuture<InetAddress[]>> running = new ConcurrentHashMap<>();
    private final Predicate<InetAddress> allowed;

    Resolver(Predicate<InetAddress> allowed) {
        this.allowed = allowed;
    }

    @Override
    public InetAddress[] resolve(String host) throws UnknownHostException {
        InetAddress[] addresses;
        try {
            addresses = running.computeIfAbsent(host, this::start)
                    .copy()
                    .orTimeout(LIMIT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException _) {
            throw new UnknownHostException(host + " was not resolved within " + LIMIT.toMillis() + " ms");
        }
        if (addresses.length == 0) {
            throw new UnknownHostException(host + " has no address that may be called");
        }
        return addresses;
    }

    private CompletableFuture<InetAddress[]> start(String host) {
        return CompletableFuture.supplyAsync(
                () -> lookUp(host), Thread.ofPlatform().name("resolve").daemon()::start);
    }

    private InetAddress[] lookUp(String host) {
        try {
            return Arrays.stream(super.resolve(host)).filter(allowed).toArray(InetAddress[]::new);
        } catch (UnknownHostException _) {
            return new InetAddress[0];
        } finally {
            running.remove(host);
        }
    }
}
