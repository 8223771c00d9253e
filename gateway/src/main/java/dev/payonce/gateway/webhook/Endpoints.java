package dev.payonce.gateway.webhook;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.database.Broadcasts;
import dev.payonce.gateway.database.Cache;
import dev.payonce.gateway.database.Database;
import dev.payonce.gateway.database.Row;
import dev.payonce.gateway.database.Vault;
import dev.payonce.gateway.value.Created;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.Refusal;
import dev.payonce.gateway.value.Tokens;
import java.net.URI;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** The merchants' webhook endpoints. An endpoint's URL is its business number: adding it again is a repeat. */
public final class Endpoints {
    private static final int MAX_PER_MERCHANT = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Cache<List<Endpoint>> cache;
    private final Vault vault;
    private final Targets targets;
    private final InstantSource clock;

    public Endpoints(Database database, Broadcasts broadcasts, Vault vault, Targets targets, InstantSource clock) {
        this.vault = vault;
        this.targets = targets;
        this.clock = clock;
        cache = new Cache<>(
                database,
                broadcasts,
                "endpoints",
                key -> database.with(handle -> select(handle, new MerchantId(Long.parseLong(key)))));
    }

    public List<Endpoint> of(MerchantId merchant) {
        return requireNonNull(cache.get(merchant.toString()));
    }

    public Endpoint get(MerchantId merchant, String id) {
        return find(merchant, id).orElseThrow(() -> Refusal.notFound("webhook endpoint with that id"));
    }

    Optional<Endpoint> find(MerchantId merchant, String id) {
        return of(merchant).stream()
                .filter(endpoint -> endpoint.id().equals(id))
                .findFirst();
    }

    public Created<Endpoint> add(MerchantId merchant, String text) {
        URI url = targets.check(text);
        return cache.update(merchant.toString(), handle -> {
            handle.execute("SELECT FROM merchant WHERE id = ? FOR NO KEY UPDATE", merchant.value());
            List<Endpoint> existing = select(handle, merchant);
            for (Endpoint endpoint : existing) {
                if (endpoint.url().equals(url)) {
                    return new Created<>(endpoint, true);
                }
            }
            if (existing.size() >= MAX_PER_MERCHANT) {
                throw Refusal.conflict("too_many_endpoints", "A merchant may have " + MAX_PER_MERCHANT + " endpoints.");
            }
            Instant now = clock.instant();
            var endpoint = new Endpoint("ep_" + Tokens.ordered(now), url, newSecret(), null, null, now);
            handle.execute(
                    "INSERT INTO webhook_endpoint (merchant_id, id, url, secret, created_at) VALUES (?, ?, ?, ?, ?)",
                    merchant.value(),
                    endpoint.id(),
                    url.toString(),
                    vault.seal(endpoint.secret(), endpoint.id()),
                    now);
            return new Created<>(endpoint, false);
        });
    }

    public Endpoint rotateSecret(MerchantId merchant, String id, Duration overlap) {
        String sealed = vault.seal(newSecret(), get(merchant, id).id());
        cache.update(
                merchant.toString(),
                handle -> handle.execute("""
                UPDATE webhook_endpoint SET old_secret = secret, old_expires_at = ?, secret = ?
                WHERE merchant_id = ? AND id = ?""", clock.instant().plus(overlap), sealed, merchant.value(), id));
        return get(merchant, id);
    }

    /** Deliveries that are still owed to it are dropped. */
    public void remove(MerchantId merchant, String id) {
        String known = get(merchant, id).id();
        cache.update(
                merchant.toString(),
                handle -> handle.execute(
                        "DELETE FROM webhook_endpoint WHERE merchant_id = ? AND id = ?", merchant.value(), known));
    }

    private List<Endpoint> select(Handle handle, MerchantId merchant) {
        return handle.select("SELECT * FROM webhook_endpoint WHERE merchant_id = ? ORDER BY id", merchant.value())
                .map(Row.mapper(row -> {
                    String id = row.text("id");
                    String old = row.textOrNull("old_secret");
                    return new Endpoint(
                            id,
                            URI.create(row.text("url")),
                            vault.unseal(row.text("secret"), id),
                            old == null ? null : vault.unseal(old, id),
                            row.timeOrNull("old_expires_at"),
                            row.time("created_at"));
                }))
                .list();
    }

    private static String newSecret() {
        byte[] key = new byte[32];
        RANDOM.nextBytes(key);
        return "whsec_" + Base64.getEncoder().encodeToString(key);
    }
}
