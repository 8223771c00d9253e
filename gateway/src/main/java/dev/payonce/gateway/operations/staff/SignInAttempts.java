package dev.payonce.gateway.operations.staff;

import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.http.Problem;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Tokens;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/**
 * Bounds guessing, on all nodes together. A try is counted before it is checked, so parallel guesses gain nothing.
 * Tries count against the name, except from a browser that has signed in under it before: that has a count of its own,
 * so a stranger cannot lock out the person on call.
 */
record SignInAttempts(Database database, Vault vault, InstantSource clock) {
    /** There have been too many tries at signing in to the console. */
    static final ProblemCode TOO_MANY_TRIES = new ProblemCode(Refusal.Kind.THROTTLED, "too_many_tries");

    private static final int MOST = 10;
    private static final Duration WINDOW = Duration.ofMinutes(15);

    /** What a browser keeps to show that it has signed in under this name. */
    String newDevice(String name) {
        return device(name, Tokens.random(16));
    }

    void count(String name, String device) {
        Instant now = clock.instant();
        int tries = database.with(handle -> {
            handle.execute("DELETE FROM sign_in_tries WHERE since <= ?", now.minus(WINDOW));
            return handle.select("""
                            INSERT INTO sign_in_tries AS t VALUES (?, 1, ?)
                            ON CONFLICT (subject) DO UPDATE SET tries = t.tries + 1 RETURNING tries""", subject(name, device), now)
                    .mapTo(Integer.class)
                    .one();
        });
        if (tries > MOST) {
            throw TOO_MANY_TRIES
                    .refuse("There have been too many tries. Wait " + WINDOW.toMinutes() + " minutes.")
                    .with(Problem.RETRY_AFTER, Long.toString(WINDOW.toSeconds()));
        }
    }

    void forget(String name, String device) {
        database.execute("DELETE FROM sign_in_tries WHERE subject = ?", subject(name, device));
    }

    boolean isKnown(String name, String device) {
        return Vault.same(device(name, device.split("-", 2)[0]), device);
    }

    /** Hashed, since people type their password in place of their name. */
    private String subject(String name, String device) {
        return vault.mac(isKnown(name, device) ? "device " + device : "name " + name);
    }

    private String device(String name, String id) {
        return id + "-" + vault.mac("device " + id + " of " + name);
    }
}
