package dev.payonce.gateway.api;

import dev.payonce.gateway.infra.value.Recipient;
import java.util.Set;

/** What {@link SettlementRoutes} still needs. */
final class PayoutRoutes {
    private PayoutRoutes() {}

    static Recipient recipient(Body body) {
        Body recipient = body.inner("recipient", Set.of("recipient.account", "recipient.name"));
        return new Recipient(recipient.text("recipient.account", 100), recipient.textOrNull("recipient.name", 50));
    }
}
