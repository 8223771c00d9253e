package dev.payonce.gateway.infra.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LookupTest {
    private static final Bulk.Columns<Long> KEY = Bulk.of(Long.class).bigint("n", n -> n);

    @AutoClose
    private final Database database = Database.open(Stage.jdbcUrl());

    @Test
    void eachAskerGetsTheRowsOfItsOwnKindAndKey() {
        Lookup<Long, Long> upTo = numbers("SELECT n, generate_series(1, n) AS value FROM :rows");
        Lookup<Long, Long> square = numbers("SELECT n, n * n AS value FROM :rows");

        Supplier<List<Long>> nine = square.ask(3L);

        assertThat(upTo.rows(List.of(3L, 0L, 1L, 3L)))
                .containsExactly(List.of(1L, 2L, 3L), List.of(), List.of(1L), List.of(1L, 2L, 3L));
        assertThat(nine.get()).containsExactly(9L);
    }

    @Test
    void aKeyThatIsAskedAheadGoesInTheNextReadsTransaction() {
        Lookup<Long, Instant> first = clock();
        Lookup<Long, Instant> second = clock();

        // The reader may happen to be awake between the two, and then takes the first alone.
        Shop.eventually(() -> {
            Supplier<List<Instant>> ahead = first.ask(1L);
            assertThat(second.rows(2L)).hasSize(1).isEqualTo(ahead.get());
        });
    }

    @Test
    void aReadThatFailsLeavesTheNextOneWorking() {
        Lookup<Long, Long> share = numbers("SELECT n, 12 / n AS value FROM :rows");

        assertThatThrownBy(() -> share.rows(0L)).isInstanceOf(DatabaseFailure.class);
        assertThat(share.rows(4L)).containsExactly(3L);
    }

    private Lookup<Long, Long> numbers(String sql) {
        return new Lookup<>(database, KEY.sql(sql), row -> row.number("n"), row -> row.number("value"));
    }

    private Lookup<Long, Instant> clock() {
        return new Lookup<>(
                database, KEY.sql("SELECT n, now() FROM :rows"), row -> row.number("n"), row -> row.time("now"));
    }
}
