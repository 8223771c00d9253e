package dev.payonce.drill.bench;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.payonce.drill.rig.Connection;
import dev.payonce.drill.rig.Connection.Answer;
import dev.payonce.drill.rig.Connection.RefusedException;
import dev.payonce.drill.rig.Order;
import dev.payonce.drill.rig.Provider;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Makes each call as a till does, and fails on any answer that a healthy gateway would not give. */
final class Till implements AutoCloseable {
    static final String PAYMENTS = "/v1/payments";

    private static final int MAX_TRIES = 30;
    private static final Duration SHED_PAUSE = Duration.ofSeconds(1);

    /** What payments, refunds and transfers have in common. */
    record Resource(@JsonAlias("transfer_no") String orderNo, String status, long amount) {}

    final Connection connection;
    final String terminal;
    private final LongAdder shed;

    /** {@code shed} counts the requests that got 429 or 503, and were sent again. */
    Till(Connection connection, String terminal, LongAdder shed) {
        this.connection = connection;
        this.terminal = terminal;
        this.shed = shed;
    }

    /** Sells something at the shop, and returns once the provider has taken the money. */
    Order sell(Journal journal, Shop shop, Provider provider) throws IOException, InterruptedException {
        Order order = Order.random(provider, terminal, journal.nextSerial());
        connection.actAs(shop.key);
        pay(order);
        journal.paid(provider, new Journal.Sale(shop, order));
        return order;
    }

    /** Returns once the payment is paid, waiting for it if the first answer is only "accepted". */
    void pay(Order order) throws IOException, InterruptedException {
        Answer<Resource> answer = send(PAYMENTS, order);
        if (answer.equals(about(order, 201, "accepted"))) {
            expect(about(order, 200, "paid"), send(PAYMENTS + "/" + order.orderNo() + "?wait=30", null));
        } else {
            expect(about(order, 201, "paid"), answer);
        }
    }

    /** A POST, or with no body a GET. */
    Answer<Resource> send(String path, @Nullable Object body) throws IOException, InterruptedException {
        return send(path, body, Resource.class);
    }

    <T> Answer<T> send(String path, @Nullable Object body, Class<T> type) throws IOException, InterruptedException {
        for (int tries = 1; ; tries++) {
            try {
                return body == null ? connection.get(path, type) : connection.post(path, body, type);
            } catch (RefusedException e) {
                if (!e.isShed() || tries == MAX_TRIES) {
                    throw e;
                }
                shed.increment();
                Thread.sleep(SHED_PAUSE);
            }
        }
    }

    static Answer<Resource> about(Order order, int httpStatus, String status) {
        return new Answer<>(httpStatus, new Resource(order.orderNo(), status, order.amount()));
    }

    static void expect(Object expected, Object actual) throws IOException {
        if (!actual.equals(expected)) {
            throw new IOException("expected " + expected + " but got " + actual);
        }
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }
}
