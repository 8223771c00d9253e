package dev.payonce.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The public key that certifies offline devices.
 *
 * @param rotatedAt Null for the merchant's first key.
 */
public record OfflineKey(String issuerKey, @Nullable Instant rotatedAt) {

    public static final class Rotation extends Fields<Rotation> {
        /** If that key has been replaced already, the call is a repeat. */
        public Rotation(String replaces) {
            set("replaces", replaces);
        }

        /** Why, for the record. */
        public Rotation reason(String reason) {
            return set("reason", reason);
        }

        /** The alert that this answers. */
        public Rotation alert(String alert) {
            return set("alert", alert);
        }
    }
}
