package dev.payonce.drill.bench;

import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Every list and search of the console, over all the seeded payments, with the latest day reconciled and settled. */
record ConsoleCalls() implements Scenario {
    private static final int REPEATS = 7;
    private static final int SHOWN = 8;
    private static final int TARGET_MS = 200;

    private record Timed(String path, long firstNanos, Times times) {}

    @Override
    public List<Figure> run(Bench bench) throws IOException, InterruptedException {
        bench.seeds.requireAll();
        if (!bench.seeds.isSettled(Seeds.DEMO_MERCHANT)) {
            new Settling(Seeds.Part.YESTERDAY).run(bench);
        }
        var calls = new ArrayList<Timed>();
        try (var console = Console.signIn(bench.demo)) {
            for (String path : paths(console, bench.seeds.yesterday)) {
                calls.add(time(console, path));
            }
        }
        Timed slowestFirst = Collections.max(calls, Comparator.comparingLong(Timed::firstNanos));
        return Stream.concat(
                        Stream.of(
                                Figure.of("calls timed; the slowest follow", calls.size(), ""),
                                Figure.seconds(slowestFirst.path() + ", first time", slowestFirst.firstNanos())),
                        calls.stream()
                                .map(call -> call.times().p50(call.path()).atMost(TARGET_MS))
                                .sorted(Comparator.comparingDouble(Figure::value)
                                        .reversed())
                                .limit(SHOWN))
                .toList();
    }

    /** The calls that name a record or a filter, and then every list that the API describes. */
    private static List<String> paths(Console console, LocalDate date) throws IOException, InterruptedException {
        JsonNode page = console.get("/v1/payments?store=store7&to=" + date + "T12:00:00Z");
        String order = page.at("/data/0/order_no").asString();
        String search = "/v1/search?number="
                + page.at("/data/0/attempts/0/provider_ref").asString();
        Till.expect(order, console.get(search).at("/data/0/number").asString());
        var paths = new ArrayList<>(List.of(
                "/v1/payments?status=failed",
                "/v1/payments?store=store7&to=" + date + "T00:00:00Z",
                "/v1/payments/" + order,
                "/v1/payments/" + order + "/log",
                "/v1/payments/" + order + "/entries",
                "/v1/refunds?order_no=" + order,
                "/v1/events?order_no=" + order,
                search,
                "/v1/admin/search?number=nothing",
                "/v1/discrepancies?status=open",
                "/v1/reports/daily?date=" + date,
                "/v1/ledger/entries?from=" + date + "T04:30:00Z",
                "/v1/ledger/entries?account=suspense",
                "/v1/settlements/"
                        + console.get("/v1/settlements").at("/data/0/id").asString() + "/items"));
        console.get("/openapi.json").required("paths").forEachEntry((path, methods) -> {
            JsonNode list = methods.path("get");
            if (path.matches("/v1/[^{]+")
                    && list.at("/responses/200/content").has("application/json")
                    && list.path("security").toString().matches(".*\"(read|admin)\".*")
                    && !list.path("parameters").toString().contains("\"required\":true")) {
                paths.add(path);
            }
        });
        return paths;
    }

    private static Timed time(Console console, String path) throws IOException, InterruptedException {
        long[] nanos = new long[REPEATS];
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            long start = System.nanoTime();
            console.countLines(path);
            nanos[repeat] = System.nanoTime() - start;
        }
        return new Timed(path, nanos[0], new Times(LongStream.of(nanos)));
    }
}
