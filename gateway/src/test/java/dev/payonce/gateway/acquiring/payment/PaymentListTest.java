package dev.payonce.gateway.acquiring.payment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows are written straight to a database of their own, a hundred to each millisecond. A page scans 20,000. */
class PaymentListTest {
    private static final int ROWS = 45_000;
    private static final Stage.Node NODE = Stage.Node.start(Stage.newDatabase(), Stage.LOOPBACK, _ -> _ -> {});
    private static final Shop SHOP = new Shop(NODE);

    @BeforeAll
    static void fill() {
        for (int first = 0; first < ROWS; first += 1000) {
            int from = first;
            SHOP.areas.infra.database.with(handle -> handle.execute("""
                    INSERT INTO payment (merchant_id, order_no, version, status, closing, amount, currency, due,
                        due_currency, subject,
                                         store, terminal, checkout, accepted_at, expires_at, sale_tag)
                    SELECT ?, to_char(n, 'FM00000'), 1, CASE WHEN n % 2 = 0 THEN 'closed' ELSE 'accepted' END,
                           n % 2 = 0, 1850, 'CNY', 1, 'CNY', 'tea', 'store' || n % 3,
                           CASE WHEN n IN (3, 4999, 5000, 24999, 25000, 25001) THEN 'rare' END, true,
                           timestamptz '2026-01-01Z' + n / 100 * interval '1 ms', now(), ''
                    FROM generate_series(?, ?) n""", SHOP.id.value(), from, from + 999));
        }
    }

    @AfterAll
    static void stop() {
        SHOP.close();
        NODE.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 100, 200})
    void pagesHaveNoGapOrRepeatWithinOneMillisecond(int limit) {
        assertThat(numbers("from=2026-01-01T00:00:00.001Z&to=2026-01-01T00:00:00.004Z&limit=" + limit))
                .isEqualTo(IntStream.range(100, 400).boxed().toList().reversed());
    }

    @Test
    void filtersCombineAndTimesMayHaveAnOffset() {
        assertThat(numbers("status=closed&store=store0&to=2026-01-01T08:00:00.001+08:00&limit=5"))
                .isEqualTo(IntStream.range(0, 100)
                        .filter(n -> n % 6 == 0)
                        .boxed()
                        .toList()
                        .reversed());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 50})
    void rareMatchesAreAllFoundOnEitherSideOfWhereAScanEnds(int limit) {
        assertThat(numbers("terminal=rare&limit=" + limit)).containsExactly(25_001, 25_000, 24_999, 5000, 4999, 3);
    }

    @Test
    void aPageWithNoMatchStillLeadsOnToTheEnd() {
        Answer first = SHOP.api.get("/v1/payments?terminal=none").expect(200);
        assertThat(first.list("data")).isEmpty();
        assertThat(first.get("next")).isNotNull();
        assertThat(numbers("terminal=none")).isEmpty();
    }

    @Test
    void aCursorFromTheFarFutureStartsAtTheNewest() {
        Answer page = SHOP.api.get("/v1/payments?cursor=999999999999999_a").expect(200);
        assertThat(page.list("data")).hasSize(50);
        assertThat(page.get("/data/0/order_no")).isEqualTo("44999");
    }

    private static List<Integer> numbers(String query) {
        return SHOP.api.all("/v1/payments?" + query).stream()
                .map(payment -> Integer.valueOf(payment.required("order_no").asString()))
                .toList();
    }
}
