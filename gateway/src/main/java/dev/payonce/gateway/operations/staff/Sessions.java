package dev.payonce.gateway.operations.staff;

import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Tokens;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Sessions are read with their user on every call, so a change of role or a revocation holds at once on all nodes. */
public record Sessions(Database database, Vault vault, InstantSource clock) {
    public static final Duration LONGEST = Duration.ofHours(12);
    public static final Duration IDLE = Duration.ofHours(1);

    private static final String FIND = """
            WITH live AS (
                SELECT hash, name FROM staff_session
                WHERE hash = :hash AND started_at > :started AND seen_at > :seen),
            touched AS (
                UPDATE staff_session SET seen_at = :now
                WHERE hash = (SELECT hash FROM live) AND seen_at < :now::timestamptz - interval '1 minute')
            SELECT u.* FROM live JOIN staff_user u USING (name) WHERE u.enabled""";

    /** For a user who has proved who they are. */
    public Session open(String name) {
        return database.with(handle -> open(handle, name));
    }

    Session open(Handle handle, String name) {
        String token = Tokens.random(52);
        Instant now = clock.instant();
        handle.execute("DELETE FROM staff_session WHERE name = ? AND started_at <= ?", name, now.minus(LONGEST));
        handle.execute("INSERT INTO staff_session VALUES (?, ?, ?, ?)", vault.mac(token), name, now, now);
        handle.execute("UPDATE staff_user SET signed_in_at = ? WHERE name = ?", now, name);
        return find(handle, token).orElseThrow(SignIn::refused);
    }

    public Optional<Session> find(String token) {
        return database.with(handle -> find(handle, token));
    }

    public void end(Session session) {
        database.execute("DELETE FROM staff_session WHERE hash = ?", vault.mac(session.token()));
    }

    static void endAll(Handle handle, String name) {
        handle.execute("DELETE FROM staff_session WHERE name = ?", name);
    }

    private Optional<Session> find(Handle handle, String token) {
        Instant now = clock.instant();
        return handle.createQuery(FIND)
                .bind("hash", vault.mac(token))
                .bind("now", now)
                .bind("started", now.minus(LONGEST))
                .bind("seen", now.minus(IDLE))
                .map(Row.mapper(row -> new Session(Users.read(row), token, vault.mac("csrf " + token))))
                .findOne();
    }
}
