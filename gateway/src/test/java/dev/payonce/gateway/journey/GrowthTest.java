package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

class GrowthTest {
    private static final int PAYMENTS = 150;

    /** Plans are made while the tables are empty, and kept. Rows read are counted, not time. */
    @Test
    void aPaymentReadsNoOtherPaymentsRows() {
        assumeFalse(Stage.onCitus(), "Citus keeps no plans, and its workers count the rows");
        String url = Stage.newDatabase();
        try (var node = Stage.Node.start(url, Stage.LOOPBACK, _ -> _ -> {});
                var shop = new Shop(node, WECHAT)) {
            for (int i = 0; i < PAYMENTS; i++) {
                shop.paid("sale-" + i, WECHAT, "terminal", "till-1");
                shop.refund("refund-" + i, "sale-" + i, 1).expect(201);
            }
        }

        Shop.eventually(() -> Jdbi.create(url).useHandle(handle -> {
            assertThat(handle.select("SELECT n_tup_ins FROM pg_stat_user_tables WHERE relname = 'payment'")
                            .mapTo(Long.class)
                            .one())
                    .isEqualTo(PAYMENTS);
            assertThat(handle.select("""
                            SELECT relname || ' ' || (seq_tup_read + idx_tup_fetch) FROM pg_stat_user_tables
                            WHERE relname IN ('payment', 'instruction', 'event') AND seq_tup_read + idx_tup_fetch > ?""", 25 * PAYMENTS).mapTo(String.class).list())
                    .isEmpty();
        }));
    }
}
