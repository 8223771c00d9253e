package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Connection;
import dev.payonce.drill.rig.Notice;
import dev.payonce.drill.rig.Order;
import dev.payonce.drill.rig.Provider;
import dev.payonce.drill.rig.Task;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Offers five times the gateway's capacity, and watches it shed load and recover. A shed payment is not sent again. */
record Overload() implements Scenario {
    private static final int TIMES_CAPACITY = 5;
    /** The load lasts this many times as long as a measurement, which leaves time for every step. */
    private static final int TIMES_AS_LONG = 4;

    private static final int TERMINALS = 50_000;
    private static final Duration GLANCE = Duration.ofMillis(250);
    private static final Duration ENDING_LIMIT = Duration.ofMinutes(3);

    record Change(int from, int to) {}

    private record Changes(List<Change> data) {}

    /** What was seen at one moment. {@code paid} counts the payments that the shop has been told of. */
    private record Glance(long nanos, int level, long paid, long residentBytes) {}

    @Override
    public List<Figure> run(Bench bench) throws IOException, InterruptedException {
        double capacity = bench.closedLoop.peakPerSecond();
        Duration rush = bench.sizes.length().multipliedBy(TIMES_AS_LONG);
        var glances = new ArrayList<Glance>();
        var arrivals = new ArrayList<OpenLoop.Arrival<Optional<Order>>>();
        Task.together(
                () -> watch(bench, rush, glances),
                () -> arrivals.addAll(
                        OpenLoop.run(bench, TIMES_CAPACITY * capacity, rush, (till, _) -> offer(bench, till))));
        bench.rest();
        long recoveryNanos = System.nanoTime() - glances.getLast().nanos();
        List<Order> taken =
                arrivals.stream().flatMap(arrival -> arrival.result().stream()).toList();
        int unsent = awaitEndings(bench, taken);
        int highest = glances.stream().mapToInt(Glance::level).max().orElseThrow();
        try (var admin = bench.connectAsAdmin()) {
            requireStepwise(
                    admin.get("/v1/admin/changes?rule=degradation&limit=200", Changes.class)
                            .body()
                            .data()
                            .reversed(),
                    highest);
        }

        Times answers = OpenLoop.times(arrivals);
        var figures =
                new ArrayList<>(List.of(Figure.of("offered: five times the peak", TIMES_CAPACITY * capacity, "/s")));
        figures.add(paidShare("in all", glances.getFirst(), glances.getLast(), capacity));
        figures.addAll(steps(glances, capacity));
        figures.addAll(List.of(
                Figure.of("shed", arrivals.size() - taken.size(), ""),
                Figure.of("taken, and failed unsent", unsent, ""),
                answers.p50("answers"),
                answers.p99("answers").atMost(Bench.BUDGET_MS),
                answers.slowest("answers"),
                Figure.megabytes("gateway, before", glances.getFirst().residentBytes()),
                Figure.megabytes(
                        "gateway, halfway", glances.get(glances.size() / 2).residentBytes()),
                Figure.megabytes("gateway, at the end", glances.getLast().residentBytes()),
                Figure.seconds("back at level 0, by itself, in", recoveryNanos)));
        return figures;
    }

    /** The order, unless it was shed. */
    private static Optional<Order> offer(Bench bench, Till till) throws IOException {
        long serial = bench.journal.nextSerial();
        Order order = Order.random(Provider.WECHAT, "rush" + serial % TERMINALS, serial);
        try {
            till.connection.post(Till.PAYMENTS, order, Till.Resource.class);
            return Optional.of(order);
        } catch (Connection.RefusedException e) {
            if (e.isShed()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static void watch(Bench bench, Duration length, List<Glance> glances)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        do {
            int level = bench.level();
            glances.add(new Glance(
                    System.nanoTime(), level, bench.shops.first().receiver.paid(), bench.meter.gatewayResidentBytes()));
            Thread.sleep(GLANCE);
        } while (System.nanoTime() - start < length.toNanos());
    }

    /** Records how each order ended, and counts those that failed. A trade for one of those will belong to no order. */
    private static int awaitEndings(Bench bench, List<Order> taken) throws IOException, InterruptedException {
        Shop shop = bench.shops.first();
        int failed = 0;
        for (Order order : taken) {
            Notice ending = shop.receiver.awaitAny(List.of(Notice.paid(order), Notice.failed(order)), ENDING_LIMIT);
            if (ending.equals(Notice.paid(order))) {
                bench.journal.paid(Provider.WECHAT, new Journal.Sale(shop, order));
            } else {
                shop.owe(ending);
                failed++;
            }
        }
        return failed;
    }

    private static List<Figure> steps(List<Glance> glances, double capacity) {
        var steps = new ArrayList<Figure>();
        Glance from = glances.getFirst();
        for (Glance glance : glances.subList(1, glances.size())) {
            if (glance.level() != from.level() || glance.equals(glances.getLast())) {
                long second = Duration.ofNanos(from.nanos() - glances.getFirst().nanos())
                        .toSeconds();
                steps.add(paidShare("at level " + from.level() + ", from " + second + " s", from, glance, capacity));
                from = glance;
            }
        }
        return steps;
    }

    private static Figure paidShare(String when, Glance from, Glance to, double capacity) {
        return Figure.of(
                "paid, as a share of the peak, " + when,
                100 * (to.paid() - from.paid()) * 1e9 / (to.nanos() - from.nanos()) / capacity,
                "%");
    }

    /** The record must lead from 0 to 0 one step at a time, and through every level that was seen. */
    static void requireStepwise(List<Change> record, int highestSeen) throws IOException {
        int level = 0;
        for (Change change : record) {
            if (change.from() != level || Math.abs(change.to() - level) != 1) {
                throw new IOException("at level " + level + ", the record has " + change);
            }
            level = change.to();
        }
        if (level != 0 || record.stream().mapToInt(Change::to).max().orElse(0) < highestSeen) {
            throw new IOException("the record does not go up to level " + highestSeen + " and back to 0");
        }
    }
}
