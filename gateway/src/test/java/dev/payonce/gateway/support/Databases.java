package dev.payonce.gateway.support;

import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.value.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jdbi.v3.core.Jdbi;

/** Makes empty databases beside a given one. If that is a Citus coordinator's, each spans the same workers. */
final class Databases {
    private record Member(String host, int port, boolean coordinator) {}

    private final Queue<String> made = new ConcurrentLinkedQueue<>();
    private final String url;
    private final List<Member> members;
    private String template;

    Databases(String url) {
        this.url = url;
        members = Jdbi.create(url)
                .withHandle(handle -> handle.select("SELECT to_regclass('pg_dist_node') IS NULL")
                                .mapTo(Boolean.class)
                                .one()
                        ? List.of()
                        : handle.select("SELECT * FROM pg_dist_node WHERE noderole = 'primary' ORDER BY groupid")
                                .map((row, _) -> new Member(
                                        row.getString("nodename"), row.getInt("nodeport"), row.getInt("groupid") == 0))
                                .list());
    }

    boolean onCitus() {
        return !members.isEmpty();
    }

    /** One that has the schema already. Copying it costs far less than migrating, but a copy would not span Citus's workers. */
    synchronized String createMigrated() {
        if (onCitus()) {
            return create();
        }
        if (template == null) {
            template = newName();
            execute(url, "CREATE DATABASE " + template);
            Database.open(named(url, template)).close();
        }
        String name = newName();
        execute(url, "CREATE DATABASE " + name + " TEMPLATE " + template);
        return named(url, name);
    }

    private String newName() {
        String name = "test_" + Tokens.random(10).toLowerCase(Locale.ROOT);
        made.add(name);
        return name;
    }

    String create() {
        String name = newName();
        for (String server : servers()) {
            execute(server, "CREATE DATABASE " + name);
            if (onCitus()) {
                execute(named(server, name), "CREATE EXTENSION citus");
            }
        }
        for (Member member : members) {
            String function = member.coordinator() ? "citus_set_coordinator_host" : "citus_add_node";
            execute(named(url, name), "SELECT " + function + "(?, ?)", member.host(), member.port());
        }
        return named(url, name);
    }

    void dropAll() {
        for (String server : servers()) {
            made.forEach(name -> execute(server, "DROP DATABASE IF EXISTS " + name + " WITH (FORCE)"));
        }
    }

    private List<String> servers() {
        return onCitus()
                ? members.stream()
                        .map(member -> url.replaceFirst("//[^/]+", "//" + member.host() + ":" + member.port()))
                        .toList()
                : List.of(url);
    }

    private static String named(String url, String name) {
        return url.replaceFirst("(//[^/]+/)[^?]*", "$1" + name);
    }

    private static void execute(String url, String sql, Object... values) {
        Jdbi.create(url).useHandle(handle -> handle.execute(sql, values));
    }
}
