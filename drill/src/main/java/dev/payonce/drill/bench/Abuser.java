package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Connection;
import dev.payonce.drill.rig.Connection.Glimpse;
import dev.payonce.drill.rig.Json;
import dev.payonce.drill.rig.Task;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A new merchant with default settings and no webhook endpoint, and a count of how its calls were answered. */
final class Abuser {
    static final byte[] NO_BODY = {};
    private static final Duration LONGEST_CALL = Duration.ofMinutes(10);
    private static final Pattern CODE = Pattern.compile("\"code\":\"(\\w+)\"");
    private static final List<String> SCOPES = List.of("pay", "refund", "read", "manage", "reconcile", "stored_value");

    @SuppressWarnings("ArrayRecordComponent")
    record Request(String method, String path, Map<String, String> headers, byte[] body) {
        static Request keyless(String method, String path, byte[] body) {
            return new Request(method, path, Map.of("PayOnce-CSRF", "none"), body);
        }

        Request by(String key) {
            return new Request(method, path, Map.of("Authorization", "Bearer " + key), body);
        }
    }

    /** Something that an honest caller does over and over during the abuse. It must succeed each time. */
    record Bystander(String name, Task call) {}

    final Bench bench;
    final String name;
    final long merchant;
    final String key;
    final List<Bystander> bystanders = new ArrayList<>();
    private final Map<String, LongAdder> answers = new ConcurrentSkipListMap<>();

    Abuser(Bench bench, String name) throws IOException {
        this.bench = bench;
        this.name = name;
        try (var admin = bench.connectAsAdmin()) {
            merchant = Shops.enrol(admin, bench.demo, name);
            key = admin.post(
                            "/v1/admin/keys",
                            Map.of("key_no", name, "merchant", merchant, "scopes", SCOPES),
                            JsonNode.class)
                    .body()
                    .required("key")
                    .asString();
        }
    }

    Request get(String path) {
        return Request.keyless("GET", path, NO_BODY).by(key);
    }

    /** {@code body} is sent as it is if it is bytes, and as JSON otherwise. */
    Request post(String path, Object body) {
        return Request.keyless("POST", path, body instanceof byte[] bytes ? bytes : Json.MAPPER.writeValueAsBytes(body))
                .by(key);
    }

    /** A call that must succeed, and that is not counted. */
    JsonNode make(String path, Object body) throws IOException {
        try (var connection = new Connection(bench.demo.url(), key)) {
            return connection.post(path, body, JsonNode.class).body();
        }
    }

    /** Opens that many unpaid checkouts, numbered from {@code order-0}, and returns the first. */
    JsonNode checkouts(int count, Map<String, String> metadata) throws IOException, InterruptedException {
        IntFunction<Object> sale = index -> Map.of(
                "order_no",
                "order-" + index,
                "amount",
                1850,
                "currency",
                "CNY",
                "subject",
                "Milk tea",
                "metadata",
                metadata);
        Together.each(count, 8, index -> make(Till.PAYMENTS, sale.apply(index)));
        return make(Till.PAYMENTS, sale.apply(0));
    }

    /** Each connection sends its next request as soon as the last is answered, for as long as a load is measured. */
    Task flood(int connections, LongFunction<Request> request) {
        var sent = new AtomicLong();
        return () -> {
            long endNanos = System.nanoTime() + bench.sizes.length().toNanos();
            Together.all(bench.sizes.of(connections), _ -> {
                do {
                    sendUntil(endNanos, () -> request.apply(sent.getAndIncrement()));
                } while (System.nanoTime() - endNanos < 0);
            });
        };
    }

    /** Each connection sends one request, all at once. */
    Task burst(int connections, IntFunction<Request> request) {
        return () -> Together.all(connections, index -> sendUntil(System.nanoTime(), () -> request.apply(index)));
    }

    private void sendUntil(long endNanos, Supplier<Request> next) throws IOException {
        try (var connection = new Connection(bench.demo.url(), null)) {
            do {
                Glimpse answer;
                try {
                    answer = send(connection, next.get());
                } catch (SocketTimeoutException e) {
                    throw e;
                } catch (IOException _) {
                    count("closed", 1);
                    return;
                }
                count(answer.status(), answer.start());
            } while (System.nanoTime() - endNanos < 0);
        }
    }

    /** On a connection of its own, and not counted. */
    Glimpse send(Request request) throws IOException {
        try (var connection = new Connection(bench.demo.url(), null)) {
            return send(connection, request);
        }
    }

    private static Glimpse send(Connection connection, Request request) throws IOException {
        return connection.glimpse(request.method(), request.path(), request.headers(), request.body(), LONGEST_CALL);
    }

    void count(int status, String body) {
        Matcher code = CODE.matcher(body);
        count(status < 400 ? "served" : status + (code.find() ? " " + code.group(1) : ""), 1);
    }

    void count(String outcome, long times) {
        answers.computeIfAbsent(outcome, _ -> new LongAdder()).add(times);
    }

    List<Figure> answers() {
        return answers.entrySet().stream()
                .map(each -> Figure.of(
                        name + ": abuser " + each.getKey(), each.getValue().doubleValue(), ""))
                .toList();
    }
}
