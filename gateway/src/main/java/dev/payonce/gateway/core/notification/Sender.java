package dev.payonce.gateway.core.notification;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.notification.Bot.Failure;
import dev.payonce.gateway.infra.database.DatabaseClock;
import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.outbound.SecretUrl;
import dev.payonce.gateway.infra.outbound.StandardWebhook;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends one message to one destination. It needs no database. */
record Sender(Outbound outbound, DatabaseClock clock) {
    private static final Logger LOG = LoggerFactory.getLogger(Sender.class);
    private static final Duration TIME_LIMIT = Duration.ofSeconds(5);

    /** A bot gets all of the notifications, and a standard webhook only the first. A failure's cause is fit to show. */
    Optional<Failure> send(Destination to, List<Notification> notifications, boolean details) {
        Optional<Failure> failure;
        try {
            failure = to.format() == Destination.Format.STANDARD
                    ? post(to, notifications.getFirst())
                    : tellBot(to, ChatMessage.of(notifications, details));
        } catch (IOException e) {
            failure = Optional.of(new Failure(String.valueOf(e.getMessage()), Duration.ZERO));
        }
        return failure.map(why -> {
            String cause = Reply.printable(new SecretUrl(to.url()).hiddenIn(why.cause()));
            LOG.warn("Alerts are not reaching {}: {}", to, cause);
            return new Failure(cause, why.pause());
        });
    }

    private Optional<Failure> tellBot(Destination to, String text) throws IOException {
        Bot.Request request = Bot.request(to, text, clock.realTime());
        Map<String, String> headers = Map.of("content-type", "application/json; charset=utf-8");
        Reply reply =
                outbound.call("POST", request.url(), headers, request.body().getBytes(UTF_8), TIME_LIMIT);
        return Bot.failure(to.format(), reply);
    }

    private Optional<Failure> post(Destination to, Notification notification) throws IOException {
        String payload = notification.payload();
        Map<String, String> headers = StandardWebhook.headers(
                notification.messageId(), payload, List.of(requireNonNull(to.secret())), clock.realTime());
        int status = outbound.post(to.url(), headers, payload.getBytes(UTF_8), TIME_LIMIT);
        return status / 100 == 2 ? Optional.empty() : Optional.of(new Failure("HTTP " + status, Duration.ZERO));
    }
}
