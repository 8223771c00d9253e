package dev.payonce.gateway.operations.staff;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Access;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.database.AdvisoryLock;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The stored movements. Their bodies are sealed, and dropped at the end: one may name a recipient or a voucher. */
record ApprovalTable(Vault vault, InstantSource clock) {
    private static final String SELECT = """
            SELECT * FROM (
                SELECT *, CASE WHEN state = 'waiting' AND expires_at <= :now THEN 'expired' ELSE state END AS status
                FROM approval) a WHERE\s""";

    void insert(Handle handle, Approval approval) {
        StaffRequest request = approval.request();
        handle.execute(
                """
                INSERT INTO approval (merchant_id, id, identity, method, path, body, scopes, amount, currency, state,
                    requested_by, requested_at, expires_at, number, subject, admin_roles) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                request.merchant().value(),
                approval.id(),
                vault.fingerprint(request.identity()),
                request.method(),
                request.path(),
                vault.seal(request.body(), approval.id()),
                Json.write(request.access().scopes()),
                request.need().amount().minor(),
                request.need().amount().currency().getCurrencyCode(),
                Names.of(approval.status()),
                approval.requestedBy(),
                approval.requestedAt(),
                approval.expiresAt(),
                request.need().number(),
                request.need().subject(),
                Json.write(request.access().adminRoles()));
    }

    Approval get(Handle handle, @Nullable MerchantId merchant, String id) {
        return select(
                        handle,
                        (merchant == null ? "" : "merchant_id = :merchant AND ") + "id = :id",
                        Map.of("merchant", merchant == null ? 0 : merchant.value(), "id", id))
                .stream()
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("approval with that id"));
    }

    /** The latest time that this very request was made. */
    Optional<Approval> latest(Handle handle, StaffRequest request) {
        return select(
                        handle,
                        "merchant_id = :merchant AND identity = :identity",
                        Map.of(
                                "merchant",
                                request.merchant().value(),
                                "identity",
                                vault.fingerprint(request.identity())))
                .stream()
                .max(Comparator.comparing(Approval::id));
    }

    /** A waiting request for the same amount, by the same operation on the same record. */
    Optional<Approval> waitingDuplicate(Handle handle, StaffRequest request, String subject) {
        // Two people who ask at the same moment take turns, so the second finds the first.
        AdvisoryLock.take(handle, "approval/" + request.merchant() + "/" + subject);
        return select(
                        handle,
                        "merchant_id = :merchant AND subject = :subject AND path = :path AND amount = :amount AND status = 'waiting'",
                        Map.of(
                                "merchant",
                                request.merchant().value(),
                                "subject",
                                subject,
                                "path",
                                request.path(),
                                "amount",
                                request.need().amount().minor()))
                .stream()
                .findFirst();
    }

    List<Approval> newest(Handle handle, Approvals.Filter filter, String before, int limit) {
        MerchantId merchant = filter.merchant();
        return select(
                handle,
                (merchant == null ? "" : "merchant_id = :merchant AND ")
                        + (filter.subject() == null ? "" : "subject = :subject AND ")
                        + (filter.open() ? "state IN ('waiting', 'approved') AND status <> 'expired' AND " : "")
                        + "id < :before ORDER BY id DESC LIMIT :limit",
                Map.of(
                        "merchant",
                        merchant == null ? 0 : merchant.value(),
                        "subject",
                        requireNonNullElse(filter.subject(), ""),
                        "before",
                        before,
                        "limit",
                        limit));
    }

    /** What the user has moved without approval since then, for all merchants. */
    long movedAlone(Handle handle, String credential, Instant since) {
        return handle.select("""
                        SELECT coalesce(sum(amount), 0) FROM approval WHERE requested_by = ? AND requested_at > ?
                            AND decided_by IS NULL AND state IN ('approved', 'done')""", credential, since).mapTo(Long.class).one();
    }

    /** Only one decision is ever stored. */
    void decide(Handle handle, Approval approval, Approval.Status status, String credential, @Nullable String note) {
        Instant now = clock.instant();
        handle.execute(
                """
                UPDATE approval SET state = ?, decided_by = ?, decided_at = ?, note = ?, body = CASE WHEN ? THEN body END
                WHERE merchant_id = ? AND id = ? AND state = 'waiting' AND expires_at > ?""",
                Names.of(status),
                credential,
                now,
                note,
                status == Approval.Status.APPROVED,
                approval.request().merchant().value(),
                approval.id(),
                now);
    }

    /** If it was sent twice at once, the call that was taken has the last word. */
    int finish(Handle handle, Approval approval, Approval.Status status, @Nullable String note) {
        return handle.execute(
                "UPDATE approval SET state = ?, note = ?, body = NULL WHERE merchant_id = ? AND id = ? AND state <> 'done'",
                Names.of(status),
                note,
                approval.request().merchant().value(),
                approval.id());
    }

    private List<Approval> select(Handle handle, String condition, Map<String, ?> arguments) {
        return handle.createQuery(SELECT + condition)
                .bind("now", clock.instant())
                .bindMap(arguments)
                .map(Row.mapper(this::read))
                .list();
    }

    private Approval read(Row row) throws SQLException {
        String sealed = row.textOrNull("body");
        var request = new StaffRequest(
                new ApprovalNeed(
                        row.merchant(),
                        row.money("amount"),
                        false,
                        false,
                        row.textOrNull("number"),
                        row.textOrNull("subject")),
                row.text("method"),
                row.text("path"),
                sealed == null ? "" : vault.unseal(sealed, row.text("id")),
                new Access(
                        List.of(Json.MAPPER.readValue(row.text("scopes"), Scope[].class)),
                        Set.of(Json.MAPPER.readValue(row.text("admin_roles"), Role[].class))));
        return row.with("request", request).as(Approval.class);
    }
}
