package dev.payonce.drill.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.standardwebhooks.Webhook;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReceiverTest {
    private static final String SECRET = "whsec_dGhlIHNob3AncyBzZWNyZXQ=";
    private static final String OTHER_SECRET = "whsec_YW5vdGhlciBzZWNyZXQ=";
    private static final Notice PAID = new Notice("payment.paid", "tea", 1850);
    private static final String EVENT = """
            {"type": "payment.paid", "data": {"order_no": "tea", "amount": 1850, "subject": "奶茶"}}""";

    @Test
    void onlyVerifiedDeliveriesAreHeardAndEachIsCounted() throws Exception {
        try (var receiver = new Receiver()) {
            receiver.trust(SECRET);

            assertThat(deliver(receiver, OTHER_SECRET)).isEqualTo(401);
            assertThatIOException()
                    .isThrownBy(() -> receiver.await(List.of(PAID), Duration.ZERO))
                    .withMessageContaining("no verified payment.paid of 1850 fen for tea");

            assertThat(deliver(receiver, SECRET)).isEqualTo(204);
            assertThat(deliver(receiver, SECRET)).isEqualTo(204);
            receiver.await(List.of(PAID), Duration.ZERO);
            assertThat(receiver.heard()).isEqualTo(new Receiver.Heard(Map.of(PAID, 2), 1));
        }
    }

    private static int deliver(Receiver receiver, String secret) throws Exception {
        long now = Instant.now().getEpochSecond();
        HttpRequest request = HttpRequest.newBuilder(receiver.url())
                .header("webhook-id", "evt_1")
                .header("webhook-timestamp", Long.toString(now))
                .header("webhook-signature", new Webhook(secret).sign("evt_1", now, EVENT))
                .POST(BodyPublishers.ofString(EVENT))
                .build();
        try (var client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            return client.send(request, BodyHandlers.discarding()).statusCode();
        }
    }
}
