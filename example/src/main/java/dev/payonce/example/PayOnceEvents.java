package dev.payonce.example;

import static java.util.Objects.requireNonNull;

import dev.payonce.client.Endpoint;
import dev.payonce.client.Event;
import dev.payonce.client.PayOnce;
import dev.payonce.client.Payment;
import dev.payonce.client.WebhookVerifier;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** The webhook. It answers 2xx only after its commit, so PayOnce keeps sending an event until it has been acted on. */
@RestController
class PayOnceEvents {
    private static final String PATH = "/payonce";
    private static final int MAX_BODY_BYTES = 1 << 20;

    private final Orders orders;
    private final WebhookVerifier verifier;

    PayOnceEvents(Orders orders, PayOnce payOnce, @Value("${restaurant.url}") String ownUrl) {
        this.orders = orders;
        Endpoint endpoint = payOnce.webhooks()
                .addEndpoint(new Endpoint.Request(ownUrl + PATH))
                .orThrow();
        if (endpoint.secret() == null) {
            // A secret is shown once. A real shop stores it; this one takes a new one at each start.
            endpoint = payOnce.webhooks()
                    .rotateSecret(endpoint.id(), new Endpoint.Rotation().overlapSeconds(0))
                    .orThrow();
        }
        verifier = new WebhookVerifier(requireNonNull(endpoint.secret()).reveal());
    }

    @PostMapping(PATH)
    ResponseEntity<Void> receive(HttpServletRequest request) throws IOException {
        try {
            Event event = verifier.verify(request.getInputStream().readNBytes(MAX_BODY_BYTES), request::getHeader);
            if (event instanceof Event.PaymentPaid paid) {
                Payment payment = paid.data();
                // The merchant's other sales, such as the till's, are told here too.
                orders.find(payment.orderNo())
                        .filter(order -> order.total() == payment.amount()
                                && payment.currency().equals("CNY"))
                        .ifPresent(orders::sendToKitchen);
            }
            return ResponseEntity.noContent().build();
        } catch (WebhookVerifier.RejectedException _) {
            return ResponseEntity.badRequest().build();
        }
    }
}
