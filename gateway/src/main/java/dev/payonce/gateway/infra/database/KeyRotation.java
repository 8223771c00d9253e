package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;

/** A migrated database that no other process is using, so that its master key can be replaced. */
public final class KeyRotation {
    // The server notices a caller that has died, and so lets the nodes in again, even in the middle of a statement.
    private static final String SESSION = """
            SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0;
            SET client_connection_check_interval = '2s';
            SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'""";

    public interface Work<T> {
        T run(KeyRotation database) throws IOException;
    }

    private final Handle handle;

    private KeyRotation(Handle handle) {
        this.handle = handle;
    }

    /** Refused while another process is connected. None can connect until {@code work} has ended. */
    public static <T> T alone(String jdbcUrl, Work<T> work) throws IOException {
        try (Handle handle = Jdbi.open(Database.whileStarting(jdbcUrl))) {
            handle.execute(SESSION);
            if (Citus.isInstalled(handle)) {
                handle.execute(
                        "SET citus.propagate_set_commands = 'local'; SET citus.multi_shard_modify_mode = sequential");
            }
            KeyFence.takeAlone(handle);
            return work.run(new KeyRotation(handle));
        } catch (JdbiException e) {
            throw DatabaseFailure.of(e);
        }
    }

    /** When the master key was last replaced. The schema may be of any release. */
    public static Optional<Instant> latest(Handle handle) {
        return Select.on(handle, "SELECT to_regclass('retired_key') IS NULL").value(Boolean.class)
                ? Optional.empty()
                : handle.select("SELECT retired_at FROM retired_key ORDER BY id DESC LIMIT 1")
                        .mapTo(Instant.class)
                        .findOne();
    }

    /** Refuses unless {@code from} is the database's key, and {@code to} never was. */
    public void requirePossible(Vault from, Vault to) {
        from.requireOwns(handle);
        if (to.owns(handle) || to.retiredAt(handle).isPresent()) {
            throw Refusal.invalid("The new key", "has been this database's master key before. Make another");
        }
    }

    /** Seals every value again and retires the old key, in one transaction with {@code record}. Returns their number. */
    public long replace(Vault from, Vault to, Consumer<Handle> record) {
        return handle.inTransaction(transaction -> {
            transaction.execute("SET LOCAL payonce.resealing = on");
            long values = SealedColumn.ALL.stream()
                    .mapToLong(column -> column.reseal(transaction, from, to))
                    .sum();
            from.retireFor(transaction, to);
            record.accept(transaction);
            return values;
        });
    }
}
