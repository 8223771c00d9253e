package dev.payonce.gateway.clearing.reconciliation;

import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.support.Stage;
import java.time.Instant;
import java.time.LocalDate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

/** The statistics know one other merchant, and nothing of the one whose bills come. Rows read are counted, not time. */
class StaleStatisticsTest {
    private static final int ROWS = 1000;
    private static final String HEADER = "交易时间,公众账号ID,商户号,特约商户号,设备号,微信订单号,商户订单号,用户标识,交易类型,交易状态,付款银行,货币种类,"
            + "应结订单金额,代金券金额,微信退款单号,商户退款单号,退款金额,充值券退款金额,退款类型,退款状态,商品名称,商户数据包,手续费,费率,订单金额,申请退款金额,费率备注\n";
    private static final String FOOTER = "总交易单数,应结订单总金额,退款总金额,充值券退款总金额,手续费总金额,订单总金额,申请退款总金额\n";

    @Test
    void billsInARowReadRowsInProportionToTheirOwn() {
        assumeFalse(Stage.onCitus(), "Its workers count the rows");
        String url = Stage.newDatabase();
        try (Handle server = Jdbi.open(url)) {
            try (var node = Stage.Node.start(url, Stage.LOOPBACK, _ -> _ -> {});
                    var known = new Office(node, WECHAT);
                    var unknown = new Office(node, WECHAT)) {
                LocalDate first = Beijing.date(Instant.now()).minusDays(9);
                reconcile(server, known, first, 10);
                server.execute("ANALYZE");

                first.datesUntil(first.plusDays(4)).forEach(date -> reconcile(server, unknown, date, ROWS));

                assertThat(unknown.select(
                                "SELECT kind || ' ' || count(*) FROM discrepancy WHERE merchant_id = ? GROUP BY kind"))
                        .contains("theirs_only " + 4 * ROWS);
            }
            // A session reports what it has read when it ends.
            eventually(() -> assertThat(count(server, "numbackends")).isEqualTo(1));
            assertThat(count(server, "tup_inserted")).isGreaterThan(20 * ROWS);
            // About 300,000 with the catalogue's, and over 25,000,000 if any one step loops.
            assertThat(count(server, "tup_returned")).isLessThan(2 * ROWS * ROWS);
        }
    }

    /** A third each: payments that the bill confirms, payments that it lacks, and rows that are not ours. */
    private static void reconcile(Handle server, Office office, LocalDate date, int rows) {
        String payee = office.shop.payee(WECHAT);
        server.createUpdate("""
                        WITH sale AS (SELECT :day || 'N' || lpad(n::text, 6, '0') AS no FROM generate_series(1, :sales) n),
                        paid AS (
                            INSERT INTO payment (merchant_id, order_no, version, status, closing, amount, currency, due, due_currency,
                                subject, checkout, accepted_at, expires_at, paid_at, sale_tag)
                            SELECT :merchant, no, 2, 'paid', false, 100, 'CNY', 100, 'CNY', 'tea', false, :at, :at, :at, '' FROM sale)
                        INSERT INTO instruction (merchant_id, no, reference, ask, amount, currency, channel_id, provider, payee,
                            recorded_at, state, since, charged)
                        SELECT :merchant, no, no, 'pay_code', 100, 'CNY', 1, 'wechat', :payee, :at, 'succeeded', :at, true FROM sale""")
                .bind("day", "P" + date.toEpochDay())
                .bind("sales", 2 * rows)
                .bind("merchant", office.shop.id.value())
                .bind("payee", payee)
                .bind("at", Beijing.start(date).plusSeconds(3600))
                .execute();
        String row = "`" + date + " 01:00:00,`wx,`" + payee
                + ",`0,`,`42%1$s,`%1$s,`o,`MICROPAY,`SUCCESS,`OTHERS,`CNY,`1.00,`0.00,"
                + "`0,`0,`0.00,`0.00,`,`,`tea,`,`0.00000,`0.60%%,`1.00,`0.00,`\n";
        String bill = IntStream.rangeClosed(1, rows)
                .mapToObj(n -> date.toEpochDay() + "N%06d".formatted(n))
                .map(no -> row.formatted("P" + no) + row.formatted("X" + no))
                .collect(Collectors.joining(
                        "", HEADER, FOOTER + "`%1$d,`%1$d.00,`0.00,`0.00,`0.00,`%1$d.00,`0.00\n".formatted(2 * rows)));

        assertThat(office.upload(bill.getBytes(UTF_8), date).expect(201).get("confirmed"))
                .isEqualTo("" + rows);
    }

    private static long count(Handle server, String column) {
        return Select.on(server, "SELECT " + column + " FROM pg_stat_database WHERE datname = current_database()")
                .value(Long.class);
    }
}
