package dev.payonce.drill.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.drill.rig.Json;
import dev.payonce.drill.rig.Notice;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.JsonNode;

/** Paid payments, written straight into the database, each part once a run: making millions through the API would take hours. */
final class Seeds {
    static final long DEMO_MERCHANT = 1;

    static final ZoneId BEIJING = ZoneId.of("Asia/Shanghai");
    private static final int MERCHANTS = 10_000;
    private static final List<String> TABLES =
            List.of("event", "instruction", "evidence", "payment", "ledger_entry", "delivery", "request_trace");
    static final String HEADER = "交易时间,公众账号ID,商户号,特约商户号,设备号,微信订单号,商户订单号,用户标识,交易类型,交易状态,付款银行,货币种类,"
            + "应结订单金额,代金券金额,微信退款单号,商户退款单号,退款金额,充值券退款金额,退款类型,退款状态,商品名称,商户数据包,手续费,费率,订单金额,申请退款金额,费率备注\n";
    static final String FOOTER = "总交易单数,应结订单总金额,退款总金额,充值券退款总金额,手续费总金额,订单总金额,申请退款总金额\n";

    /** All but the last two are the demo merchant's. Each of those has merchants of its own. */
    enum Part {
        /** Its events have their real length, and have not been delivered. */
        UNANNOUNCED(100_000, 2, 1, 1),
        HISTORY(3_000_000, 32, 30, 2),
        YESTERDAY(1_000_000, 1, 1, 3),
        MANY_MERCHANTS(1_000_000, 2, 1, 4),
        MORE_MERCHANTS(1_000_000, 2, 1, 5);

        private final int rows;
        private final int daysAgo;
        private final int days;
        /** Keeps the parts' numbers apart. */
        private final int series;

        Part(int rows, int daysAgo, int days, int series) {
            this.rows = rows;
            this.daysAgo = daysAgo;
            this.days = days;
            this.series = series;
        }

        boolean isSpread() {
            return this == MANY_MERCHANTS || this == MORE_MERCHANTS;
        }
    }

    private record Bill(long rows, long confirmed, long differing) {}

    final LocalDate yesterday = LocalDate.now(BEIJING).minusDays(1);
    private final Set<Part> seeded = EnumSet.noneOf(Part.class);
    private final Set<Long> settled = new HashSet<>();
    private final Bench bench;
    private final Backdoor sql;
    private final Map<Part, List<Long>> merchants = new EnumMap<>(Part.class);
    private boolean billIsIn;

    Seeds(Bench bench) {
        this.bench = bench;
        sql = new Backdoor(bench.deployment);
    }

    int rows(Part part) {
        return bench.sizes.of(part.rows);
    }

    long stored() throws IOException {
        return sql.number("SELECT count(*) FROM payment");
    }

    /** Five million. */
    void requireAll() throws IOException, InterruptedException {
        require(Part.HISTORY, Part.YESTERDAY, Part.MANY_MERCHANTS);
    }

    void require(Part... wanted) throws IOException, InterruptedException {
        List<Part> parts = Stream.of(wanted).filter(seeded::add).toList();
        if (parts.isEmpty()) {
            return;
        }
        long rows = parts.stream().mapToLong(this::rows).sum();
        bench.say(String.format(Locale.ROOT, "Seeding %,d paid payments by SQL", rows));
        var inserts = new ArrayList<String>();
        for (Part part : parts) {
            if (part.isSpread()) {
                merchants.put(part, newMerchants(part));
            }
            for (String insert : Backdoor.script("payments")) {
                inserts.add(over(part, insert));
            }
        }
        if (rows > stored()) {
            withoutIndexes(inserts);
        } else {
            sql.executeAll(inserts);
        }
        // By the time that there are so many, the database has done this by itself.
        bench.say("Vacuuming");
        sql.executeAll(TABLES.stream().map(table -> "VACUUM (ANALYZE) " + table).toList());
        sql.execute("CHECKPOINT");
        bench.say("Seeded");
    }

    private List<Long> newMerchants(Part part) throws IOException {
        int count = Math.min(bench.sizes.of(MERCHANTS), rows(part));
        return sql
                .texts("INSERT INTO merchant (name) SELECT 'seeded%d-' || generate_series(1, %d) RETURNING id"
                        .formatted(part.series, count))
                .stream()
                .map(Long::valueOf)
                .toList();
    }

    private List<Long> merchantsOf(Part part) {
        return merchants.getOrDefault(part, List.of(DEMO_MERCHANT));
    }

    private void withoutIndexes(List<String> inserts) throws IOException, InterruptedException {
        List<String> creations = indexes("pg_get_indexdef(indexrelid)", "");
        List<String> keys =
                indexes("format('ALTER TABLE %s ADD PRIMARY KEY USING INDEX %s', tbl, idx)", "AND indisprimary");
        sql.executeAll(indexes(
                "format(CASE WHEN indisprimary THEN 'ALTER TABLE %s DROP CONSTRAINT %s' ELSE 'DROP INDEX %2$s' END, tbl, idx)",
                ""));
        sql.executeAll(inserts);
        bench.say("Building the indexes");
        sql.executeAll(creations);
        sql.executeAll(keys);
    }

    private List<String> indexes(String statement, String which) throws IOException {
        return sql.texts("""
        SELECT %s FROM pg_index, LATERAL (SELECT indrelid::regclass, indexrelid::regclass) named (tbl, idx)
        WHERE tbl::text IN ('%s') %s ORDER BY tbl::text, idx::text""".formatted(statement, String.join("', '", TABLES), which));
    }

    /** The statement, with the part's payments in scope as {@code sale}. */
    private String over(Part part, String statement) throws IOException {
        Instant start = firstDay(part).atStartOfDay(BEIJING).toInstant();
        return (Backdoor.script("sale").getFirst() + statement)
                .replace(":rows", Integer.toString(rows(part)))
                .replace(":series", Integer.toString(part.series))
                .replace(":start", "timestamptz '" + start + "'")
                .replace(":days", Integer.toString(part.days))
                .replace(
                        ":stamp", "'0" + Long.toString(start.toEpochMilli(), 36).toUpperCase(Locale.ROOT) + "'")
                .replace(":first_merchant", Long.toString(merchantsOf(part).getFirst()))
                .replace(":merchants", Integer.toString(merchantsOf(part).size()))
                .replace(":announced", Boolean.toString(part != Part.UNANNOUNCED))
                .replace(":date", "date '" + firstDay(part) + "'");
    }

    LocalDate firstDay(Part part) {
        return yesterday.minusDays(part.daysAgo - 1L);
    }

    List<Notice> unannounced() throws IOException {
        return sql.texts(over(Part.UNANNOUNCED, "SELECT order_no || ' ' || amount FROM sale")).stream()
                .map(row -> row.split(" ", -1))
                .map(row -> new Notice("payment.paid", row[0], Long.parseLong(row[1])))
                .toList();
    }

    /** Makes the webhooks of {@link #unannounced} due, in one commit. */
    void announce() throws IOException {
        sql.execute(over(Part.UNANNOUNCED, Backdoor.script("webhooks").getFirst()));
    }

    /** Writes the demo merchant's bill for yesterday, gzipped as WeChat Pay serves it. */
    Path bill() throws IOException {
        Path file = bench.deployment.data().resolve("bill.csv.gz");
        List<String> script = Backdoor.script("bill");
        sql.execute(over(Part.YESTERDAY, script.get(0)));
        try (var out = new BufferedOutputStream(new GZIPOutputStream(Files.newOutputStream(file), 1 << 16), 1 << 16)) {
            out.write(HEADER.getBytes(UTF_8));
            sql.copy(over(Part.YESTERDAY, script.get(1)), out);
            out.write(FOOTER.getBytes(UTF_8));
            sql.copy(over(Part.YESTERDAY, script.get(2)), out);
        }
        return file;
    }

    /** Uploads that bill, every row of which must confirm a payment. */
    void reconcile(Path bill) throws IOException, InterruptedException {
        try (var console = Console.signIn(bench.demo)) {
            JsonNode answer = console.post("/v1/bills?date=" + yesterday, HttpRequest.BodyPublishers.ofFile(bill));
            Till.expect(
                    new Bill(rows(Part.YESTERDAY), rows(Part.YESTERDAY), 0),
                    Json.MAPPER.treeToValue(answer, Bill.class));
        }
        billIsIn = true;
    }

    /** The part's merchants, once their payments are confirmed and their fund statements are in. */
    List<Long> reconciled(Part part) throws IOException, InterruptedException {
        require(part);
        if (part.isSpread()) {
            for (String statement : Backdoor.script("confirmations")) {
                sql.execute(over(part, statement));
            }
        } else if (!billIsIn) {
            reconcile(bill());
        }
        sql.execute(over(part, Backdoor.script("funds").getFirst()));
        sql.execute("VACUUM (ANALYZE) bill, confirmation, merchant, due_work");
        bench.say("Reconciled");
        return merchantsOf(part);
    }

    void settled(long merchant) {
        settled.add(merchant);
    }

    boolean isSettled(long merchant) {
        return settled.contains(merchant);
    }
}
