package dev.payonce.gateway.core.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The record of changes: append-only, each entry hashed together with the one before it. */
public final class ChangeLog {
    /**
     * The end of the record of changes, which vouches for every entry up to it.
     *
     * @param id The latest change's id.
     * @param hash The latest change's hash.
     */
    @SchemaName("")
    public record Head(long id, String hash) {}

    /** Null matches anything. Only entries after {@code afterId} and before {@code beforeId} are listed. */
    public record Filter(
            @Nullable MerchantId merchant,
            @Nullable String rule,
            @Nullable String actor,
            @Nullable String alert,
            long afterId,
            long beforeId) {
        public static Filter between(long afterId, long beforeId) {
            return new Filter(null, null, null, null, afterId, beforeId);
        }
    }

    // It polls, within the statement's time limit. Citus counts all the transactions that have not reached a worker as
    // one, so it would take a queue of them and others for a deadlock.
    private static final String TAKE_TURN = """
            DO $$ BEGIN
                WHILE NOT pg_try_advisory_xact_lock(hashtextextended('rule_change_head', 0)) LOOP
                    PERFORM pg_sleep(0.002);
                END LOOP;
            END $$""";

    private ChangeLog() {}

    public static Head head(Handle handle) {

        return Select.on(handle, "SELECT id, hash FROM rule_change_head")
                .one(row -> new Head(row.number("id"), row.text("hash")));
    }

    static ChangeEntry append(Handle handle, Author author, Rule rule, String from, String to, InstantSource clock) {
        handle.execute(TAKE_TURN);
        Head head = head(handle);
        long id = head.id() + 1;
        Instant at = clock.instant();
        Instant revertAt = author.revertAt();
        var entry = new ChangeEntry(
                id,
                at,
                author.actor(),
                author.alert(),
                rule.owner().value(),
                rule.name(),
                from,
                to,
                author.reason(),
                revertAt,
                author.undoes(),
                "");
        String hash = hash(head.hash(), entry, from, to);
        return handle.createQuery("""
                        WITH moved AS (UPDATE rule_change_head SET id = :id, hash = :hash)
                        INSERT INTO rule_change
                        VALUES (:id, :at, :actor, :alert, :merchant, :rule, :from, :to, :reason, :revertAt, :undoes, :hash)
                        RETURNING *""")
                .bind("id", id)
                .bind("at", at)
                .bind("actor", author.actor())
                .bind("alert", author.alert())
                .bind("merchant", rule.owner().value())
                .bind("rule", rule.name())
                .bind("from", from)
                .bind("to", to)
                .bind("reason", author.reason())
                .bindByType("revertAt", revertAt, Instant.class)
                .bind("undoes", author.undoes())
                .bind("hash", hash)
                .map(Row.mapper(ChangeEntry::read))
                .one();
    }

    /**
     * Rewrites the values in the entries of one kind of rule, and returns, by id, what each one that changed hashes to
     * now. An entry that does not match its hash is left for the audit to find.
     */
    static Map<Long, String> redact(Handle transaction, String kind, UnaryOperator<String> mask) {
        transaction.execute(TAKE_TURN);
        List<Map.Entry<String, ChangeEntry>> entries = transaction
                .select("""
                        SELECT c.*, coalesce(before.hash, '') AS before FROM rule_change c
                        LEFT JOIN rule_change before ON before.id = c.id - 1 WHERE starts_with(c.rule, ?)""", kind + "/")
                .map(Row.mapper(row -> Map.entry(row.text("before"), ChangeEntry.read(row))))
                .list();
        var hashes = new TreeMap<Long, String>();
        transaction.execute("ALTER TABLE rule_change DISABLE TRIGGER append_only");
        for (Map.Entry<String, ChangeEntry> each : entries) {
            ChangeEntry entry = each.getValue();
            String from = mask.apply(entry.from());
            String to = mask.apply(entry.to());
            String hash = hash(each.getKey(), entry, from, to);
            if (!hash.equals(entry.hash())
                    && hash(each.getKey(), entry, entry.from(), entry.to()).equals(entry.hash())) {
                transaction.execute(
                        "UPDATE rule_change SET from_value = ?, to_value = ? WHERE id = ?", from, to, entry.id());
                hashes.put(entry.id(), hash);
            }
        }
        transaction.execute("ALTER TABLE rule_change ENABLE TRIGGER append_only");
        return hashes;
    }

    private static String hash(String before, ChangeEntry entry, String from, String to) {
        Instant revertAt = entry.revertAt();
        return digest(
                before,
                entry.id(),
                entry.at().toEpochMilli(),
                entry.actor(),
                entry.alert(),
                entry.subject().owner(),
                entry.rule(),
                from,
                to,
                entry.reason(),
                revertAt == null ? null : revertAt.toEpochMilli(),
                entry.undoes());
    }

    /** Each field goes in behind its length, so no text can pass for two fields. */
    private static String digest(@Nullable Object... fields) {
        MessageDigest digest = Vault.sha256();
        for (Object field : fields) {
            String framed = field == null ? "-" : field.toString().getBytes(UTF_8).length + ":" + field;
            digest.update(framed.getBytes(UTF_8));
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    static Optional<ChangeEntry> find(Handle handle, long id) {
        return Select.on(handle, "SELECT * FROM rule_change WHERE id = ?", id).find(ChangeEntry::read);
    }

    /** As the record shows it: the value that the temporary changes just before entry {@code id} were made on. */
    static Optional<String> lastingBefore(Handle handle, Rule rule, long id) {
        return handle.createQuery("""
                        WITH earlier AS (SELECT * FROM rule_change WHERE merchant_id = :merchant AND rule = :rule AND id < :id)
                        SELECT from_value FROM earlier
                        WHERE id > (SELECT coalesce(max(id), 0) FROM earlier WHERE revert_at IS NULL) ORDER BY id LIMIT 1""")
                .bind("merchant", rule.owner().value())
                .bind("rule", rule.name())
                .bind("id", id)
                .mapTo(String.class)
                .findOne();
    }

    /** The changes that are yet to be taken back by themselves, soonest first. */
    public static List<ChangeEntry> expiring(Handle handle, int limit) {
        return handle.select("""
        SELECT c.* FROM rule_state r JOIN rule_change c ON c.id = r.version
        WHERE r.revert_at IS NOT NULL ORDER BY r.revert_at LIMIT ?""", limit).map(Row.mapper(ChangeEntry::read)).list();
    }

    /** Newest first. */
    public static Page<ChangeEntry> list(Handle handle, Filter filter, int limit) {
        return new Conditions()
                .and("id > ?", filter.afterId())
                .and("id < ?", filter.beforeId())
                .and("merchant_id = ?", filter.merchant())
                .and("rule = ?", filter.rule())
                .and("actor = ?", filter.actor())
                .and("alert = ?", filter.alert())
                .select(handle, "SELECT * FROM rule_change", "ORDER BY id DESC")
                .page(limit, ChangeEntry::read, entry -> Long.toString(entry.id()));
    }
}
