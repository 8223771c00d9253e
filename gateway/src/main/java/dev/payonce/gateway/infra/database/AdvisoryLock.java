package dev.payonce.gateway.infra.database;

import org.jdbi.v3.core.Handle;

/** Makes transactions take turns over something that has no row to lock. */
public final class AdvisoryLock {
    private AdvisoryLock() {}

    /** Waits for the lock of this name, and holds it until the transaction ends. */
    public static void take(Handle transaction, String name) {
        transaction.execute("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", name);
    }
}
