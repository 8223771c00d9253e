package dev.payonce.drill.rig;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAlias;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Counts what the shop's webhook endpoint hears. */
public final class Receiver implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(5);

    /** How often each notice came, and how many deliveries failed verification. */
    public record Heard(Map<Notice, Integer> notices, int unverified) {}

    private record Endpoint(String secret) {}

    private record Event(String type, Subject data) {}

    /** What has no order goes by its own number, and an incoming transfer by its sender's. */
    private record Subject(
            @JsonAlias("top_up_no") @Nullable String orderNo,

            @JsonAlias({"transfer_no", "payout_no", "redemption_no", "account_no", "id"})
            String otherNo,

            @Nullable String number,
            @Nullable String fromPeer,

            @JsonAlias({"net", "allowance"}) long amount) {
        String name() {
            return requireNonNullElse(fromPeer == null ? orderNo : number, otherNo);
        }
    }

    private final Map<Notice, Integer> notices = new ConcurrentHashMap<>();
    private final AtomicInteger paid = new AtomicInteger();
    private final WebhookEndpoint endpoint = new WebhookEndpoint((_, payload) -> receive(payload));

    URI url() {
        return endpoint.url();
    }

    /** Registers with the gateway, and trusts the secret that it gives. */
    public void subscribe(URI gateway, String apiKey) throws IOException {
        try (var connection = new Connection(gateway, apiKey)) {
            trust(connection
                    .post("/v1/webhook-endpoints", Map.of("url", url()), Endpoint.class)
                    .body()
                    .secret());
        }
    }

    void trust(String secret) throws IOException {
        endpoint.trust(secret);
    }

    /** Returns once all of them have been heard, and fails if the limit passes first. */
    public void await(Collection<Notice> expected, Duration limit) throws IOException, InterruptedException {
        long start = System.nanoTime();
        for (Notice notice : expected) {
            awaitAny(List.of(notice), start, limit);
        }
    }

    /** The first of them that has been heard, once any has. */
    public Notice awaitAny(List<Notice> endings, Duration limit) throws IOException, InterruptedException {
        return awaitAny(endings, System.nanoTime(), limit);
    }

    private Notice awaitAny(List<Notice> endings, long start, Duration limit) throws IOException, InterruptedException {
        while (endings.stream().noneMatch(notices::containsKey)) {
            if (System.nanoTime() - start > limit.toNanos()) {
                throw new IOException("no verified " + endings.getFirst() + " came within " + limit.toSeconds() + " s ("
                        + endpoint.unverified() + " webhooks failed verification)");
            }
            Thread.sleep(POLL);
        }
        return endings.stream().filter(notices::containsKey).findFirst().orElseThrow();
    }

    /** How many {@code payment.paid} have come so far. */
    public int paid() {
        return paid.get();
    }

    public Heard heard() {
        return new Heard(Map.copyOf(notices), endpoint.unverified());
    }

    private void receive(String payload) {
        Event event = Json.MAPPER.readValue(payload, Event.class);
        notices.merge(new Notice(event.type(), event.data().name(), event.data().amount()), 1, Integer::sum);
        paid.addAndGet(event.type().equals("payment.paid") ? 1 : 0);
    }

    @Override
    public void close() {
        endpoint.close();
    }
}
