package dev.payonce.gateway.infra.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
    void aKeyThatTheDatabaseRefusesFailsAlone() {
        failsAlone(numbers("SELECT n, 12 / n AS value FROM :rows"), DatabaseFailure.class);
    }

    @Test
    void aRowThatCannotBeReadFailsAlone() {
        failsAlone(
                new Lookup<>(
                        database, KEY.sql("SELECT n FROM :rows"), row -> row.number("n"), row -> 12 / row.number("n")),
                ArithmeticException.class);
    }

    private static void failsAlone(Lookup<Long, Long> twelveOver, Class<?> failure) {
        List<Supplier<List<Long>>> asked =
                Stream.of(4L, 0L, 6L, 1L).map(twelveOver::ask).toList();

        assertThatThrownBy(asked.get(1)::get).isInstanceOf(failure);
        assertThat(Stream.of(0, 2, 3).flatMap(i -> asked.get(i).get().stream())).containsExactly(3L, 2L, 12L);
    }

    private Lookup<Long, Long> numbers(String sql) {
        return new Lookup<>(database, KEY.sql(sql), row -> row.number("n"), row -> row.number("value"));
    }

    private Lookup<Long, Instant> clock() {
        return new Lookup<>(
                database, KEY.sql("SELECT n, now() FROM :rows"), row -> row.number("n"), row -> row.time("now"));
    }
}
