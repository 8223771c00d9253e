package dev.payonce.gateway.infra.database;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.value.ProblemCode;
import org.jdbi.v3.core.HandleCallback;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;

/** A database as it is, for a command that must not change its schema. */
public final class Unmigrated {
    private Unmigrated() {}

    /** On a connection of its own, which does not count as a running node. */
    public static <T, X extends Exception> T ask(String jdbcUrl, HandleCallback<T, X> question) throws X {
        try {
            return Jdbi.create(jdbcUrl).withHandle(question);
        } catch (JdbiException e) {
            throw ProblemCode.conflict("no_database")
                    .refuse("Cannot use the database: "
                            + requireNonNullElse(e.getCause(), e).getMessage());
        }
    }
}
