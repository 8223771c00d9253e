package dev.payonce.gateway.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.Driver;

/** Where a database is, password included. */
record DatabaseUrl(String jdbc) {
    private static final int MAX_CHARS = 2000;
    private static final String HOST = "(?:[\\w.-]+|\\[[0-9a-fA-F:.]+])(?::[0-9]{1,5})?";

    // Strict, because a password that was taken for a host's or a database's name would be quoted in an error.
    private static final Pattern FORM = Pattern.compile("(?:jdbc:)?postgres(?:ql)?://"
            + "(?:(?<user>[^:/]+)(?::(?<password>[^/]*))?@)?"
            + "(?<hosts>" + HOST + "(?:," + HOST + ")*)"
            + "(?:/(?<name>[^?&;=@/\\s]*))?"
            + "(?:\\?(?<options>[^;\\s]*))?");

    /** Takes libpq's form or JDBC's. */
    static DatabaseUrl parse(String text) {
        Matcher url = FORM.matcher(text);
        if (text.length() <= MAX_CHARS && url.matches()) {
            var options = new StringJoiner("&");
            for (String part : new String[] {"user", "password"}) {
                if (url.group(part) != null) {
                    options.add(part + "=" + url.group(part).replace("+", "%2B").replace("&", "%26"));
                }
            }
            if (url.group("options") != null) {
                options.add(url.group("options"));
            }
            String jdbc = "jdbc:postgresql://%s/%s?%s"
                    .formatted(url.group("hosts"), requireNonNullElse(url.group("name"), ""), options);
            if (Driver.parseURL(jdbc, null) != null) {
                return new DatabaseUrl(jdbc);
            }
        }
        throw Refusal.invalid(
                "database",
                "must be postgres://USER:PASSWORD@HOST:PORT/NAME or a jdbc:postgresql:// URL,"
                        + " with any / or % in the password written as %2F or %25");
    }

    /** Whether PayOnce has been set up there, with a master key. This only reads. */
    boolean installed() {
        try (Connection connection = DriverManager.getConnection(jdbc);
                Statement statement = connection.createStatement()) {
            return ask(statement, "SELECT to_regclass('installation') IS NOT NULL")
                    && ask(statement, "SELECT EXISTS (SELECT FROM installation)");
        } catch (SQLException e) {
            throw ProblemCode.conflict("no_database").refuse("Cannot use the database: " + e.getMessage());
        }
    }

    private static boolean ask(Statement statement, String question) throws SQLException {
        try (ResultSet answer = statement.executeQuery(question)) {
            return answer.next() && answer.getBoolean(1);
        }
    }

    @Override
    public String toString() {
        return jdbc.replaceFirst("\\?.*", "");
    }
}
