package dev.payonce.gateway.app.demo;

import static dev.payonce.gateway.core.api.Scope.PAY;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.infra.schema.OmitIfNull;
import dev.payonce.gateway.infra.value.Beijing;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/** The demo's calls that read its clock and advance it. */
record DemoClock(Areas areas, MovableClock clock) {
    private static final long MAX_SECONDS = 31 * 24 * 3600;

    record Advance(@Range(min = 1, max = MAX_SECONDS) long seconds) {}

    /** @param jobsDone after an advance, whether every job that fell due has run */
    record Time(
            Instant now,
            long offsetSeconds,
            @OmitIfNull @Nullable Boolean jobsDone) {}

    @Http("GET /demo/clock")
    @Allow(PAY)
    Time getTime() {
        return time(null);
    }

    @Http("POST /demo/clock")
    @Allow(PAY)
    Time advance(Advance advance) {
        LocalDate before = Beijing.date(clock.now());
        boolean jobsDone = clock.advance(Duration.ofSeconds(advance.seconds()));
        if (Beijing.date(clock.now()).isAfter(before)) {
            // The sample rates would go stale in a week.
            DemoBorder.open(areas);
        }
        return time(jobsDone);
    }

    private Time time(@Nullable Boolean jobsDone) {
        return new Time(clock.now(), clock.offset().toSeconds(), jobsDone);
    }
}
