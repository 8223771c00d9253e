package dev.payonce.gateway.core.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.payonce.gateway.infra.schema.Default;
import jakarta.validation.constraints.Min;
import java.time.Duration;

/**
 * How long the caller will wait for news.
 *
 * @param seconds The seconds to hold the call while there is no outcome or news. More than 120 counts as 120.
 */
@Query
public record Wait(
        @JsonProperty("wait") @Default("0") @Min(0) int seconds) {
    private static final int MAX_SECONDS = 120;

    public Duration duration() {
        return Duration.ofSeconds(Math.min(seconds, MAX_SECONDS));
    }
}
