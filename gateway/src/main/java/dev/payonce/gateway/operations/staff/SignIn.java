package dev.payonce.gateway.operations.staff;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.DatabaseClock;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.limit.ConcurrencyLimit;
import dev.payonce.gateway.infra.limit.HeavyWork;
import dev.payonce.gateway.infra.limit.Work;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Checks that people are who they say. A refusal does not tell which part was wrong, or whether the name exists. */
public final class SignIn {
    /** Signing in to the console takes the authenticator's code as well. */
    static final ProblemCode CODE_REQUIRED = new ProblemCode(Refusal.Kind.UNAUTHENTICATED, "code_required");

    /** The name, password or code for the console is wrong. */
    static final ProblemCode WRONG_CREDENTIALS = new ProblemCode(Refusal.Kind.UNAUTHENTICATED, "wrong_credentials");

    /**
     * What a person signs in with.
     *
     * @param code the authenticator's
     * @param device empty for a browser that has not been here
     * @param address where the connection came from
     */
    public record Claim(
            String name, String password, @Nullable String code, String device, String address) {
        @Override
        public String toString() {
            return "a claim";
        }
    }

    private record Secrets(String password, @Nullable Totp authenticator) {}

    // Hashing is slow on purpose, and must leave the processors to payments.
    private final ConcurrencyLimit hashing = new ConcurrencyLimit("sign-ins", 1, 1, 32, Duration.ofSeconds(10));
    private final Database database;
    private final Vault vault;
    private final Sessions sessions;
    private final SignInAttempts tries;
    private final DatabaseClock clock;

    SignIn(Database database, Vault vault, Sessions sessions, DatabaseClock clock) {
        this.database = database;
        this.vault = vault;
        this.clock = clock;
        this.sessions = sessions;
        tries = new SignInAttempts(database, vault, clock);
    }

    public Session enter(Claim claim) {
        Secrets secrets = checkPassword(claim);
        return admit(claim, secrets, handle -> {
            if (secrets.authenticator() != null) {
                spendCode(handle, claim, secrets.authenticator());
            }
        });
    }

    public String newDevice(Session session) {
        return tries.newDevice(session.user().name());
    }

    /** The authenticator that a user who has none is offered. It is the same for as long as the session lasts. */
    public Totp offer(Session session) {
        return Totp.of(HexFormat.of().parseHex(vault.mac("authenticator " + session.token())));
    }

    /** Sets a new password, and takes up the offered authenticator if the user has none. Every old session ends. */
    public Session choose(Session session, Claim claim, String password) {
        Passwords.requireStrong(password, claim.name());
        if (password.equals(claim.password())) {
            throw Refusal.invalid("password", "must not be the current one");
        }
        Secrets secrets = checkPassword(claim);
        Totp authenticator = requireNonNullElse(secrets.authenticator(), offer(session));
        String hash = hashInTurn(claim, () -> Passwords.hashChosen(password));
        return admit(claim, secrets, handle -> {
            spendCode(handle, claim, authenticator);
            handle.execute(
                    "UPDATE staff_user SET password = ?, authenticator = ?, set_up_by = NULL WHERE name = ?",
                    hash,
                    vault.seal(authenticator.secret(), claim.name()),
                    claim.name());
            Sessions.endAll(handle, claim.name());
        });
    }

    private Secrets checkPassword(Claim claim) {
        return hashInTurn(claim, () -> {
            tries.count(claim.name(), claim.device());
            Secrets secrets = secrets(claim.name()).orElse(new Secrets(Passwords.NOBODY, null));
            if (!Passwords.matches(secrets.password(), claim.password())) {
                throw refused();
            }
            return secrets;
        });
    }

    /** A browser that has signed in before has turns of its own. All others from one address share theirs. */
    private <T> T hashInTurn(Claim claim, Work<T, RuntimeException> hash) {
        String tenant = tries.isKnown(claim.name(), claim.device()) ? "user " + claim.name() : claim.address();
        return hashing.take(tenant, () -> HeavyWork.run(hash));
    }

    private Optional<Secrets> secrets(String name) {
        return database.with(handle -> handle.select(
                        "SELECT * FROM staff_user WHERE name = ? AND enabled AND coalesce(set_up_by > ?, true)",
                        name,
                        clock.instant())
                .map(Row.mapper(row -> {
                    String sealed = row.textOrNull("authenticator");
                    return new Secrets(
                            row.text("password"), sealed == null ? null : new Totp(vault.unseal(sealed, name)));
                }))
                .findOne());
    }

    /** Opens a session, unless the user was reset while the password was being checked. */
    private Session admit(Claim claim, Secrets checked, Consumer<Handle> lastStep) {
        Session session = database.with(handle -> handle.inTransaction(transaction -> {
            String stored = transaction
                    .select("SELECT password FROM staff_user WHERE name = ? FOR NO KEY UPDATE", claim.name())
                    .mapTo(String.class)
                    .one();
            if (!stored.equals(checked.password())) {
                throw refused();
            }
            lastStep.accept(transaction);
            return sessions.open(transaction, claim.name());
        }));
        tries.forget(claim.name(), claim.device());
        return session;
    }

    /** A code is good once, and spends every earlier one with it. */
    private void spendCode(Handle handle, Claim claim, Totp authenticator) {
        if (claim.code() == null) {
            throw CODE_REQUIRED.refuse("Send the authenticator's code as well.");
        }
        long step = authenticator.step(claim.code(), clock.realTime()).orElseThrow(SignIn::refused);
        if (handle.execute(
                        "UPDATE staff_user SET spent_step = ? WHERE name = ? AND spent_step < ?",
                        step,
                        claim.name(),
                        step)
                == 0) {
            throw refused();
        }
    }

    static Refusal refused() {
        return WRONG_CREDENTIALS.refuse("The name, password or code is wrong.");
    }
}
