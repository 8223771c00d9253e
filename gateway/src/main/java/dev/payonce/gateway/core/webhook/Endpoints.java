package dev.payonce.gateway.core.webhook;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.infra.database.Broadcasts;
import dev.payonce.gateway.infra.database.Cache;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.outbound.StandardWebhook;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Tokens;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The merchants' webhook endpoints. An endpoint's URL is its business number: adding it again is a repeat. */
public final class Endpoints {
    private static final int MAX_PER_MERCHANT = 16;
    private static final int MAX_SECRETS = 16;
    static final String RULE = "webhook_endpoint";

    /** A merchant may have 16 endpoints. */
    static final ProblemCode TOO_MANY_ENDPOINTS = ProblemCode.conflict("too_many_endpoints");

    /** 16 secrets sign for the endpoint already. */
    static final ProblemCode TOO_MANY_SECRETS = ProblemCode.conflict("too_many_secrets");

    private final Cache<List<Endpoint>> cache;
    private final Changes changes;
    private final Vault vault;
    private final Targets targets;
    private final InstantSource clock;

    public Endpoints(
            Database database,
            Broadcasts broadcasts,
            Changes changes,
            Vault vault,
            Targets targets,
            InstantSource clock) {
        this.changes = changes;
        this.vault = vault;
        this.targets = targets;
        this.clock = clock;
        ClearUrls.seal(database, changes, vault);
        cache = new Cache<>(
                database,
                broadcasts,
                "endpoints",
                key -> database.with(handle -> select(handle, new MerchantId(Long.parseLong(key)))));
        changes.restorableWithoutApproval(
                RULE, Endpoint.class, (author, rule, endpoint) -> put(author, rule.owner(), rule.part(0), endpoint));
    }

    public List<Endpoint> of(MerchantId merchant) {
        return requireNonNull(cache.get(merchant.toString()));
    }

    public Endpoint get(MerchantId merchant, String id) {
        return find(merchant, id).orElseThrow(Endpoints::notFound);
    }

    /** As the record of changes shows it. */
    public Endpoint masked(Endpoint endpoint) {
        return endpoint.masked(changes::mask);
    }

    Optional<Endpoint> find(MerchantId merchant, String id) {
        return of(merchant).stream()
                .filter(endpoint -> endpoint.id().equals(id))
                .findFirst();
    }

    public Created<Endpoint> add(Author author, MerchantId merchant, String text) {
        URI url = targets.check(text);
        return cache.update(merchant.toString(), handle -> {
            for (Endpoint endpoint : lock(handle, merchant)) {
                if (endpoint.url().equals(url)) {
                    return new Created<>(endpoint, true);
                }
            }
            Instant now = clock.instant();
            var endpoint = new Endpoint(
                    "ep_" + Tokens.ordered(now), url, StandardWebhook.newSecret(), null, null, List.of(), now);
            insert(handle, merchant, endpoint);
            changes.created(handle, author, Rule.of(merchant, RULE, endpoint.id()), endpoint);
            return new Created<>(endpoint, false);
        });
    }

    /**
     * Makes a new secret, once for each {@code rotationNo}. With no number a retry makes another, and the secret that the
     * receiver has still signs for as long as the first try allowed.
     */
    public Created<Endpoint> rotateSecret(
            Author author, MerchantId merchant, String id, Duration overlap, @Nullable String rotationNo) {
        String secret = StandardWebhook.newSecret();
        return cache.update(merchant.toString(), handle -> {
            Endpoint old = lock(handle, merchant, id).orElseThrow(Endpoints::notFound);
            if (rotationNo != null && isRepeat(handle, merchant, id, rotationNo, overlap)) {
                return new Created<>(old, true);
            }
            Instant now = clock.instant();
            Endpoint next = old.rotated(secret, now, overlap);
            if (next.secretsAt(now).size() > MAX_SECRETS) {
                throw TOO_MANY_SECRETS.refuse(MAX_SECRETS
                        + " secrets sign already. Wait until one expires, or end them all with overlap_seconds 0.");
            }
            return changes.apply(handle, author, Rule.of(merchant, RULE, id), edit -> {
                replace(handle, merchant, id, next);
                edit.recordPartial(
                        old, next, Endpoint.class, lasting -> lasting.map(each -> each.rotated(secret, now, overlap)));
                return new Created<>(next, false);
            });
        });
    }

    /** Takes the number if it is new. */
    private static boolean isRepeat(
            Handle handle, MerchantId merchant, String id, String rotationNo, Duration overlap) {
        Optional<Long> first = handle.select(
                        "SELECT overlap_seconds FROM webhook_rotation WHERE merchant_id = ? AND endpoint_id = ? AND rotation_no = ?",
                        merchant.value(),
                        id,
                        rotationNo)
                .mapTo(Long.class)
                .findOne();
        first.ifPresentOrElse(
                seconds -> Refusal.unlessSame("overlap_seconds", seconds, overlap.toSeconds()),
                () -> handle.execute(
                        "INSERT INTO webhook_rotation VALUES (?, ?, ?, ?)",
                        merchant.value(),
                        id,
                        rotationNo,
                        overlap.toSeconds()));
        return first.isPresent();
    }

    /** Deliveries that are still owed to it are dropped. */
    public void remove(Author author, MerchantId merchant, String id) {
        put(author, merchant, get(merchant, id).id(), null);
    }

    private void put(Author author, MerchantId merchant, String id, @Nullable Endpoint next) {
        cache.update(merchant.toString(), handle -> {
            Optional<Endpoint> stored = lock(handle, merchant, id);
            return changes.apply(handle, author, Rule.of(merchant, RULE, id), edit -> {
                replace(handle, merchant, id, next);
                edit.record(stored.orElse(null), next);
                return id;
            });
        });
    }

    private void replace(Handle handle, MerchantId merchant, String id, @Nullable Endpoint next) {
        handle.execute("DELETE FROM webhook_endpoint WHERE merchant_id = ? AND id = ?", merchant.value(), id);
        if (next != null) {
            insert(handle, merchant, next);
        }
    }

    private Optional<Endpoint> lock(Handle handle, MerchantId merchant, String id) {
        return lock(handle, merchant).stream()
                .filter(endpoint -> endpoint.id().equals(id))
                .findFirst();
    }

    private List<Endpoint> lock(Handle handle, MerchantId merchant) {
        handle.execute("SELECT FROM merchant WHERE id = ? FOR NO KEY UPDATE", merchant.value());
        return select(handle, merchant);
    }

    private void insert(Handle handle, MerchantId merchant, Endpoint endpoint) {
        List<Endpoint> others = select(handle, merchant);
        if (others.size() >= MAX_PER_MERCHANT) {
            throw TOO_MANY_ENDPOINTS.refuse("A merchant may have " + MAX_PER_MERCHANT + " endpoints.");
        }
        if (others.stream().anyMatch(other -> other.url().equals(endpoint.url()))) {
            throw Changes.STALE.refuse("That URL has since been added again, as another endpoint.");
        }
        String old = endpoint.oldSecret();
        List<Endpoint.Retiring> older = endpoint.olderSecrets();
        handle.createUpdate("""
        INSERT INTO webhook_endpoint (merchant_id, id, sealed_url, secret, old_secret, old_expires_at, older_secrets, created_at)
        VALUES (:merchant, :id, :url, :secret, :old, :oldExpiresAt, :older, :createdAt)""")
                .bindMethods(endpoint)
                .bind("merchant", merchant.value())
                .bind("url", vault.seal(endpoint.url().toString(), endpoint.id()))
                .bind("older", older.isEmpty() ? null : vault.seal(Json.write(older), endpoint.id()))
                .bind("secret", vault.seal(endpoint.secret(), endpoint.id()))
                .bind("old", old == null ? null : vault.seal(old, endpoint.id()))
                .execute();
    }

    private static Refusal notFound() {
        return Refusal.notFound("webhook endpoint with that id");
    }

    private List<Endpoint> select(Handle handle, MerchantId merchant) {
        return Select.on(handle, "SELECT * FROM webhook_endpoint WHERE merchant_id = ? ORDER BY id", merchant)
                .list(row -> {
                    String id = row.text("id");
                    String old = row.textOrNull("old_secret");
                    String older = row.textOrNull("older_secrets");
                    return new Endpoint(
                            id,
                            URI.create(vault.unseal(row.text("sealed_url"), id)),
                            vault.unseal(row.text("secret"), id),
                            old == null ? null : vault.unseal(old, id),
                            row.timeOrNull("old_expires_at"),
                            older == null
                                    ? List.of()
                                    : List.of(
                                            Json.MAPPER.readValue(vault.unseal(older, id), Endpoint.Retiring[].class)),
                            row.time("created_at"));
                });
    }
}
