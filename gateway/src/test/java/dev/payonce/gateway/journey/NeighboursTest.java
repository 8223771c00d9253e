package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What one merchant's trouble costs another. {@code ./payonce bench --only neighbours} times the same. */
@Audited
@Execution(ExecutionMode.CONCURRENT)
class NeighboursTest {
    @Test
    void refundsOfALockedPaymentFailAloneAndSucceedOnceItIsFree() {
        try (var locked = new Shop(WECHAT);
                var other = new Shop(WECHAT);
                Handle psql = Jdbi.open(Stage.jdbcUrl())) {
            locked.paid("tea", WECHAT);
            psql.begin().execute("SELECT FROM payment WHERE merchant_id = ? FOR UPDATE", locked.id.value());

            List<Answer> answers = atOnce(
                    23, i -> i < 3 ? locked.refund("back", "tea", 100) : (i % 2 == 0 ? locked : other).pay("cake" + i));

            assertThat(answers.subList(0, 3)).allMatch(answer -> answer.status() == 504);
            assertThat(answers.subList(3, 23)).allMatch(answer -> answer.status() == 201);
            psql.rollback();
            locked.refund("back", "tea", 100).expect(201);
            locked.awaitRefund("back", "succeeded");
        }
    }

    @Test
    void longJobsThatCannotEndKeepNoOtherMerchantFromItsOwn() {
        try (var busy = new Shop();
                var other = new Shop();
                Handle psql = Jdbi.open(Stage.jdbcUrl())) {
            Map<String, Object> batch = fields("batch_no", "spring", "count", 2, "amount", 500, "currency", "CNY");
            busy.api.post("/v1/voucher-batches", batch).expect(201);
            psql.begin().execute("UPDATE voucher_batch SET disabled = false WHERE merchant_id = ?", busy.id.value());
            var answers = new ConcurrentLinkedQueue<Answer>();
            IntStream.range(0, 40)
                    .forEach(_ ->
                            Thread.startVirtualThread(() -> answers.add(busy.api.post("/v1/voucher-batches", batch))));

            // Two run, and 32 wait.
            eventually(() -> assertThat(answers).hasSize(6));
            assertThat(answers)
                    .allMatch(answer -> answer.expect(503).get("detail").contains("long jobs"));
            other.api.post("/v1/voucher-batches", batch).expect(201);

            psql.rollback();
            eventually(() -> assertThat(answers)
                    .filteredOn(answer -> answer.status() == 200)
                    .hasSize(34));
        }
    }

    @Test
    void aPaymentWithManyRefundsStillHasItsMetadata() {
        try (var shop = new Shop(WECHAT)) {
            shop.paid("tea", WECHAT, "metadata", fields("table", "8"));
            Stream.of("r1", "r2").forEach(no -> shop.refund(no, "tea", 100).expect(201));
            Stream.of("r1", "r2").forEach(no -> shop.awaitRefund(no, "succeeded"));

            assertThat(shop.payment("tea").get("/metadata/table")).isEqualTo("8");
            assertThat(shop.api.get("/v1/payments").get("/data/0/metadata/table"))
                    .isEqualTo("8");
        }
    }
}
