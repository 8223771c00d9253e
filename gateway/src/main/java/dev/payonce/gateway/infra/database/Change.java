package dev.payonce.gateway.infra.database;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.database.Bulk.Encoded;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rows that are committed together or not at all. */
public final class Change {
    private static final Logger LOG = LoggerFactory.getLogger(Change.class);

    record Guard(Encoded write, String key) {}

    private final List<Encoded> writes = new ArrayList<>();
    private final List<Runnable> afterCommit = new ArrayList<>();
    private final @Nullable Guard guard;
    private @Nullable Object drawnOn;

    public Change() {
        guard = null;
    }

    private Change(Guard guard) {
        this.guard = guard;
    }

    /**
     * A change that happens only if it wins a conditional write. The statement's first two columns are the row's key,
     * and it returns those two for each row that it wrote.
     */
    public static <R> Change guardedBy(Bulk<R> statement, R row) {
        Encoded write = statement.encode(row);
        return new Change(new Guard(write, write.values()[0] + " " + write.values()[1]));
    }

    public <R> Change add(Bulk<R> statement, R row) {
        writes.add(statement.encode(row));
        return this;
    }

    /**
     * Names something that can run out, such as an account. Changes that draw on one thing leave the shared batch together
     * if it fails, so a crowd at an empty account costs the other callers one transaction.
     */
    public Change drawsOn(Object scarce) {
        drawnOn = requireNonNullElse(drawnOn, scarce);
        return this;
    }

    /** A quick action for once the commit is durable. A crash can skip it, so it may only speed things up. */
    public Change afterCommit(Runnable action) {
        afterCommit.add(action);
        return this;
    }

    @Nullable
    Guard guard() {
        return guard;
    }

    Call<Change, Boolean> call() {
        String merchant = guard == null ? "" : guard.write().merchant();
        for (int i = 0; merchant.isEmpty() && i < writes.size(); i++) {
            merchant = writes.get(i).merchant();
        }
        return new Call<>(this, merchant, drawnOn != null ? drawnOn : guard != null ? guard.key() : this);
    }

    List<Encoded> writes() {
        return writes;
    }

    void committed() {
        for (Runnable action : afterCommit) {
            try {
                action.run();
            } catch (RuntimeException e) {
                LOG.error("A step after a commit failed", e);
            }
        }
    }
}
