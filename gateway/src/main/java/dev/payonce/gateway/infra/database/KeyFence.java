package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.value.ProblemCode;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jdbi.v3.core.Handle;

/**
 * Keeps a process that has one master key away from data that is sealed under the next. Every connection shares a lock
 * that a rotation needs alone, so none is open during one. A process that was cut off meanwhile cannot connect again.
 */
public final class KeyFence {
    private static final String LOCK = "hashtextextended('master_key', 0)";
    private static final String SHARE = "pg_try_advisory_lock_shared(" + LOCK + ")";
    private static final String ROTATIONS = "SELECT count(*) FROM retired_key";
    private static final String BUSY = "The master key is being replaced. Try again when that has ended.";

    /** The server takes a moment to end a connection that has just been closed. */
    private static final Duration PAUSE = Duration.ofMillis(100);

    private static final int ATTEMPTS = 30;

    private KeyFence() {}

    /** The statement that each of a process's connections runs first. It fails once the present key is replaced. */
    static String session(Handle handle) {
        long rotations = handle.select(ROTATIONS).mapTo(Long.class).one();
        return """
                ; DO $$ BEGIN
                    IF NOT %s THEN RAISE '%s'; END IF;
                    IF (%s) <> %d THEN RAISE 'The master key has been replaced. Restart this node with the new one.'; END IF;
                END $$""".formatted(SHARE, BUSY, ROTATIONS, rotations);
    }

    /** Keeps the master key as it is until the connection ends. The schema may be of any release. */
    public static void share(Handle handle) {
        if (!handle.select("SELECT " + SHARE).mapTo(Boolean.class).one()) {
            throw ProblemCode.conflict("rotating").refuse(BUSY);
        }
    }

    /** Keeps every other process out until the connection ends. Refused while one is connected. */
    static void takeAlone(Handle handle) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            if (handle.select("SELECT pg_try_advisory_lock(" + LOCK + ")")
                    .mapTo(Boolean.class)
                    .one()) {
                return;
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        throw ProblemCode.conflict("in_use")
                .refuse(
                        "A gateway, a backup or another command is using this database. Stop every node first. Nothing was changed.");
    }
}
