package dev.payonce.gateway.clearing.reconciliation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.clearing.reconciliation.Discrepancy.Kind;
import dev.payonce.gateway.clearing.reconciliation.Discrepancy.Note;
import dev.payonce.gateway.clearing.reconciliation.Discrepancy.Status;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Currency;
import java.util.List;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The queue of discrepancies. Notes and resolutions are added to it, and nothing in it is ever changed. */
public record Discrepancies(Database database, ProviderAccounts accounts, InstantSource clock) {
    private static final int MAX_NOTES = 100;
    private static final String SELECT = """
            SELECT d.*, (SELECT coalesce(json_agg(n ORDER BY n.id), '[]') FROM discrepancy_note n
                WHERE n.merchant_id = d.merchant_id AND n.discrepancy_id = d.id) AS notes,
                (SELECT assigned_to FROM resolution r WHERE r.merchant_id = d.merchant_id AND r.discrepancy_id = d.id)
            FROM discrepancy_status d WHERE merchant_id = :merchant AND\s""";

    /**
     * Which discrepancies are listed.
     *
     * @param status Only those with this status.
     * @param kind Only those of this kind.
     * @param orderNo Only those about this payment.
     */
    @Query
    public record Filter(
            @Nullable Status status,
            @Nullable Kind kind,
            @Nullable String orderNo) {}

    /** Oldest first, starting above the id {@code after}. */
    public Page<Discrepancy> list(MerchantId merchant, Filter filter, long after, int limit) {
        List<Discrepancy> found = database.with(handle -> handle.createQuery(SELECT + """
                        id > :after AND status = coalesce(:status, status) AND kind = coalesce(:kind, kind)
                        AND (:order::text IS NULL OR reference = :order) ORDER BY id LIMIT :limit""")
                .bind("merchant", merchant.value())
                .bind("after", after)
                .bind("status", filter.status() == null ? null : Names.of(filter.status()))
                .bind("kind", filter.kind() == null ? null : Names.of(filter.kind()))
                .bind("order", filter.orderNo())
                .bind("limit", limit + 1)
                .map(Row.mapper(this::read))
                .list());
        return Page.of(found, limit, discrepancy -> Long.toString(discrepancy.id()));
    }

    public Discrepancy get(MerchantId merchant, long id) {
        return database.with(handle -> get(handle, merchant, id));
    }

    /** Adds a remark, hands the discrepancy to an owner, or both. */
    public Discrepancy note(
            MerchantId merchant, long id, String author, @Nullable String owner, @Nullable String text) {
        if (owner == null && text == null) {
            throw Refusal.invalid("text", "or owner is required");
        }
        return database.with(handle -> {
            if (get(handle, merchant, id).notes().size() >= MAX_NOTES) {
                throw ReconciliationProblems.TOO_MANY_NOTES.refuse(
                        "A discrepancy takes at most " + MAX_NOTES + " notes.");
            }
            handle.execute("""
                    INSERT INTO discrepancy_note (merchant_id, discrepancy_id, author, owner, text, written_at)
                    VALUES (?, ?, ?, ?, ?, ?)""", merchant.value(), id, author, owner, text, clock.instant());
            return get(handle, merchant, id);
        });
    }

    /** As {@link #resolve}, but refuses to decide on money that is not the merchant's alone. */
    public Created<Discrepancy> resolveAsMerchant(MerchantId merchant, long id, Resolution resolution) {
        Discrepancy found = get(merchant, id);
        // Only a message about no number of ours has no account, and it holds no money.
        if (found.provider() != null && found.account() != null) {
            ProviderAccount account = account(merchant, found);
            database.with(handle -> {
                AccountOwnership.requireMerchants(handle, account);
                return true;
            });
        }
        return resolve(merchant, id, resolution);
    }

    /** Posts the correcting entry and lets the payment be settled. The same person and outcome again is a repeat. */
    public Created<Discrepancy> resolve(MerchantId merchant, long id, Resolution resolution) {
        Discrepancy found = get(merchant, id);
        if (found.provider() != null
                && found.provider().isPeerBank()
                && (resolution.outcome() == Resolution.Outcome.TO_MERCHANT || resolution.statesFee())) {
            throw Refusal.invalid(
                    "outcome", "must be ours_stands or written_off, with no fee: a transfer is not settled");
        }
        if (found.kind() != Kind.OURS_ONLY && resolution.statesFee()) {
            throw Refusal.invalid("provider_fee", "is only for an ours_only discrepancy: bills print the other fees");
        }
        MerchantId assignedTo = resolution.assignedTo();
        boolean assigns =
                merchant.equals(MerchantId.INSTALLATION) && resolution.outcome() == Resolution.Outcome.TO_MERCHANT;
        if (assigns != (assignedTo != null)) {
            throw Refusal.invalid(
                    "merchant", assigns ? "is required with to_merchant" : "goes only with the outcome to_merchant");
        }
        Created<Discrepancy> result = database.longTransaction(handle -> {
            if (assignedTo != null) {
                // In the order in which an import takes them.
                Suspense.lock(handle, assignedTo);
            }
            Suspense.lock(handle, merchant);
            // Read before healing, so that an answer which comes between the two is not missed by both.
            boolean followed = followed(handle, merchant, id);
            Suspense.heal(handle, merchant, clock.instant());
            boolean closed = get(handle, merchant, id).outcome() != null;
            if (!closed && followed) {
                throw ReconciliationProblems.STILL_FOLLOWED.refuse(
                        "The provider is still being asked about discrepancy %d, and its answer may heal it."
                                .formatted(id));
            }
            if (!closed) {
                if (resolution.outcome() != Resolution.Outcome.OURS_STANDS) {
                    SharedRows.requireOwnCopy(handle, merchant, id);
                }
                close(handle, merchant, found, resolution);
            }
            return new Created<>(get(handle, merchant, id), closed);
        });
        Discrepancy now = result.resource();
        if (!Names.of(resolution.outcome()).equals(now.outcome())
                || !resolution.resolvedBy().equals(now.resolvedBy())
                || !Objects.equals(now.assignedTo(), assignedTo == null ? null : assignedTo.value())) {
            throw ReconciliationProblems.ALREADY_RESOLVED.refuse(
                    now.status() == Status.HEALED
                            ? "Discrepancy %d has healed. %s".formatted(id, now.reason())
                            : "Discrepancy %d was resolved by %s, as %s."
                                    .formatted(id, now.resolvedBy(), now.outcome()));
        }
        return result;
    }

    private void close(Handle handle, MerchantId merchant, Discrepancy found, Resolution resolution) {
        Instant now = clock.instant();
        Unbilled unbilled = found.kind() == Kind.OURS_ONLY
                ? Unbilled.of(handle, merchant, found, resolution, accounts.feeRateBp(account(merchant, found)))
                : Unbilled.NOTHING;
        Suspense.resolve(handle, merchant, found.id(), resolution, unbilled, now);
        MerchantId to = resolution.assignedTo();
        if (to != null) {
            var own = new Resolution(
                    resolution.outcome(), null, resolution.resolvedBy(), resolution.credential(), resolution.reason());
            Suspense.resolve(
                    handle,
                    to,
                    SharedRows.copy(handle, found.id(), account(to, found), now),
                    own,
                    Unbilled.NOTHING,
                    now);
        }
    }

    private static ProviderAccount account(MerchantId merchant, Discrepancy found) {
        return new ProviderAccount(
                merchant,
                requireNonNull(found.provider()),
                requireNonNull(found.account()),
                Currency.getInstance(found.currency()));
    }

    /** Whether the provider's answer may yet send the money back to the payer. */
    private static boolean followed(Handle handle, MerchantId merchant, long id) {
        return handle.select("""
                        SELECT EXISTS (
                            SELECT FROM discrepancy d JOIN instruction i ON i.merchant_id = d.merchant_id AND i.no = d.number
                            WHERE d.merchant_id = ? AND d.id = ? AND d.kind = 'state' AND i.next_step IS NOT NULL)""", merchant.value(), id).mapTo(Boolean.class).one();
    }

    private Discrepancy get(Handle handle, MerchantId merchant, long id) {
        return handle.createQuery(SELECT + "id = :id")
                .bind("merchant", merchant.value())
                .bind("id", id)
                .map(Row.mapper(this::read))
                .findOne()
                .orElseThrow(() -> Refusal.notFound("such discrepancy"));
    }

    private Discrepancy read(Row row) throws SQLException {
        List<Note> notes = List.of(Json.MAPPER.readValue(row.text("notes"), Note[].class));
        String owner = notes.reversed().stream()
                .map(Note::owner)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        Instant until = requireNonNullElse(row.timeOrNull("resolved_at"), clock.instant());
        Duration age = Duration.between(row.time("opened_at"), until);
        return row.with("provider", row.textOrNull("provider") == null ? null : Provider.named(row.text("provider")))
                .with("account", row.textOrNull("payee"))
                .with("movement", row.textOrNull("row_kind"))
                .with("order_no", row.textOrNull("reference"))
                .with("age_seconds", Math.max(0, age.toSeconds()))
                .with("owner", owner)
                .with("notes", notes)
                .as(Discrepancy.class);
    }
}
