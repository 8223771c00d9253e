package dev.payonce.gateway.operations.audit;

import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.database.SqlFile;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.TemplateEngine;

/**
 * Runs the checks in each feature's {@code audit.sql} over one snapshot, so it can run beside a busy gateway. Each is a
 * query for what breaks a promise, written apart from the code that keeps it. It gives a merchant and a number.
 */
public record Audit(Database database) {
    private static final String ROOT = "/dev/payonce/gateway/";
    private static final int EXAMPLES = 5;
    private static final int AT_ONCE = 2;
    // A check reads its tables whole. Doing that in the order of an index would fetch each page once for every row.
    private static final String SETTINGS = "SET work_mem = '128MB'; SET random_page_cost = 8; SET jit = off";

    static final List<String> FEATURES = List.of("""
            acquiring/payment acquiring/payout core/instruction core/ledger core/webhook clearing/reconciliation \
            clearing/settlement storedvalue/account storedvalue/wallet storedvalue/transfer acquiring/voucher \
            acquiring/fx acquiring/compliance storedvalue/offline core/change operations/staff core/merchant""".split(" ", -1));

    /** {@code examples} name a few of the violations, each as the merchant's id and a number. */
    public record Finding(String check, long violations, List<String> examples) {
        public boolean holds() {
            return violations == 0;
        }
    }

    public List<Finding> run() {
        List<String[]> checks = checks().toList();
        var next = new AtomicInteger();
        var findings = new ConcurrentSkipListMap<Integer, Finding>();
        return database.snapshot(first -> {
            String snapshot = Select.on(first, "SELECT pg_export_snapshot()").value(String.class);
            IntStream.range(0, AT_ONCE)
                    .boxed()
                    .gather(Gatherers.mapConcurrent(
                            AT_ONCE,
                            _ -> database.snapshot(handle -> {
                                handle.execute("SET TRANSACTION SNAPSHOT '" + snapshot + "'; " + SETTINGS);
                                for (int at = next.getAndIncrement(); at < checks.size(); at = next.getAndIncrement()) {
                                    findings.put(at, check(handle, checks.get(at)));
                                }
                                return true;
                            })))
                    .forEach(_ -> {});
            return List.copyOf(findings.values());
        });
    }

    static List<Finding> run(Handle handle, Predicate<String> names) {
        return checks().filter(nameAndQuery -> names.test(nameAndQuery[0]))
                .map(nameAndQuery -> check(handle, nameAndQuery))
                .toList();
    }

    private static Stream<String[]> checks() {
        return FEATURES.stream()
                .flatMap(feature -> Arrays.stream(SqlFile.read(Audit.class, ROOT + feature + "/audit.sql")
                                .split("-- check: ", -1))
                        .skip(1))
                .map(check -> check.split("\\R", 2));
    }

    private static Finding check(Handle handle, String[] nameAndQuery) {
        record Violation(String what, long total) {}
        String query = nameAndQuery[1].substring(0, nameAndQuery[1].lastIndexOf(';'));
        List<Violation> found = handle.createQuery("SELECT *, count(*) OVER () AS total FROM (\n" + query
                        + ") v (merchant_id, number) LIMIT " + EXAMPLES)
                .setTemplateEngine(TemplateEngine.NOP)
                .map(Row.mapper(row -> new Violation(row.merchant() + "/" + row.text("number"), row.number("total"))))
                .list();
        return new Finding(
                nameAndQuery[0],
                found.isEmpty() ? 0 : found.getFirst().total(),
                found.stream().map(Violation::what).toList());
    }
}
