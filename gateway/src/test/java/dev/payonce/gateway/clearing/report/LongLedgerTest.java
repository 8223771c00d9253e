package dev.payonce.gateway.clearing.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Shop;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A ledger of two days, whose closed hours are read from their sums. */
@Audited
class LongLedgerTest {
    private static final String ENTRIES = "/v1/ledger/entries?account=bank&limit=7";

    @AutoClose
    private final Shop shop = new Shop();

    @Test
    void totalsAndStatementsAreExactAtAnyMomentAndAfterALateEntry() {
        // Entry n is of n fen. They come in pairs, 50 minutes apart.
        post("generate_series(1, 100) n", "timestamptz '2020-01-01Z' + (n - 1) / 2 * interval '50 minutes'", "at");
        assertThat(bankDebits("2020-01-01T02:30:00Z")).isEqualTo(21);
        assertThat(bankDebits("2020-01-01T02:30:01Z")).isEqualTo(36);
        assertThat(summedEntries()).isEqualTo(100);

        post("(SELECT 1000 AS n) one", "timestamptz '2020-01-01 00:10Z'", "now()");

        assertThat(bankDebits("2020-01-01T00:10:00Z")).isEqualTo(3);
        assertThat(bankDebits("2021-01-01T00:00:00Z")).isEqualTo(6050);
        List<JsonNode> all = shop.api.all(ENTRIES);
        assertThat(all).hasSize(101);
        long balance = 0;
        for (int at = 0; at < all.size(); at++) {
            balance += all.get(at).required("debit").asLong();
            assertThat(all.get(at).required("balance").asLong()).isEqualTo(balance);
            assertThat(all.get(at).required("position").asInt()).isEqualTo(at + 1);
        }
        assertThat(all.get(2).required("debit").asLong()).isEqualTo(1000);
        assertThat(shop.api.all(ENTRIES + "&from=2020-01-01T02:20:00Z&to=2020-01-01T10:10:00Z"))
                .isEqualTo(all.subList(7, 27));
    }

    private void post(String numbers, String postedAt, String writtenAt) {
        shop.areas.infra.database.with(
                handle -> handle.execute("""
                INSERT INTO ledger_entry (merchant_id, subject, kind, debit, credit, amount, currency, posted_at, written_at)
                SELECT ?, 'bill/' || n, 'adjustment', 'bank', 'write_offs', n, 'CNY', at, %s
                FROM %s, LATERAL (SELECT %s AS at) posted""".formatted(writtenAt, numbers, postedAt), shop.id.value()));
    }

    private long summedEntries() {
        return shop.areas.infra.database.with(
                handle -> handle.select("SELECT sum(entries) FROM ledger_hour WHERE merchant_id = ?", shop.id.value())
                        .mapTo(Long.class)
                        .one());
    }

    private long bankDebits(String to) {
        return shop.api
                .all("/v1/ledger/trial-balance?to=" + to)
                .getFirst()
                .required("debits")
                .asLong();
    }
}
