package dev.payonce.gateway.infra;

import dev.payonce.gateway.infra.database.Broadcasts;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.DatabaseClock;
import dev.payonce.gateway.infra.database.Readiness;
import dev.payonce.gateway.infra.database.Snapshots;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.job.JobQueue;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Wires the infrastructure, and keeps what the areas above it must start and close. */
public final class Infra implements AutoCloseable {
    public final Database database;
    public final Vault vault;
    public final DatabaseClock clock;
    public final Broadcasts broadcasts;
    public final Commits commits;
    public final Readiness readiness;
    public final JobQueue jobs;
    public final Snapshots snapshots;

    private final List<Runnable> starters = new ArrayList<>();
    private final List<Runnable> releasers = new ArrayList<>();
    private final Deque<Runnable> closers = new ArrayDeque<>();

    /** Connects, migrates and checks the master key. */
    public Infra(String jdbcUrl, byte[] masterKey) {
        database = own(Database.open(jdbcUrl), Database::close);
        try {
            vault = Vault.open(database, masterKey);
            clock = own(new DatabaseClock(database, InstantSource.system()), DatabaseClock::close);
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
        broadcasts = own(new Broadcasts(database), Broadcasts::close);
        broadcasts.subscribe(DatabaseClock.TOPIC, _ -> clock.checkSoon(), () -> {});
        commits = own(new Commits(database), Commits::close);
        readiness = new Readiness(database, commits);
        jobs = new JobQueue(database, commits, clock);
        snapshots = new Snapshots(database);
    }

    /** Closes the resource with this node, before anything that was opened earlier. */
    public <T> T own(T resource, Consumer<T> close) {
        closers.push(() -> close.accept(resource));
        return resource;
    }

    /** For background work. It starts once the node serves, and never in a command that only opens the database. */
    public void onStart(Runnable starter) {
        starters.add(starter);
    }

    /** For what holds callers' requests open, and must answer them before the server stops. */
    public void onStop(Runnable releaser) {
        releasers.add(releaser);
    }

    public void start() {
        starters.forEach(Runnable::run);
    }

    public void stop() {
        releasers.forEach(Runnable::run);
    }

    /** Closes in the reverse of the order of opening, so that running jobs can still commit. */
    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
