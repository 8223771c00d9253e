package dev.payonce.gateway.core.server;

import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Operation;
import dev.payonce.gateway.core.api.RuleChange;
import dev.payonce.gateway.core.api.Wait;
import dev.payonce.gateway.core.degradation.AdmissionControl;
import dev.payonce.gateway.core.merchant.ApiKeys;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.infra.database.DatabaseClock;
import dev.payonce.gateway.infra.limit.ConcurrencyLimit;
import dev.payonce.gateway.infra.schema.RecordReader;
import io.helidon.http.Method;
import io.helidon.webserver.http.HttpRouting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the areas offer over HTTP, gathered while they are wired. */
public final class Routes {
    private record Served(Object api, Operation operation) {
        /**
         * The server tries routes in turn. Fixed paths are quick to try, and must come before a template that fits them.
         * Callers who wait for an outcome come next, since they are the most.
         */
        boolean isTriedFirst() {
            return !operation.path().contains("{") || operation.takes(Wait.class);
        }

        /** A name sorts before a brace, and so before a template that fits it. The operator's paths come last. */
        String rank() {
            return operation.path().replace("/admin/", "/~/");
        }
    }

    private final List<Object> apis = new ArrayList<>();
    private final List<Consumer<HttpRouting.Builder>> others = new ArrayList<>();
    private final ConcurrencyLimit listsAndFiles =
            new ConcurrencyLimit("lists and files", 32, 4, 64, Duration.ofMinutes(1));
    // A till's QR code must not wait behind its merchant's exports.
    private final ConcurrencyLimit pictures = new ConcurrencyLimit("pictures", 8, 2, 256, Duration.ofSeconds(5));
    private final ApiKeys keys;
    private final Merchants merchants;
    private final AdmissionControl admissionControl;
    private final DatabaseClock clock;

    public Routes(ApiKeys keys, Merchants merchants, AdmissionControl admissionControl, DatabaseClock clock) {
        this.keys = keys;
        this.merchants = merchants;
        this.admissionControl = admissionControl;
        this.clock = clock;
    }

    /** Serves each method of these objects that has a {@link Http}. */
    public void addApi(Object... declaring) {
        apis.addAll(List.of(declaring));
    }

    /** For what is no part of the API: a page, or another party's protocol. */
    public void add(Consumer<HttpRouting.Builder> register) {
        others.add(register);
    }

    public List<Operation> operations() {
        return served().stream().map(Served::operation).toList();
    }

    public void register(HttpRouting.Builder routing, SignedInUsers users) {
        var guard = new Guard(keys, users, merchants, clock);
        // Each handler is made at its first request, so that a node starts sooner. No request waits for the validator
        // to load.
        var _ = RecordReader.of(RuleChange.class);

        Consumer<Served> register = each -> {
            var handler = new AtomicReference<@Nullable OperationHandler>();
            routing.route(
                    Method.create(each.operation().verb()), each.operation().path(), (request, response) -> {
                        OperationHandler made = handler.get();
                        if (made == null) {
                            made = new OperationHandler(
                                    each.api(), each.operation(), guard, admissionControl, turns(each.operation()));
                            handler.set(made);
                        }
                        made.handle(request, response);
                    });
        };
        List<Served> served = served();
        served.stream().filter(Served::isTriedFirst).forEach(register);
        others.forEach(other -> other.accept(routing));
        served.stream().filter(each -> !each.isTriedFirst()).forEach(register);
    }

    private @Nullable ConcurrencyLimit turns(Operation operation) {
        if (operation.isPublic() || !operation.isBulky()) {
            return null;
        }
        return operation.drawsPicture() ? pictures : listsAndFiles;
    }

    private List<Served> served() {
        return apis.stream()
                .flatMap(api -> Operation.declaredIn(api.getClass()).stream().map(each -> new Served(api, each)))
                .sorted(Comparator.comparing(Served::rank))
                .toList();
    }
}
