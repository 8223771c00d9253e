package dev.payonce.gateway.infra.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.payonce.gateway.support.Stage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

/** The schema can be distributed by merchant, and on Citus it is. */
class DistributionTest {
    private static final String BY_MERCHANT = " IN (" + Citus.BY_MERCHANT + ")";

    @Test
    void onlyTablesThatDoNotGrowWithTradeStayOnTheCoordinator() {
        assertThat(names(Stage.jdbcUrl(), """
                        SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND oid NOT""" + BY_MERCHANT)).containsExactlyInAnyOrder("""
                        activity alert_destination alert_notice api_key calendar_day channel exchange_rate
                        flyway_schema_history handover handover_signature installation merchant node_reading place
                        rule_change rule_change_head rule_state sanctions_file sign_in_tries staff_session staff_user
                        restore retired_key switch webhook_endpoint""".split("\\s+"));
    }

    @Test
    void everyUniqueKeyOfAGrowingTableStartsWithTheMerchant() {
        String keys = "SELECT indexrelid::regclass FROM pg_index WHERE indisunique AND indrelid" + BY_MERCHANT;

        assertThat(names(Stage.jdbcUrl(), keys)).contains("payment_pkey", "instruction_pay_code");
        assertThat(names(Stage.jdbcUrl(), keys + " AND indkey[0] <> 1")).isEmpty();
    }

    @Test
    void noForeignKeyCrossesBetweenTheCoordinatorAndTheWorkers() {
        assertThat(names(Stage.jdbcUrl(), """
                        SELECT conname FROM pg_constraint WHERE contype = 'f' AND (conrelid %1$s) <> (confrelid %1$s)""".formatted(BY_MERCHANT))).isEmpty();
    }

    @Test
    void severalNodesCanBeTheFirstToStart() {
        String url = Stage.emptyDatabase();

        IntStream.range(0, 4)
                .mapToObj(_ -> url)
                .gather(Gatherers.mapConcurrent(4, Database::open))
                .forEach(Database::close);

        assertThat(names(url, "SELECT version FROM flyway_schema_history WHERE success"))
                .contains("1")
                .doesNotHaveDuplicates();
        if (Stage.onCitus()) {
            assertDistributedTogether(url);
        }
    }

    @Test
    void aTableThatComesLaterIsDistributedWithItsRowsAtTheNextStart() {
        assumeTrue(Stage.onCitus(), "Only Citus distributes tables");
        String url = Stage.emptyDatabase();
        Database.open(url).close();
        Jdbi.create(url).useHandle(handle -> handle.execute("""
                CREATE TABLE later (merchant_id bigint PRIMARY KEY); INSERT INTO later VALUES (7);
                CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON later EXECUTE FUNCTION refuse_change()"""));

        Database.open(url).close();

        assertDistributedTogether(url);
        assertThat(names(url, "SELECT merchant_id FROM later")).containsExactly("7");
    }

    /** Workers commit one after the other, so nothing is promised about two merchants. */
    @Test
    void aSnapshotHoldsAllOfAMerchantsChangeOrNoneOfIt() {
        Bulk.Columns<Long> row = Bulk.of(Long.class).bigint("merchant_id", merchant -> merchant);
        Bulk<Long> debit = row.sql("UPDATE debit t SET n = n + 1 FROM :rows WHERE t.merchant_id = r.merchant_id");
        Bulk<Long> credit = row.sql("UPDATE credit t SET n = n + 1 FROM :rows WHERE t.merchant_id = r.merchant_id");
        String url = Stage.emptyDatabase();
        Database.open(url).close();
        Jdbi.create(url).useHandle(handle -> handle.execute("""
                CREATE TABLE debit AS SELECT generate_series(1, 8)::bigint AS merchant_id, 0 AS n;
                CREATE TABLE credit AS TABLE debit"""));

        try (Database database = Database.open(url);
                var commits = new Commits(database)) {
            database.snapshot(handle -> {
                List<String> before = counts(handle, "debit");
                for (int round = 0; round < 10; round++) {
                    List<CompletableFuture<Boolean>> batch = LongStream.rangeClosed(1, 8)
                            .mapToObj(merchant -> commits.submit(
                                    new Change().add(debit, merchant).add(credit, merchant)))
                            .toList();
                    database.snapshot(
                            racing -> assertThat(counts(racing, "debit")).isEqualTo(counts(racing, "credit")));
                    assertThat(batch).allMatch(CompletableFuture::join);
                }
                return assertThat(counts(handle, "credit")).isEqualTo(before);
            });
            assertThat(names(url, "SELECT n FROM credit")).hasSize(8).containsOnly("10");
        }
    }

    private static List<String> counts(Handle handle, String table) {
        return handle.select("SELECT n FROM " + table + " ORDER BY merchant_id")
                .mapTo(String.class)
                .list();
    }

    private static void assertDistributedTogether(String url) {
        assertThat(names(url, "SELECT logicalrelid FROM pg_dist_partition"))
                .containsExactlyInAnyOrderElementsOf(names(url, Citus.BY_MERCHANT));
        assertThat(names(url, "SELECT DISTINCT colocationid FROM pg_dist_partition"))
                .hasSize(1);
    }

    private static List<String> names(String url, String query) {
        return Jdbi.create(url)
                .withHandle(handle -> handle.select(query).mapTo(String.class).list());
    }
}
