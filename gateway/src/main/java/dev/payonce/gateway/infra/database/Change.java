package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.database.Bulk.Encoded;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that are committed together or not at all. */
public final class Change {
    record Guard(Encoded write, String key) {}

    private final List<Encoded> writes = new ArrayList<>();
    private final List<Runnable> afterCommit = new ArrayList<>();
    private final List<Object> drawnOn = new ArrayList<>();
    private final @Nullable Guard guard;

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
     * Names something that can run out, such as an account. Once one change that draws on it has lost to a constraint,
     * those behind it in the batch lose untried, since their readings are as old. So a crowd at an empty account costs
     * the other callers a few transactions, and not two for each of the crowd.
     */
    public Change drawsOn(Object scarce) {
        drawnOn.add(scarce);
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

    List<Object> drawnOn() {
        return drawnOn;
    }

    List<Encoded> writes() {
        return writes;
    }

    void committed() {
        afterCommit.forEach(Runnable::run);
    }
}
