package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Connection;
import dev.payonce.drill.rig.Notice;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Settles a day whose bills are in, and then downloads its items as CSV: one merchant's, or everybody's at once. */
record Settling(Seeds.Part part) implements Scenario {
    private static final Duration LIMIT = Duration.ofMinutes(30);

    /** Where the items are to be had, and how many lines their file has besides. */
    private record Export(String path, int otherLines) {}

    @Override
    public List<Figure> run(Bench bench) throws IOException, InterruptedException {
        List<Long> merchants = bench.seeds.reconciled(part);
        long items = bench.seeds.rows(part);

        Meter.Cpu before = bench.meter.cpu();
        long start = System.nanoTime();
        Export export = part == Seeds.Part.MANY_MERCHANTS ? settleAll(bench, merchants.size()) : settleDemo(bench);
        long settled = System.nanoTime();
        Meter.Cpu cpu = bench.meter.cpu().since(before);
        merchants.forEach(bench.seeds::settled);
        bench.say("Exporting");

        try (var console = Console.signIn(bench.demo)) {
            Meter.Cpu beforeExport = bench.meter.cpu();
            long exporting = System.nanoTime();
            Till.expect(items + export.otherLines(), console.countLines(export.path()));
            long exported = System.nanoTime();
            Meter.Cpu exportCpu = bench.meter.cpu().since(beforeExport);

            String what =
                    String.format(Locale.ROOT, "%,d payments of %,d merchants settled in", items, merchants.size());
            return List.of(
                    Figure.seconds(what, settled - start).atMost(15),
                    Figure.of("CPU: gateway", cpu.gatewayMs() / 1e3, "s"),
                    Figure.of("CPU: database", cpu.databaseMs() / 1e3, "s"),
                    Figure.seconds("exported as CSV in", exported - exporting).atMost(5),
                    Figure.of("CPU of the export: gateway", exportCpu.gatewayMs() / 1e3, "s"),
                    Figure.of("CPU of the export: database", exportCpu.databaseMs() / 1e3, "s"));
        }
    }

    private Export settleAll(Bench bench, int merchants) throws IOException {
        Till.expect(
                merchants,
                settle(bench, "/v1/admin/settlements").required("settlements").asInt());
        return new Export("/v1/admin/settlements/items?made_on=" + LocalDate.now(Seeds.BEIJING), 1);
    }

    private Export settleDemo(Bench bench) throws IOException {
        JsonNode made = settle(bench, "/v1/admin/merchants/" + Seeds.DEMO_MERCHANT + "/settlements")
                .requiredAt("/data/0");
        String id = made.required("id").asString();

        bench.shops
                .first()
                .owe(new Notice("settlement.settled", id, made.required("net").asLong()));
        return new Export("/v1/settlements/" + id + "/items?format=csv", 2);
    }

    private JsonNode settle(Bench bench, String path) throws IOException {
        try (var admin = bench.connectAsAdmin()) {
            Map<String, String> body = Map.of("date", bench.seeds.firstDay(part).toString());
            Connection.Answer<JsonNode> answer = admin.exchange("POST", path, bench.demo.adminKey(), body, LIMIT);
            if (answer.status() != 200) {
                throw new IOException(path + " got " + answer);
            }
            return answer.body();
        }
    }
}
