package dev.payonce.sandbox.bills;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.keys.Crypto;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.function.Supplier;

/** Download links that expire. Only the newest are remembered, and a file is printed when it is fetched. */
public final class Links {
    private static final int REMEMBERED = 10_000;

    public record Link(String payee, Instant expiry, Supplier<byte[]> file) {}

    private final Duration lifetime;
    private final InstantSource clock;
    private final LinkedHashMap<String, Link> byToken = new LinkedHashMap<>();

    public Links(Duration lifetime, InstantSource clock) {
        this.clock = clock;
        this.lifetime = lifetime;
    }

    /** The new link's token. */
    public synchronized String issue(Account account, Supplier<byte[]> file) {
        String token = Crypto.nonce(32);
        byToken.put(token, new Link(account.payee(), clock.instant().plus(lifetime), file));
        if (byToken.size() > REMEMBERED) {
            byToken.pollFirstEntry();
        }
        return token;
    }

    public synchronized Optional<Link> find(String token) {
        return Optional.ofNullable(byToken.get(token))
                .filter(link -> clock.instant().isBefore(link.expiry()));
    }
}
