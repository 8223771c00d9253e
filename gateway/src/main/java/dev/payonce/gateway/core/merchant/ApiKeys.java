package dev.payonce.gateway.core.merchant;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.infra.database.Broadcasts;
import dev.payonce.gateway.infra.database.Cache;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Tokens;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Issues, checks, rotates and revokes API keys. A key reads {@code po_ID_SECRET}, and only its id may be shown. No
 * change to a key can be reverted, since one that was ended may have leaked.
 */
public final class ApiKeys {
    private static final Pattern STARTS_WITH_ID = Pattern.compile("(po_[0-9A-Z]{10})_");

    /** The key is revoked or has expired. */
    static final ProblemCode KEY_ENDED = ProblemCode.conflict("key_ended");

    /** A new key. This is the only time that its secrets are known. */
    public record Issued(String id, String key, @Nullable String signingSecret) {
        @Override
        public String toString() {
            return id;
        }
    }

    /** The key under a caller's number. {@code secrets} is null if an earlier call issued it. */
    public record Grant(KeyView view, @Nullable Issued secrets) {}

    private final Cache<ApiKey> cache;
    private final Database database;
    private final Changes changes;
    private final Vault vault;
    private final InstantSource clock;

    public ApiKeys(Database database, Broadcasts broadcasts, Changes changes, Vault vault, InstantSource clock) {
        this.database = database;
        this.changes = changes;
        this.vault = vault;
        this.clock = clock;
        cache = new Cache<>(
                database,
                broadcasts,
                "keys",
                id -> database.with(handle -> find(handle, id).orElse(null)));
    }

    /** A key for the merchant, or with none, an operator's key. With {@code signed}, its requests must be signed. */
    public Issued create(
            Author author, @Nullable MerchantId merchant, String label, Set<Scope> scopes, boolean signed) {
        return requireNonNull(grant(author, new KeyRequest(null, merchant, label, scopes, signed, null))
                .secrets());
    }

    public Grant grant(Author author, KeyRequest request) {
        return database.with(handle -> handle.inTransaction(transaction -> {
            Grant grant = insert(transaction, author, request, "");
            if (grant.secrets() != null && grant.view().status() == KeyView.Status.EXPIRED) {
                throw Refusal.invalid("expires_at", "must be in the future");
            }
            return grant;
        }));
    }

    /** Issues a key just like the old one, with the same expiry. The old one goes on working for {@code overlap}. */
    public Issued rotate(Author author, String id, Duration overlap) {
        return requireNonNull(rotate(author, id, overlap, null).secrets());
    }

    /** Likewise, once for each {@code keyNo}, which is the new key's number. */
    public Grant rotate(Author author, String id, Duration overlap, @Nullable String keyNo) {
        return cache.update(
                id,
                handle -> changes.apply(handle, author, rule(get(handle, id)), edit -> {
                    Instant now = clock.instant();
                    ApiKey old = get(handle, id);
                    Grant next = insert(handle, author.expecting(null), KeyRequest.like(old, keyNo), id);
                    if (next.secrets() != null) {
                        if (!old.usableAt(now)) {
                            throw KEY_ENDED.refuse("Key " + id + " is revoked or has expired.");
                        }
                        handle.execute(
                                "UPDATE api_key SET expires_at = least(expires_at, ?) WHERE id = ?",
                                now.plus(overlap),
                                id);
                        edit.record(KeyView.of(old, now), KeyView.of(get(handle, id), now));
                    }
                    return next;
                }));
    }

    public KeyView revoke(Author author, String id) {
        return cache.update(
                id,
                handle -> changes.apply(handle, author, rule(get(handle, id)), edit -> {
                    KeyView before = KeyView.of(get(handle, id), clock.instant());
                    handle.execute("UPDATE api_key SET revoked = true WHERE id = ?", id);
                    KeyView after = KeyView.of(get(handle, id), clock.instant());
                    edit.record(before, after);
                    return after;
                }));
    }

    public KeyView view(String id) {
        return KeyView.of(database.with(handle -> get(handle, id)), clock.instant());
    }

    /** Oldest first. {@code merchant} may be null for all, or the installation for the operators' keys. */
    public Page<KeyView> list(@Nullable MerchantId merchant, @Nullable String afterId, int limit) {
        return new Conditions()
                .and("coalesce(merchant_id, 0) = ?", merchant)
                .and("(created_at, id) > (SELECT created_at, id FROM api_key WHERE id = ?)", afterId)
                .select(database, "SELECT * FROM api_key", "ORDER BY created_at, id")
                .page(limit, row -> KeyView.of(read(row), clock.instant()), KeyView::id);
    }

    /** The stored key, if this is its secret and it is still in force. */
    public Optional<ApiKey> authenticate(String key) {
        Matcher form = STARTS_WITH_ID.matcher(key);
        ApiKey stored = form.lookingAt() ? cache.get(form.group(1)) : null;
        return stored != null && Vault.same(stored.hash(), vault.fingerprint(key)) && stored.usableAt(clock.instant())
                ? Optional.of(stored)
                : Optional.empty();
    }

    private Grant insert(Handle handle, Author author, KeyRequest request, String replaces) {
        String id = "po_" + Tokens.random(10);
        var issued = new Issued(id, id + "_" + Tokens.random(32), request.signed() ? "pos_" + Tokens.random(52) : null);
        MerchantId merchant = request.merchant();
        Optional<ApiKey> made = handle.createQuery("""
                        INSERT INTO api_key (id, key_no, merchant_id, label, scopes, hash, signing_secret, expires_at, issued_until, replaces)
                        VALUES (:id, :keyNo, :merchant, :label, :scopes, :hash, :secret, :expiresAt, :expiresAt, :replaces)
                        ON CONFLICT (coalesce(merchant_id, 0), key_no) DO NOTHING RETURNING *""")
                .bind("id", id)
                .bind("keyNo", request.keyNo())
                .bind("merchant", merchant == null ? null : (Long) merchant.value())
                .bind("replaces", replaces)
                .bind("label", request.label())
                .bind("scopes", request.scopeNames())
                .bind("hash", vault.fingerprint(issued.key()))
                .bind("secret", issued.signingSecret() == null ? null : vault.seal(issued.signingSecret(), id))
                .bindByType("expiresAt", request.expiresAt(), Instant.class)
                .map(Row.mapper(this::read))
                .findOne();
        if (made.isEmpty()) {
            ApiKey first = Select.on(
                            handle,
                            "SELECT * FROM api_key WHERE coalesce(merchant_id, 0) = ? AND key_no = ?",
                            requireNonNullElse(merchant, MerchantId.INSTALLATION)
                                    .value(),
                            request.keyNo())
                    .one(this::read);
            request.requireSameAs(first, replaces);
            return new Grant(KeyView.of(first, clock.instant()), null);
        }
        KeyView view = KeyView.of(made.get(), clock.instant());
        changes.created(handle, author, rule(made.get()), view);
        return new Grant(view, issued);
    }

    private static Rule rule(ApiKey key) {
        return Rule.of(key.merchant(), "key", key.id());
    }

    private ApiKey get(Handle handle, String id) {
        return find(handle, id).orElseThrow(() -> Refusal.notFound("key with that id"));
    }

    private Optional<ApiKey> find(Handle handle, String id) {
        return Select.on(handle, "SELECT * FROM api_key WHERE id = ?", id).find(this::read);
    }

    private ApiKey read(Row row) throws SQLException {
        String id = row.text("id");
        String sealed = row.textOrNull("signing_secret");
        return new ApiKey(
                id,
                row.textOrNull("key_no"),
                row.textOrNull("merchant_id") == null ? null : row.merchant(),
                row.text("label"),
                Arrays.stream(row.text("scopes").split(" ", -1))
                        .map(name -> Names.parse(Scope.class, name))
                        .collect(Collectors.toUnmodifiableSet()),
                row.text("hash"),
                sealed == null ? null : vault.unseal(sealed, id),
                row.timeOrNull("expires_at"),
                row.timeOrNull("issued_until"),
                row.textOrNull("replaces"),
                row.flag("revoked"));
    }
}
