package dev.payonce.gateway.infra.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.jdbi.v3.core.locator.ClasspathSqlLocator;

/** SQL that is too long to read inside a class. It lies in a file beside the class. */
public final class SqlFile {
    private static final ClasspathSqlLocator LOCATOR = ClasspathSqlLocator.removingComments();

    private SqlFile() {}

    /**
     * The file {@code Owner/name.sql}, without its comments. In it {@code :name} is a bound value, and {@code <name>} is
     * SQL that the statement is given with {@code define}. Jdbi does not look for further {@code <name>}s in that SQL.
     */
    public static String of(Class<?> owner, String name) {
        return LOCATOR.locate(owner, name);
    }

    public static String read(Class<?> beside, String name) {
        try (InputStream file = beside.getResourceAsStream(name)) {
            return new String(requireNonNull(file, name).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
