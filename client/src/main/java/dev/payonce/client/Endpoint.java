package dev.payonce.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A URL that gets every event. The secret is told only to the call that makes it, and not to a repeat. */
public record Endpoint(String id, String url, @Nullable Secret secret, Instant createdAt) {

    public static final class Request extends RuleChange.Revertible<Request> {
        public Request(String url) {
            set("url", url);
        }
    }

    public static final class Rotation extends RuleChange.Revertible<Rotation> {
        /** Makes a repeat change nothing, however late it comes. */
        public Rotation rotationNo(String rotationNo) {
            return set("rotation_no", rotationNo);
        }

        /** How long the old secret signs too. */
        public Rotation overlapSeconds(long overlapSeconds) {
            return set("overlap_seconds", overlapSeconds);
        }
    }
}
