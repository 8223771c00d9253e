package dev.payonce.gateway.support;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Http.Answer;
import java.time.Instant;
import java.util.Set;

/** An installation of its own, on two nodes, with an operator's key for each. */
public final class OnCall implements AutoCloseable {
    public final String jdbcUrl = Stage.newDatabase();
    public final Stage.Node first = Stage.Node.start(jdbcUrl, Stage.LOOPBACK, _ -> _ -> {});
    public final Stage.Node second = Stage.Node.start(jdbcUrl, Stage.LOOPBACK, _ -> _ -> {});
    public final Http admin = adminAt(first);
    public final Http colleague = adminAt(second);

    public static Http adminAt(Stage.Node node) {
        return new Http(
                node.url(),
                node.areas()
                        .core
                        .keys
                        .create(Shop.AUTHOR, null, "on call", Set.of(Scope.ADMIN), false)
                        .key());
    }

    /** How the record names whoever calls with this key. */
    public static String actor(Http api) {
        return "key " + api.key().substring(0, api.key().lastIndexOf('_'));
    }

    public static Answer send(Http api, String method, String path, Object... body) {
        return api.send(method, path, Json.MAPPER.writeValueAsBytes(Http.fields(body)));
    }

    public static String inAnHour() {
        return Instant.now().plusSeconds(3600).toString();
    }

    public int execute(String sql, Object... arguments) {
        return first.areas().infra.database.with(handle -> handle.execute(sql, arguments));
    }

    @Override
    public void close() {
        try (first;
                second) {
            Audited.Check.over(first);
        }
    }
}
