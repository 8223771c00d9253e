package dev.payonce.gateway.core.server;

import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.http.Problems;
import dev.payonce.gateway.support.Shop;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Closing it asserts that, since it was made, the shop gained no record and the server logged no stack trace. */
final class Unharmed extends Handler implements AutoCloseable {
    private final Queue<Throwable> traces = new ConcurrentLinkedQueue<>();
    private final Shop shop;
    private final long recordsBefore;

    Unharmed(Shop shop) {
        this.shop = shop;
        recordsBefore = records();
        Logger.getLogger("").addHandler(this);
    }

    @Override
    public void publish(LogRecord entry) {
        String source = String.valueOf(entry.getLoggerName());
        if (entry.getThrown() != null && (source.startsWith("io.helidon") || source.equals(Problems.class.getName()))) {
            traces.add(entry.getThrown());
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        Logger.getLogger("").removeHandler(this);
        assertThat(traces).isEmpty();
        assertThat(records()).as("records").isEqualTo(recordsBefore);
    }

    private long records() {
        return shop.trades(WECHAT).size()
                + shop.areas.infra.database.with(handle -> Stream.of(
                                "payment", "instruction", "event", "webhook_endpoint")
                        .mapToLong(table -> handle.select(
                                        "SELECT count(*) FROM " + table + " WHERE merchant_id = ?", shop.id.value())
                                .mapTo(Long.class)
                                .one())
                        .sum());
    }
}
