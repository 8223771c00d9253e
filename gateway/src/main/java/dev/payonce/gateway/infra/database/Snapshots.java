package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.limit.ConcurrencyLimit;
import java.time.Duration;
import org.jdbi.v3.core.HandleCallback;
import org.jdbi.v3.core.statement.StatementCustomizers;

/** Where reports are read: each over one snapshot, a few at a time, and off the pools that payments use. */
public final class Snapshots {
    private final ConcurrencyLimit turns = new ConcurrencyLimit("reports", 4, Duration.ofSeconds(20));
    private final Database database;

    public Snapshots(Database database) {
        this.database = database;
    }

    public <T> T read(HandleCallback<T, RuntimeException> report) {
        return turns.take(() -> database.keptSnapshot(handle -> {
            handle.addCustomizer(StatementCustomizers.fetchSize(2000));
            return report.withHandle(handle);
        }));
    }
}
