package dev.payonce.gateway.infra.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.DatabaseClock;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Rounds are taken by hand, so these count work and never time it. */
class PollerTest {
    private static final Database DATABASE = Database.open(Stage.newDatabase());
    private static final Commits COMMITS = new Commits(DATABASE);
    private static final DatabaseClock CLOCK = new DatabaseClock(DATABASE, InstantSource.system());

    private final List<Job> claimed = new ArrayList<>();
    private final PerKeyLimit limit = new PerKeyLimit();
    private final Poller poller = new Poller(DATABASE, COMMITS, CLOCK, limit, claimed::add);

    @BeforeEach
    void emptyTheQueue() {
        DATABASE.with(handle -> handle.execute("DELETE FROM due_work"));
    }

    @AfterAll
    static void close() {
        CLOCK.close();
        COMMITS.close();
        DATABASE.close();
    }

    @Test
    void aJobBehindAFloodIsClaimedInTheSecondRound() {
        owe("slow", 3000, "1 hour");
        owe("other", 1, "0");

        poller.round();
        poller.round();

        assertThat(claimedByKey()).isEqualTo(Map.of("slow", 64L, "other", 1L));
    }

    @Test
    void aFullKeysBacklogIsSetAsideOnceAndThenTakenOldestFirst() {
        owe("slow", 1000, "1 hour");
        settle(poller);
        assertThat(count("waiting")).isEqualTo(1000 - 64);

        claimed.clear();
        limit.leave("slow");
        limit.leave("slow");
        settle(poller);

        assertThat(claimed).map(Job::subject).containsExactlyInAnyOrder("slow/65", "slow/66");
    }

    @Test
    void everyWaitingKeyIsServedHoweverManyAreFull() {
        for (int limitKey = 10; limitKey < 30; limitKey++) {
            owe("key" + limitKey, 64 + 50 + limitKey, "1 hour");
        }
        settle(poller);

        claimed.clear();
        IntStream.range(10, 30).forEach(limitKey -> limit.leave("key" + limitKey));
        IntStream.range(0, 4).forEach(_ -> poller.round());

        assertThat(claimedByKey())
                .hasSize(20)
                .allSatisfy((_, jobs) -> assertThat(jobs).isOne());
    }

    @Test
    void whatOneNodeSetsAsideAnotherTakesAndNoJobIsClaimedTwice() {
        owe("slow", 100, "1 hour");
        settle(poller);
        settle(new Poller(DATABASE, COMMITS, CLOCK, new PerKeyLimit(), claimed::add));

        assertThat(claimed).hasSize(100).doesNotHaveDuplicates();
        assertThat(count("waiting")).isZero();
    }

    @Test
    void aJobThatIsCommittedLongAfterItsTimeIsStillFound() {
        settle(poller);
        owe("late", 1, "1 day");

        Shop.eventually(() -> {
            poller.round();
            assertThat(claimed).hasSize(1);
        });
    }

    private static void settle(Poller poller) {
        assertThat(IntStream.range(0, 100).anyMatch(_ -> !poller.round())).isTrue();
    }

    private Map<String, Long> claimedByKey() {
        return claimed.stream().collect(Collectors.groupingBy(Job::limitKey, Collectors.counting()));
    }

    private static void owe(String limitKey, int jobs, String since) {
        DATABASE.with(handle -> handle.execute("""
                INSERT INTO due_work (merchant_id, subject, lane, due_at)
                SELECT 1, ? || '/' || n, ?, now() - ?::interval + (n - 1) * interval '1 ms' FROM generate_series(1, ?) n""", limitKey, limitKey, since, jobs));
    }

    private static int count(String condition) {
        return DATABASE.with(handle -> handle.select("SELECT count(*) FROM due_work WHERE " + condition)
                .mapTo(Integer.class)
                .one());
    }
}
