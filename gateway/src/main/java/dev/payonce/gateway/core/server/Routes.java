package dev.payonce.gateway.core.server;

import io.helidon.webserver.http.HttpRouting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What the areas offer over HTTP, gathered while they are wired. */
public final class Routes {
    private final List<Object> apis = new ArrayList<>();
    private final List<Consumer<HttpRouting.Builder>> pages = new ArrayList<>();

    /** Serves each method of these objects that declares an operation. */
    public void addApi(Object... declaring) {
        apis.addAll(List.of(declaring));
    }

    /** For what is no part of the API: a page, or another party's protocol. */
    public void add(Consumer<HttpRouting.Builder> register) {
        pages.add(register);
    }

    public void register(HttpRouting.Builder routing) {
        pages.forEach(page -> page.accept(routing));
    }
}
