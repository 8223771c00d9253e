package dev.payonce.gateway.infra.outbound;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Secrets and headers as the Standard Webhooks specification has them. */
public final class StandardWebhook {
    private static final SecureRandom RANDOM = new SecureRandom();

    private StandardWebhook() {}

    public static String newSecret() {
        byte[] key = new byte[32];
        RANDOM.nextBytes(key);
        return "whsec_" + Base64.getEncoder().encodeToString(key);
    }

    /** With one signature for each secret. */
    public static Map<String, String> headers(String id, String payload, List<String> secrets, Instant now) {
        return Map.of(
                "content-type",
                "application/json",
                "webhook-id",
                id,
                "webhook-timestamp",
                Long.toString(now.getEpochSecond()),
                "webhook-signature",
                secrets.stream().map(secret -> sign(secret, id, payload, now)).collect(Collectors.joining(" ")));
    }

    private static String sign(String secret, String id, String payload, Instant now) {
        try {
            return new Webhook(secret).sign(id, now.getEpochSecond(), payload);
        } catch (EmptyWebhookSecretException | WebhookSigningException e) {
            throw new IllegalStateException(e);
        }
    }
}
