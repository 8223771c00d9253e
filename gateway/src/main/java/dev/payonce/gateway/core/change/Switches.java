package dev.payonce.gateway.core.change;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.DatabaseFailure;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Threads;
import dev.payonce.gateway.infra.limit.Deadline;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The switches' values, read from memory with no lock and no I/O. Every node asks for newer versions four times a
 * second, and needs no notification. If that fails, background work keeps the last values, but a request is not served
 * from values that are more than a few seconds old: it asks for itself.
 */
public final class Switches implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Switches.class);
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration POLL_LIMIT = Duration.ofSeconds(2);
    private static final Duration OLDEST = Duration.ofSeconds(3);
    private static final int MAX_STEPS = 100;

    /** The switch moves one step at a time. */
    static final ProblemCode STEP_SKIPPED = ProblemCode.unprocessable("step_skipped");

    private record Stored(@Nullable Object value, ChangeEntry by) {}

    private record Newer(@Nullable String json, ChangeEntry by) {}

    private final Map<String, Switch<?>> defined = new ConcurrentHashMap<>();
    private final Map<Rule, Stored> stored = new ConcurrentHashMap<>();
    private final Database database;
    private final Changes changes;
    private final Thread follower;
    private volatile long seenVersion;
    /** When the latest read of the values began. */
    private volatile long readNanos = System.nanoTime();

    private volatile boolean closed;

    public Switches(Database database, Changes changes) {
        this.database = database;
        this.changes = changes;
        follower = Thread.ofVirtual().name("switches").start(this::follow);
    }

    /** Makes the switch known, and loads its values. Call it while wiring, before the switch is read. */
    public synchronized <V> void define(Switch<V> which) {
        defined.put(which.name(), which);
        Changes.Restorer<V> restorer = (author, rule, value) -> {
            // Only a merchant's own value is recorded as absent.
            var _ = set(author, which, rule.merchant(), value);
        };
        if (which.limitsUsers()) {
            changes.restorable(which.name(), which.type(), restorer);
        } else {
            changes.restorableWithoutApproval(which.name(), which.type(), restorer);
        }
        database.ahead(handle -> catchUp(handle, 0));
    }

    public <V> V get(Switch<V> which) {
        return valueOr(which, null, which.normal());
    }

    /** The merchant's own value, or else the installation's. */
    public <V> V get(Switch<V> which, MerchantId merchant) {
        return valueOr(which, merchant, get(which));
    }

    private <V> V valueOr(Switch<V> which, @Nullable MerchantId merchant, V otherwise) {
        if (System.nanoTime() - readNanos > OLDEST.toNanos()
                && Deadline.current().isPresent()) {
            database.with(handle -> catchUp(handle, seenVersion));
        }
        Stored found = stored.get(new Rule(merchant, which.name()));
        return found == null || found.value() == null ? otherwise : which.type().cast(found.value());
    }

    public Switch<?> named(String name) {
        return Optional.ofNullable(defined.get(name)).orElseThrow(() -> Refusal.notFound("such switch"));
    }

    /** From memory. Its version suits {@link Author#expecting}. */
    public <V> SwitchView view(Switch<V> which, @Nullable MerchantId merchant) {
        Stored found = stored.get(rule(which, merchant));
        V normal = merchant == null ? which.normal() : get(which);
        ChangeEntry by = found == null ? null : found.by();
        return new SwitchView(
                which.name(),
                merchant == null ? null : merchant.value(),
                which.description(),
                which.perMerchant(),
                found == null ? normal : requireNonNullElse(found.value(), normal),
                normal,
                by == null ? 0 : by.id(),
                by == null ? null : by.actor(),
                by == null ? null : by.at(),
                by == null ? null : by.reason(),
                by == null ? null : by.revertAt());
    }

    /** Up to date: the installation's switches by name, then the values that merchants have of their own. */
    public List<SwitchView> all() {
        refresh();
        Stream<Rule> own = stored.entrySet().stream()
                .filter(entry ->
                        entry.getKey().merchant() != null && entry.getValue().value() != null)
                .map(Map.Entry::getKey);
        return Stream.concat(defined.keySet().stream().map(name -> new Rule(null, name)), own)
                .sorted(Comparator.comparingLong((Rule rule) -> rule.owner().value())
                        .thenComparing(Rule::name))
                .map(rule -> view(named(rule.name()), rule.merchant()))
                .toList();
    }

    public <V> SwitchView setJson(Author author, Switch<V> which, @Nullable MerchantId merchant, String json) {
        return set(author, which, merchant, which.parse(json));
    }

    /** A null value clears the switch: it goes back to normal, or for a merchant to the installation's value. */
    public <V> SwitchView set(Author author, Switch<V> which, @Nullable MerchantId merchant, @Nullable V value) {
        changes.apply(author.withReason(), rule(which, merchant), edit -> {
            Handle handle = edit.handle();
            V normal =
                    merchant == null ? which.normal() : requireNonNullElse(read(handle, which, null), which.normal());
            V own = read(handle, which, merchant);
            List<V> path = path(which, requireNonNullElse(own, normal), requireNonNullElse(value, normal), author);
            // A merchant without a value follows the installation, which is not the same as having an equal one.
            V from = merchant == null ? requireNonNullElse(own, normal) : own;
            for (V step : path.subList(0, path.size() - 1)) {
                edit.record(from, step);
                from = step;
            }
            edit.record(from, merchant == null ? path.getLast() : value);
            // Setting the normal value afresh leaves no entry, so it must leave no value either.
            boolean unchanged = merchant == null && own == null && normal.equals(value);
            return handle.createUpdate("""
                            INSERT INTO switch VALUES (:merchant, :name, :value)
                            ON CONFLICT (merchant_id, name) DO UPDATE SET value = excluded.value""")
                    .bind("merchant", rule(which, merchant).owner().value())
                    .bind("name", which.name())
                    .bind("value", value == null || unchanged ? null : Json.write(value))
                    .execute();
        });
        refresh();
        return view(which, merchant);
    }

    /** The checked values that lead from one to the other, ending with {@code to}. */
    private static <V> List<V> path(Switch<V> which, V from, V to, Author author) {
        which.check().accept(from, to);
        var path = new ArrayList<V>();
        V at = from;
        do {
            at = at.equals(to) ? to : which.towards().apply(at, to);
            path.add(at);
        } while (!at.equals(to) && path.size() < MAX_STEPS);
        if (!at.equals(to) || (path.size() > 1 && author.undoes() == null)) {
            throw STEP_SKIPPED.refuse(
                    "value",
                    "%s is at %s and moves one step at a time. The next is %s."
                            .formatted(which.name(), Json.write(from), Json.write(path.getFirst())));
        }
        return path;
    }

    private static Rule rule(Switch<?> which, @Nullable MerchantId merchant) {
        if (merchant != null && !which.perMerchant()) {
            throw Refusal.invalid("merchant", "does not apply: " + which.name() + " is the whole installation's");
        }
        return new Rule(merchant, which.name());
    }

    private static <V> @Nullable V read(Handle handle, Switch<V> which, @Nullable MerchantId merchant) {
        return handle.select(
                        "SELECT value FROM switch WHERE merchant_id = ? AND name = ? AND value IS NOT NULL",
                        rule(which, merchant).owner().value(),
                        which.name())
                .mapTo(String.class)
                .findOne()
                .map(which::parse)
                .orElse(null);
    }

    /** Catches up with every change that has committed. */
    public void refresh() {
        database.ahead(handle -> catchUp(handle, seenVersion));
    }

    /** No lock is held while it reads, so a connection that hangs holds up nobody else. */
    private long catchUp(Handle handle, long since) {
        long beganNanos = System.nanoTime();
        long head = ChangeLog.head(handle).id();
        // Switches are far fewer than rules, so the search starts from them.
        List<Newer> newer = head == since
                ? List.of()
                : handle.select("""
        SELECT c.*, s.value FROM switch s JOIN rule_change c ON c.id = (
            SELECT version FROM rule_state WHERE merchant_id = s.merchant_id AND rule = s.name AND version > ?)""", since)
                        .map(Row.mapper(row -> new Newer(row.textOrNull("value"), ChangeEntry.read(row))))
                        .list();
        keep(newer, head, beganNanos);
        return head;
    }

    private synchronized void keep(List<Newer> newer, long head, long beganNanos) {
        if (beganNanos - readNanos < 0) {
            return;
        }
        for (Newer each : newer) {
            Switch<?> which = defined.get(each.by().rule());
            if (which != null) {
                String json = each.json();
                stored.put(each.by().subject(), new Stored(json == null ? null : which.parse(json), each.by()));
            }
        }
        seenVersion = head;
        readNanos = beganNanos;
    }

    /** A connection that has died silently is given up early, and the next poll takes another. */
    private long poll(Handle handle) {
        try {
            handle.getConnection().setNetworkTimeout(Runnable::run, (int) POLL_LIMIT.toMillis());
        } catch (SQLException e) {
            throw new DatabaseFailure(e);
        }
        return catchUp(handle, seenVersion);
    }

    private void follow() {
        boolean failing = false;
        while (!closed) {
            try {
                database.ahead(this::poll);
                failing = false;
            } catch (RuntimeException e) {
                if (!failing) {
                    LOG.warn("Cannot read the switches, so they stay as they are: {}", e.getMessage());
                }
                failing = true;
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(follower);
        Threads.join(follower);
    }
}
