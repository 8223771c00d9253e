package dev.payonce.gateway.operations.staff;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Adds users and changes what they may do. Each change is on the record, and none is ever deleted. */
public record Users(Database database, Changes changes, InstantSource clock) {
    /** Users cannot change their own access. */
    static final ProblemCode OWN_ACCESS = ProblemCode.conflict("own_access");

    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9_.@-]{2,63}");
    private static final Duration TEMPORARY_LIFE = Duration.ofDays(3);

    /** What a user may do. */
    public record Access(Role role, @Nullable Long merchant, boolean enabled) {
        public Access {
            if (merchant == null ? role == Role.MERCHANT : role == Role.ADMIN || role == Role.OPERATOR) {
                throw Refusal.invalid(
                        "merchant", "is required for the role merchant, and not allowed for admin or operator");
            }
        }

        public static Access of(User user) {
            return new Access(
                    user.role(),
                    user.merchant() == null ? null : user.merchant().value(),
                    user.enabled());
        }
    }

    /** {@code password} is known only to the call that made it. */
    public record Invited(User user, @Nullable String password) {
        @Override
        public String toString() {
            return user.name();
        }
    }

    /** The user gets a temporary password, which is good only for choosing a password and an authenticator. */
    public Created<Invited> create(Author author, String name, Access access) {
        requireName(name);
        return changes.apply(author, rule(name), edit -> {
            User old = find(edit.handle(), name).orElse(null);
            if (old != null) {
                Refusal.unlessSame("role", Names.of(old.role()), Names.of(access.role()));
                Refusal.unlessSame("merchant", String.valueOf(old.merchant()), String.valueOf(access.merchant()));
                return new Created<>(new Invited(old, null), true);
            }
            edit.handle()
                    .execute(
                            "INSERT INTO staff_user (name, role, merchant_id, password) VALUES (?, ?, ?, '')",
                            name,
                            Names.of(access.role()),
                            access.merchant());
            edit.record(null, access);
            return new Created<>(invite(edit.handle(), name), false);
        });
    }

    public static void requireName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw Refusal.invalid("name", "must be 3 to 64 small letters, digits or _ . @ -");
        }
    }

    /** Nobody changes their own access, so the last admin cannot shut everyone out. */
    public User change(Author author, String name, UnaryOperator<Access> change) {
        return changes.apply(author, rule(name), edit -> {
            User old = get(edit.handle(), name);
            if (old.credential().equals(author.actor())) {
                throw OWN_ACCESS.refuse("Another admin must change your access.");
            }
            Access access = change.apply(Access.of(old));
            edit.handle()
                    .execute(
                            "UPDATE staff_user SET role = ?, merchant_id = ?, enabled = ? WHERE name = ?",
                            Names.of(access.role()),
                            access.merchant(),
                            access.enabled(),
                            name);
            if (!access.enabled()) {
                Sessions.endAll(edit.handle(), name);
            }
            edit.record(Access.of(old), access);
            return get(edit.handle(), name);
        });
    }

    /** For a lost password or phone: ends the user's sessions, forgets both, and gives a temporary password. */
    public Invited reset(Author author, String name) {
        return changes.apply(author, Rule.of(null, "credentials", name), edit -> {
            edit.record(get(edit.handle(), name).setUpBy() == null ? "chosen" : "temporary", "reset");
            return invite(edit.handle(), name);
        });
    }

    /** For the demo alone: a user for whom this random password is all that signing in takes, unless the name is taken. */
    public void createReady(Author author, String name, Access access, String password) {
        if (database.with(handle -> find(handle, name)).isEmpty()) {
            create(author, name, access);
            database.with(handle -> setPassword(handle, name, password, null));
        }
    }

    public User get(String name) {
        return database.with(handle -> get(handle, name));
    }

    /**
     * The enabled users but this one. Someone who has never signed in is left out, since whoever added them has their
     * password. Someone who was reset is not, or a reset would be a way to be alone.
     */
    public List<User> othersThan(String name) {
        return database.select("""
                SELECT name, role, merchant_id, enabled, authenticator, NULL::timestamptz AS set_up_by, signed_in_at
                FROM staff_user WHERE name <> ? AND enabled AND (set_up_by IS NULL OR signed_in_at IS NOT NULL)""", name).list(Users::read);
    }

    public long version(User user) {
        return changes.version(rule(user.name()));
    }

    /** By name. */
    public Page<User> list(@Nullable String cursor, int limit) {
        List<User> users = database.select(
                        "SELECT * FROM staff_user WHERE name > ? ORDER BY name LIMIT ?",
                        requireNonNullElse(cursor, ""),
                        limit + 1L)
                .list(Users::read);
        return Page.of(users, limit, User::name);
    }

    private Invited invite(Handle handle, String name) {
        String password = Passwords.generate();
        setPassword(handle, name, password, clock.instant().plus(TEMPORARY_LIFE));
        return new Invited(get(handle, name), password);
    }

    private static int setPassword(Handle handle, String name, String password, @Nullable Instant setUpBy) {
        Sessions.endAll(handle, name);
        return handle.execute(
                "UPDATE staff_user SET password = ?, set_up_by = ?::timestamptz, authenticator = NULL, spent_step = 0 WHERE name = ?",
                Passwords.hashGenerated(password),
                setUpBy,
                name);
    }

    private static User get(Handle handle, String name) {
        return find(handle, name).orElseThrow(() -> Refusal.notFound("user with that name"));
    }

    private static Optional<User> find(Handle handle, String name) {
        return Select.on(handle, "SELECT * FROM staff_user WHERE name = ?", name)
                .find(Users::read);
    }

    private static Rule rule(String name) {
        return Rule.of(null, "user", name);
    }

    static User read(Row row) throws SQLException {
        return row.with("merchant", row.numberOrNull("merchant_id") == null ? null : row.merchant())
                .with("authenticator", row.textOrNull("authenticator") != null)
                .as(User.class);
    }
}
