package dev.payonce.gateway.infra.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.support.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CommitsTest {
    private record Item(long merchant, String name, long value) {
        Item(String name, long value) {
            this(1, name, value);
        }
    }

    private static final Bulk.Columns<Item> COLUMNS = Bulk.of(Item.class)
            .bigint("merchant_id", Item::merchant)
            .text("name", Item::name)
            .bigint("value", Item::value);
    private static final Bulk<Item> CLAIM =
            COLUMNS.insertInto("claim", "ON CONFLICT DO NOTHING RETURNING merchant_id, name");
    private static final Bulk<Item> NOTE = COLUMNS.insertInto("note");

    private static final Bulk<Item> TAKE = COLUMNS.sql("""
            UPDATE stock SET remaining = remaining - (SELECT sum(value) FROM :rows), try = nextval('tries')""");

    private static final Bulk<Item> RAISE = COLUMNS.sql("""
            UPDATE claim c SET value = r.value FROM :rows WHERE c.name = r.name RETURNING r.merchant_id, r.name""");

    private final String jdbcUrl = Stage.newDatabase();
    private final Database database = Database.open(jdbcUrl);

    /** A new one for each test, since it remembers who has failed. */
    private Commits commits;

    @BeforeEach
    void start() {
        commits = new Commits(database);
    }

    @BeforeAll
    void createTables() {
        database.with(handle -> handle.execute("""
                CREATE SEQUENCE tries;
                CREATE TABLE stock (remaining bigint CONSTRAINT guard_stock CHECK (remaining >= 0), try bigint);
                INSERT INTO stock VALUES (3, 0);
                CREATE TABLE claim (merchant_id bigint, name text PRIMARY KEY, value bigint);
                CREATE TABLE note (merchant_id bigint, name text, value bigint CHECK (value >= 0), xid xid8 DEFAULT pg_current_xact_id())"""));
    }

    @AfterAll
    void close() {
        database.close();
    }

    @Test
    void changesThatWaitTogetherShareACommit() {
        List<CompletableFuture<Boolean>> results = together(50, i -> new Change().add(NOTE, new Item("shared", i)));

        assertThat(results).allMatch(CompletableFuture::join);
        assertThat(count("SELECT count(DISTINCT xid::text) FROM note WHERE name = 'shared'"))
                .isEqualTo(1);
    }

    @Test
    void oneBadRowFailsAloneAndTakesItsWholeChangeWithIt() {
        List<CompletableFuture<Boolean>> results = together(
                50, i -> Change.guardedBy(CLAIM, new Item("bad-" + i, i)).add(NOTE, new Item("bad", i == 17 ? -1 : i)));

        assertThatThrownBy(results.remove(17)::join).hasCauseInstanceOf(DatabaseFailure.class);
        assertThat(results).allMatch(CompletableFuture::join);
        assertThat(count("SELECT count(*) FROM claim WHERE name LIKE 'bad-%'")).isEqualTo(49);
        assertThat(count("SELECT count(*) FROM note WHERE name = 'bad'")).isEqualTo(49);
    }

    @Test
    void ofChangesWithOneGuardOnlyTheWinnerWritesAnything() {
        var told = new AtomicInteger();
        IntFunction<Change> contender = i -> Change.guardedBy(CLAIM, new Item("prize", i))
                .add(NOTE, new Item("prize", i))
                .afterCommit(told::incrementAndGet);

        assertThat(together(20, contender).stream().map(CompletableFuture::join))
                .containsOnlyOnce(true);
        assertThat(commits.commit(contender.apply(99))).isFalse();

        assertThat(told).hasValue(1);
        assertThat(count("SELECT count(*) FROM note n JOIN claim c USING (name, value) WHERE name = 'prize'"))
                .isEqualTo(1);
        assertThat(count("SELECT count(*) FROM note WHERE name = 'prize'")).isEqualTo(1);
    }

    @Test
    void aCrowdAtSomethingThatHasRunOutCostsFewTransactionsAndStopsNobodyElse() {
        List<CompletableFuture<Boolean>> results = together(
                128,
                i -> i % 8 == 7
                        ? new Change().add(NOTE, new Item("bystander", i))
                        : new Change().add(TAKE, new Item("", 1)).drawsOn("stock"));

        assertThat(results).filteredOn(CompletableFuture::join).hasSize(3 + 16);
        assertThat(count("SELECT count(*) FROM note WHERE name = 'bystander'")).isEqualTo(16);
        assertThat(count("SELECT count(DISTINCT xid::text) FROM note WHERE name = 'bystander'"))
                .isEqualTo(1);
        assertThat(count("SELECT last_value FROM tries")).isLessThan(16);
    }

    @Test
    void aLockedRowFailsAloneEvenAmongItsOwnMerchantsChanges() {
        commits.commit(Change.guardedBy(CLAIM, new Item("locked", 0)));
        IntFunction<Change> change = i -> i == 0
                ? Change.guardedBy(RAISE, new Item("locked", 1))
                : new Change().add(NOTE, new Item(i % 4, "beside a lock", i));
        try (Handle psql = Jdbi.open(jdbcUrl)) {
            psql.begin().execute("SELECT FROM claim WHERE name = 'locked' FOR UPDATE");

            List<CompletableFuture<Boolean>> first = together(20, change);
            assertThatThrownBy(first.removeFirst()::join).hasMessageContaining("lock timeout");
            assertThat(first).allMatch(CompletableFuture::join);

            psql.rollback();
        }
        assertThat(count("SELECT count(*) FROM note WHERE name = 'beside a lock'"))
                .isEqualTo(19);
        assertThat(commits.commit(change.apply(0))).isTrue();
    }

    @Test
    void aMerchantWhoseEveryChangeIsRefusedCostsTheOthersFewTransactions() {
        List<CompletableFuture<Boolean>> results = together(
                200,
                i -> new Change().add(NOTE, i % 2 == 0 ? new Item(7, "refused", -1) : new Item(i % 16, "sound", i)));

        assertThat(results)
                .filteredOn(result -> result.exceptionally(_ -> false).join())
                .hasSize(100);
        assertThat(count("SELECT count(DISTINCT xid::text) FROM note WHERE name = 'sound' AND merchant_id <> 7"))
                .isLessThanOrEqualTo(3);
    }

    @Test
    void aStepThatFailsAfterItsCommitFailsNobody() {
        List<CompletableFuture<Boolean>> results = together(
                3,
                i -> new Change()
                        .add(NOTE, new Item("after", i))
                        .afterCommit(() -> List.of().getFirst()));

        assertThat(results).allMatch(CompletableFuture::join);
    }

    @Test
    void textSurvivesBeingSentInAnArray() {
        List<String> texts = List.of("NULL", "{a,b}", "\"\\", "'); DROP TABLE note; --", " 奶茶 🧋 ", "");
        texts.forEach(text -> commits.commit(new Change().add(NOTE, new Item(text, 777))));

        List<String> stored = database.with(handle -> handle.select("SELECT name FROM note WHERE value = 777")
                .mapTo(String.class)
                .list());
        assertThat(stored).containsExactlyInAnyOrderElementsOf(texts);
    }

    /** Submits from inside an earlier commit's callback, while the one writer is busy, so that all wait together. */
    private List<CompletableFuture<Boolean>> together(int count, IntFunction<Change> change) {
        var results = new ArrayList<CompletableFuture<Boolean>>();
        commits.commit(new Change()
                .afterCommit(
                        () -> IntStream.range(0, count).forEach(i -> results.add(commits.submit(change.apply(i))))));
        return results;
    }

    private long count(String sql) {
        return database.with(handle -> handle.select(sql).mapTo(Long.class).one());
    }
}
