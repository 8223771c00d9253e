package dev.payonce.drill.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The run at 10:00: every merchant's daily job falls due at once, and nobody calls anything. */
record DailySettling() implements Scenario {
    private static final Seeds.Part PART = Seeds.Part.MORE_MERCHANTS;
    private static final Duration LIMIT = Duration.ofMinutes(30);
    private static final Duration GLANCE = Duration.ofMillis(500);

    @Override
    public List<Figure> run(Bench bench) throws IOException, InterruptedException {
        List<Long> merchants = bench.seeds.reconciled(PART);
        long items = bench.seeds.rows(PART);
        var sql = new Backdoor(bench.deployment);
        String theirs = "merchant_id BETWEEN %d AND %d".formatted(merchants.getFirst(), merchants.getLast());

        Meter.Cpu before = bench.meter.cpu();
        long start = System.nanoTime();
        sql.execute("UPDATE due_work SET due_at = now() WHERE subject = 'settlement/daily' AND " + theirs);
        String announced = "SELECT coalesce(sum(items), 0) FROM settlement WHERE announced = 'settled' AND " + theirs;
        while (sql.number(announced) < items && System.nanoTime() - start < LIMIT.toNanos()) {
            Thread.sleep(GLANCE);
        }
        long settled = System.nanoTime();
        Meter.Cpu cpu = bench.meter.cpu().since(before);
        Till.expect(items, sql.number(announced));

        String what = String.format(Locale.ROOT, "%,d payments of %,d merchants settled in", items, merchants.size());
        return List.of(
                Figure.seconds(what, settled - start).atMost(15),
                Figure.of("CPU: gateway", cpu.gatewayMs() / 1e3, "s"),
                Figure.of("CPU: database", cpu.databaseMs() / 1e3, "s"));
    }
}
