package dev.payonce.gateway.core.change;

import dev.payonce.gateway.infra.database.Select;
import java.time.Instant;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Where a rule stands.
 *
 * @param version the id of its latest change; 0 if it has had none
 * @param previous sealed: the value before that change, if it can be restored
 * @param lasting sealed: the value that comes back at {@code revertAt}
 * @param previousLasting sealed: if {@code previous} was temporary, what was to come back at {@code previousRevertAt}
 */
record RuleState(
        Rule rule,
        long version,
        @Nullable String previous,
        @Nullable String lasting,
        @Nullable Instant revertAt,
        @Nullable String previousLasting,
        @Nullable Instant previousRevertAt) {
    static RuleState of(Handle handle, Rule rule) {
        return Select.on(
                        handle,
                        "SELECT * FROM rule_state WHERE merchant_id = ? AND rule = ?",
                        rule.owner(),
                        rule.name())
                .find(row -> row.with("rule", rule).as(RuleState.class))
                .orElse(new RuleState(rule, 0, null, null, null, null, null));
    }

    void store(Handle handle) {
        handle.createUpdate("""
                        INSERT INTO rule_state
                        VALUES (:merchant, :rule, :version, :previous, :lasting, :revertAt, :previousLasting, :previousRevertAt)
                        ON CONFLICT (merchant_id, rule) DO UPDATE SET version = excluded.version,
                            previous = excluded.previous, lasting = excluded.lasting, revert_at = excluded.revert_at,
                            previous_lasting = excluded.previous_lasting, previous_revert_at = excluded.previous_revert_at""")
                .bind("merchant", rule.owner().value())
                .bind("rule", rule.name())
                .bind("version", version)
                .bind("previous", previous)
                .bind("lasting", lasting)
                .bindByType("revertAt", revertAt, Instant.class)
                .bind("previousLasting", previousLasting)
                .bindByType("previousRevertAt", previousRevertAt, Instant.class)
                .execute();
    }

    void requireVersion(@Nullable Long expected) {
        if (expected != null && expected != version) {
            throw Changes.STALE
                    .refuse(rule + " is at version " + version + ", not " + expected
                            + ". Read it again before changing it.")
                    .with(Changes.VERSION, Long.toString(version));
        }
    }
}
