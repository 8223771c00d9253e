package dev.payonce.gateway.core.notification;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.outbound.StandardWebhook;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The installation's destinations for alerts. A destination's name is its business number. */
public final class Destinations {
    private static final String RULE = "alert_destination";
    private static final int MAX_DESTINATIONS = 16;

    /** Alerts may have 16 destinations. */
    static final ProblemCode TOO_MANY_DESTINATIONS = ProblemCode.conflict("too_many_endpoints");

    /** A destination, and how sending to it is going. */
    public record Status(
            Destination destination,
            long waiting,
            long failures,
            @Nullable String lastError,
            @Nullable Instant lastSentAt,
            long version) {}

    private final Database database;
    private final Changes changes;
    private final Vault vault;

    public Destinations(Database database, Changes changes, Vault vault) {
        this.database = database;
        this.changes = changes;
        this.vault = vault;
        changes.restorableWithoutApproval(
                RULE, Destination.class, (author, rule, earlier) -> edit(author, rule.part(0), _ -> earlier));
    }

    /** A standard webhook is given a secret, which a repeat leaves as it is. */
    public Created<Status> add(Author author, Destination wanted) {
        boolean standard = wanted.format() == Destination.Format.STANDARD;
        Optional<Destination> before = edit(author, wanted.name(), stored -> {
            String secret =
                    standard ? stored.map(Destination::secret).orElseGet(StandardWebhook::newSecret) : wanted.secret();
            var made = new Destination(
                    wanted.name(), wanted.format(), wanted.url(), secret, wanted.kinds(), wanted.enabled());
            if (!stored.orElse(made).equals(made)) {
                throw ProblemCode.TERMS_DIFFER.refuse(
                        "name", "Destination " + wanted + " exists, with other settings.");
            }
            return made;
        });
        return new Created<>(get(wanted.name()), before.isPresent());
    }

    public Status change(Author author, String name, UnaryOperator<Destination> change) {
        changes.apply(author, Rule.of(null, RULE, name), edit -> {
            Destination old = find(edit.handle(), name).orElseThrow(Destinations::notFound);
            Destination next = change.apply(old);
            edit.recordPartial(old, next, Destination.class, lasting -> lasting.map(change));
            return store(edit.handle(), next);
        });
        return get(name);
    }

    /** What it has not yet been sent is dropped. */
    public void remove(Author author, String name) {
        edit(author, get(name).destination().name(), _ -> null);
    }

    /** Queues a message that says that it is a test, and ends any pause after failures. */
    public Status test(String name) {
        database.execute("""
                WITH d AS (UPDATE alert_destination SET next_try_at = business_now() WHERE name = ? RETURNING id)
                INSERT INTO alert_notice (destination_id, event, at) SELECT id, 'test', business_now() FROM d""", name);
        return get(name);
    }

    public Status get(String name) {
        return list().stream()
                .filter(status -> status.destination().name().equals(name))
                .findFirst()
                .orElseThrow(Destinations::notFound);
    }

    public List<Status> list() {
        return database.select("""
                        SELECT d.*, (SELECT count(*) FROM alert_notice WHERE destination_id = d.id) AS waiting, r.version
                        FROM alert_destination d JOIN rule_state r ON r.merchant_id = 0 AND r.rule = ? || d.name
                        ORDER BY name""", RULE + "/")
                .list(row -> row.with("destination", read(row)).as(Status.class));
    }

    List<Destination> taking(Alert.Kind kind) {
        return database.select("SELECT * FROM alert_destination WHERE takes IS NULL OR ? = ANY (takes)", kind)
                .list(this::read);
    }

    /** Returns what there was before. */
    private Optional<Destination> edit(
            Author author, String name, Function<Optional<Destination>, @Nullable Destination> change) {
        return changes.apply(author, Rule.of(null, RULE, name), edit -> {
            Handle handle = edit.handle();
            Optional<Destination> stored = find(handle, name);
            Destination next = change.apply(stored);
            if (next == null) {
                handle.execute("DELETE FROM alert_destination WHERE name = ?", name);
            } else {
                long id = store(handle, next);
                if (stored.isEmpty()) {
                    requireRoom(handle);
                    JobQueue.schedule(handle, Notifications.job(id), Duration.ZERO);
                }
            }
            edit.record(stored.orElse(null), next);
            return stored;
        });
    }

    private Optional<Destination> find(Handle handle, String name) {
        return Select.on(handle, "SELECT * FROM alert_destination WHERE name = ?", name)
                .find(this::read);
    }

    private long store(Handle handle, Destination destination) {
        String kinds = destination.kinds().stream().map(Names::of).collect(Collectors.joining(",", "{", "}"));
        String takes = destination.kinds().isEmpty() ? null : kinds;
        return handle.createQuery("""
                        INSERT INTO alert_destination (name, settings, takes) VALUES (:name, :settings, CAST(:takes AS text[]))
                        ON CONFLICT (name) DO UPDATE SET settings = excluded.settings, takes = excluded.takes, next_try_at = business_now()
                        RETURNING id""")
                .bind("name", destination.name())
                .bind("settings", vault.seal(Json.write(destination), owner(destination.name())))
                .bind("takes", destination.enabled() ? takes : "{}")
                .mapTo(Long.class)
                .one();
    }

    private static void requireRoom(Handle handle) {
        if (Select.on(handle, "SELECT count(*) FROM alert_destination").value(Long.class) > MAX_DESTINATIONS) {
            throw TOO_MANY_DESTINATIONS.refuse("Alerts may have " + MAX_DESTINATIONS + " destinations.");
        }
    }

    Destination read(Row row) throws SQLException {
        return Json.MAPPER.readValue(vault.unseal(row.text("settings"), owner(row.text("name"))), Destination.class);
    }

    private static String owner(String name) {
        return "alert destination " + name;
    }

    private static Refusal notFound() {
        return Refusal.notFound("such destination");
    }
}
