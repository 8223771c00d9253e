package dev.payonce.gateway.api;

import java.time.Duration;

/** What {@code PeerRoutes} still uses. */
final class WebhookRoutes {
    static final Duration DEFAULT_OVERLAP = Duration.ofDays(1);
    static final Duration LONGEST_OVERLAP = Duration.ofDays(7);

    private WebhookRoutes() {}
}
